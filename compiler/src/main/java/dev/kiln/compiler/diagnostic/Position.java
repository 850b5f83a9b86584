package dev.kiln.compiler.diagnostic;

/**
 * A place in a method body.
 *
 * @param owner the binary name of the method's class
 * @param serial tells apart the places in one method
 */
public record Position(String owner, String method, String file, int line, int serial) {
  /** Such as {@code Blas.java:12}. */
  public String fileAndLine() {
    return file + ":" + line;
  }

  /** Whether it is in Kiln's code or the JDK's, where a user cannot mend anything. */
  public boolean isBuiltIn() {
    return isKilns() || owner.startsWith("java.");
  }

  /** Whether it is in the kernel code of Kiln's runtime, such as {@code Half}. */
  public boolean isKilns() {
    return owner.matches("dev[.]kiln[.](math[.]|runtime[.].*)?[^.]+");
  }
}
