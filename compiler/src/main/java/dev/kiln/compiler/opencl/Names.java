package dev.kiln.compiler.opencl;

import dev.kiln.compiler.builtin.Builtins;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Gives out C names that are unique in one scope and mean nothing else to a driver. */
final class Names {
  private static final Set<String> RESERVED = reserved();
  private static final Pattern RESERVED_FORMS =
      Pattern.compile(
          "(u?char|u?short|u?int|u?long|ulonglong|float|double|half|bool|quad)(\\d+(x\\d+)?)?|.*_t"
              + "|(cl|kiln|sub_group|get|as|convert|atom|atomic|native|memory|pocl|llvm|gen)_.*|v(load|store).*");

  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> repeats = new HashMap<>();
  private final Map<Object, String> given = new HashMap<>();

  private static Set<String> reserved() {
    Set<String> words =
        new HashSet<>(
            List.of(
                ("asm auto break case complex const constant continue default defined do else enum extern false for generic global goto if "
                        + "imaginary inline kernel linux local main pipe private read_only read_write register restrict return signed sizeof static struct switch true typedef typeof "
                        + "uniform union unix unsigned vec_step void volatile while write_only i386 barrier fmod select printf")
                    .split(" ", -1)));
    // A variable would hide the functions that built-ins call.
    Pattern call = Pattern.compile("(\\w+)\\(");
    for (String code : Builtins.allCode()) {
      call.matcher(code).results().forEach(found -> words.add(found.group(1)));
    }
    return words;
  }

  /**
   * The name of a variable, a member or a label. It never looks like a macro or like one of our
   * functions.
   */
  String of(Object thing, String wanted) {
    return given.computeIfAbsent(thing, unused -> fresh(wanted));
  }

  /** Gives a thing exactly this name. */
  void fix(Object thing, String name) {
    given.put(thing, name);
  }

  String fresh(String wanted) {
    String base = ascii(wanted);
    boolean upper = Character.isUpperCase(base.charAt(0));
    return unique(
        base,
        name ->
            upper || RESERVED.contains(name) || RESERVED_FORMS.matcher(name).matches()
                ? name + "_"
                : name);
  }

  /**
   * The name of a function or a struct. It starts with a capital, and never ends in an underscore.
   */
  String global(String wanted) {
    String base = ascii(wanted);
    // PoCL names a file after a kernel, and aborts if it cannot.
    base = Character.toUpperCase(base.charAt(0)) + base.substring(1, Math.min(base.length(), 150));
    boolean risky =
        base.endsWith("_") || base.equals(base.toUpperCase(Locale.ROOT)) || base.startsWith("CL");
    return unique(risky ? base + "_k" : base, name -> name);
  }

  private String unique(String base, UnaryOperator<String> safe) {
    String name = safe.apply(base);
    while (!taken.add(name)) {
      name = safe.apply(base + "_" + (repeats.merge(base, 1, Integer::sum) + 1));
    }
    return name;
  }

  private static String ascii(String name) {
    if (name.isEmpty()) {
      return "unnamed"; // javac's name for the variable _.
    }
    var text = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      text.append(
          c < 128
              ? Character.isLetterOrDigit(c) ? String.valueOf(c) : "_"
              : "u" + HexFormat.of().toHexDigits(c));
    }
    return Character.isLetter(text.charAt(0)) ? text.toString() : "v" + text;
  }

  /** A user's text as it may stand inside a line of comment. */
  static String printable(String text) {
    return text.replaceAll("[^ -~]", "_");
  }
}
