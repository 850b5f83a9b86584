package dev.kiln.runtime.opencl;

import dev.kiln.ProgramKernel;
import dev.kiln.ProgramKernel.Space;
import dev.kiln.runtime.backend.OpenClC;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells whether hand-written code keeps its word about {@code const}, so that an array need not
 * come back.
 */
final class ConstPointers {
  /** A program that builds after this cannot write through a const pointer. */
  static final String ENFORCED =
      """
      #pragma clang diagnostic error "-Wcast-qual"
      #pragma clang diagnostic error "-Wincompatible-pointer-types"
      """;

  private static final Pattern CONST_POINTER =
      Pattern.compile(
          "\\bconst\\b[\\w\\s]{0,200}+\\*(?:\\s*+(?:const|_*restrict_*)\\b)*+\\s*+(\\w++)");
  private static final Pattern POINTER_UNION =
      Pattern.compile("\\bunion\\b[\\w\\s]{0,200}+\\{[^{}*]*+\\*");
  private static final Pattern AS_NUMBER =
      Pattern.compile(
          "(?:intptr_t|size_t|long)\\s*+\\)[\\s(&]*+(\\w++)(?:(?<=&\\w{1,200})|(?!\\s*+\\[))");

  private ConstPointers() {}

  /** Whether a const pointer may pass through a number or a union, where no compiler follows. */
  static boolean mayBeHidden(String code) {
    List<String> cast = AS_NUMBER.matcher(code).results().map(found -> found.group(1)).toList();
    return POINTER_UNION.matcher(code).find()
        || CONST_POINTER.matcher(code).results().anyMatch(found -> cast.contains(found.group(1)));
  }

  static ProgramKernel.Parameter asWritten(ProgramKernel.Parameter given) {
    return given.space() == Space.GLOBAL && given.type().endsWith("*")
        ? new OpenClC.Parameter(given.name(), given.type(), Space.GLOBAL, true)
        : given;
  }
}
