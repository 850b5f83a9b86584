package dev.kiln.processor.jvm;

import dev.kiln.compiler.classfile.Digest;
import dev.kiln.compiler.description.Description;
import dev.kiln.compiler.type.Type;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * Writes the class of {@link Description#NAMES}. Shading may move a library and leave another
 * version under the old name, and it rewrites only class files.
 */
public final class NamesClass {
  /** A text that only looks like the name of a class does no harm. */
  private static final Pattern NAME =
      Pattern.compile("([\\p{javaJavaIdentifierPart}.]+)( |(?:\\[])*)");

  private static final Pattern QUOTED = Pattern.compile(Digest.QUOTE + "[\\w$./]{1,1024} ");

  private final String owner;
  private final String home;
  private final Set<String> names = new TreeSet<>();

  public NamesClass(String owner) {
    this.owner = owner;
    home = owner.substring(0, owner.lastIndexOf('.') + 1);
  }

  /** Sees a part of a description, and gives it back. */
  public Object notice(Object part) {
    if (part instanceof String text && QUOTED.matcher(text).matches()) {
      names.add(text.strip());
    } else if (part instanceof String text
        && text.indexOf('.') > 0
        && !text.endsWith(".java")
        && !text.startsWith("java.")) {
      // A class that a method names ends in a space, and is always listed.
      boolean isOwn =
          text.startsWith(Type.KILN) || text.substring(0, text.lastIndexOf('.') + 1).equals(home);
      Matcher name = !isOwn || text.endsWith(" ") ? NAME.matcher(text) : null;
      if (name != null && name.matches() && !text.contains("..") && !text.endsWith(".")) {
        names.add(name.group(1));
      }
    }
    return part;
  }

  /** Hands over the path and the content of the class, if it has anything to list. */
  public void write(BiConsumer<String, byte[]> files) {
    if (names.isEmpty()) {
      return;
    }
    String path = owner.replace('.', '/') + Description.NAMES;
    var writer = new ClassWriter(0);
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_FINAL | Opcodes.ACC_SUPER | Opcodes.ACC_SYNTHETIC,
        path,
        null,
        "java/lang/Object",
        null);
    for (String name : names) {
      boolean isText = name.startsWith(Digest.QUOTE);
      writer.visitField(
          Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC,
          name.replace('.', '-').replace('/', '|'),
          isText ? "Ljava/lang/String;" : "L" + name.replace('.', '/') + ";",
          null,
          isText ? name.substring(1) : null);
    }
    files.accept(path + ".class", writer.toByteArray());
  }
}
