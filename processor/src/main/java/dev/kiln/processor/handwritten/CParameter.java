package dev.kiln.processor.handwritten;

import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The type of a parameter in OpenCL C.
 *
 * @param space the address space of a pointer; empty for what is passed by value
 * @param qualifiers those of what it points to, or the access of an image
 * @param base such as {@code uint4}
 */
record CParameter(String space, Set<String> qualifiers, String base) {
  private static final List<String> SPACES = List.of("global", "constant", "local");
  private static final List<String> QUALIFIERS =
      List.of("const", "volatile", "read_only", "write_only", "read_write");
  private static final List<String> IGNORED = List.of("restrict", "private");

  /** Reads the tokens of a parameter without its name. */
  static CParameter of(List<String> tokens) {
    int star = tokens.indexOf("*");
    String space = star < 0 ? "" : "private";
    Set<String> qualifiers = new TreeSet<>();
    List<String> base = new ArrayList<>();
    for (String token : star < 0 ? tokens : tokens.subList(0, star)) {
      String word = token.replaceFirst("^__", "");
      if (SPACES.contains(word) && star >= 0) {
        space = word;
      } else if (QUALIFIERS.contains(word)) {
        qualifiers.add(word);
      } else if (!IGNORED.contains(word)) {
        base.add(token);
      }
    }
    return new CParameter(
        space,
        qualifiers,
        normal(String.join(" ", base)) + (star == tokens.lastIndexOf("*") ? "" : "*"));
  }

  private static String normal(String base) {
    return base.replaceFirst("^(un)?signed$", "$0 int")
        .replaceFirst("(short|long) int$", "$1")
        .replaceFirst("^signed (?!char)", "")
        .replaceFirst("^unsigned ", "u");
  }

  /** Whether a value of a Java type can be passed to it. */
  boolean takes(Type type) {
    if (!space.isEmpty()) {
      return false;
    } else if (type instanceof RecordType vector) {
      return base.matches(lane(vector.lane()) + vector.components().size());
    } else if (type instanceof Marker) {
      return base.equals(type == Marker.IMAGE ? "image2d_t" : "sampler_t");
    }
    return base.matches(lane(type));
  }

  /** Whether it can point to the elements of an array, in local memory or else in a buffer. */
  boolean pointsTo(Type element, boolean local) {
    return (local ? space.equals("local") : space.equals("global") || space.equals("constant"))
        && base.matches("void|" + lane(element) + "(2|3|4|8|16)?");
  }

  /** Whether the kernel may write the array or image that it is given. */
  boolean writes() {
    return space.isEmpty()
        ? qualifiers.contains("write_only") || qualifiers.contains("read_write")
        : space.equals("global") && !qualifiers.contains("const");
  }

  /** Java has no unsigned types, so a primitive stands for both signs. */
  private static String lane(Type type) {
    return switch ((Primitive) type.stored()) {
      case BOOLEAN, BYTE -> "(u|signed )?char";
      case SHORT -> "(u?short|half)";
      case CHAR -> "u?short";
      case INT, LONG -> "u?" + type.stored().javaName();
      default -> type.javaName();
    };
  }

  @Override
  public String toString() {
    List<String> words = new ArrayList<>(List.of(space));
    words.addAll(qualifiers);
    words.add(space.isEmpty() ? base : base + " *");
    return String.join(" ", words).strip();
  }
}
