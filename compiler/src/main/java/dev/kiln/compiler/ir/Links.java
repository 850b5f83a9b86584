package dev.kiln.compiler.ir;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the host must see to before a kernel runs.
 *
 * @param members those that the kernel uses, where a change of some other class could replace them
 * @param classes those that Java would initialise, in the order of their first use
 * @param optional the inputs that may be null, since some work-items may not use them
 * @param indexed for the site of an index, the input that it is in. A null one is empty on a
 *     device.
 * @param shown the fields that the code of messages reads on the host. Only a static one has a via.
 */
public record Links(
    List<Member> members,
    List<Initialiser> classes,
    List<Integer> optional,
    Map<Integer, Integer> indexed,
    List<Member> shown) {
  public static final Links NONE = new Links(List.of(), List.of(), List.of(), Map.of(), List.of());

  /**
   * A method or a field.
   *
   * @param via the class where the JVM starts to look for it; empty for that of the receiver
   * @param owner the class where it was found
   * @param parameterTypes erased; null for a field
   */
  public record Member(
      String via, String owner, String name, @Nullable List<String> parameterTypes) {}

  /**
   * A class.
   *
   * @param certain whether every work-item uses it. If not, the kernel checks at each use that it
   *     is initialised, at a site with the exception {@link #FAILED} and its name as the text.
   * @param inputsBefore how many of the inputs the kernel may use before it
   */
  public record Initialiser(String className, boolean certain, int inputsBefore) {
    public static final String FAILED = "java.lang.ExceptionInInitializerError";
  }
}
