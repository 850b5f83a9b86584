package dev.kiln.runtime.jdk;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * The properties of characters, which depend on the JDK's version of Unicode. So each table is made
 * from the JDK that runs the program, when a kernel first needs it.
 */
final class Unicode {
  static final int TYPE = 31;
  static final int LOWER_CASE = 1 << 5;
  static final int UPPER_CASE = 1 << 6;
  static final int WHITESPACE = 1 << 7;
  static final int ALPHABETIC = 1 << 8;
  static final int IDEOGRAPHIC = 1 << 9;
  static final int JAVA_IDENTIFIER_START = 1 << 10;
  static final int JAVA_IDENTIFIER_PART = 1 << 11;
  static final int DIGIT_SHIFT = 12;

  private static final int PAGE = 256;

  /** Those of the code points, and one for all other ints. */
  private static final int PAGES = (Character.MAX_CODE_POINT + 1) / PAGE + 1;

  private Unicode() {}

  static final class Kinds {
    private static final int[] TABLE =
        table(
            point ->
                Character.getType(point)
                    | (Character.isLowerCase(point) ? LOWER_CASE : 0)
                    | (Character.isUpperCase(point) ? UPPER_CASE : 0)
                    | (Character.isWhitespace(point) ? WHITESPACE : 0)
                    | (Character.isAlphabetic(point) ? ALPHABETIC : 0)
                    | (Character.isIdeographic(point) ? IDEOGRAPHIC : 0)
                    | (Character.isJavaIdentifierStart(point) ? JAVA_IDENTIFIER_START : 0)
                    | (Character.isJavaIdentifierPart(point) ? JAVA_IDENTIFIER_PART : 0)
                    | Character.digit(point, Character.MAX_RADIX) << DIGIT_SHIFT);

    private Kinds() {}

    static int of(int point) {
      return find(TABLE, point);
    }
  }

  static final class Numbers {
    static final int[] TABLE = table(Character::getNumericValue);

    private Numbers() {}
  }

  static final class UpperCase {
    static final int[] TABLE = table(point -> Character.toUpperCase(point) - point);

    private UpperCase() {}
  }

  static final class LowerCase {
    static final int[] TABLE = table(point -> Character.toLowerCase(point) - point);

    private LowerCase() {}
  }

  static int find(int[] table, int point) {
    return table[table[Math.min(point >>> 8, PAGES - 1)] + (point & (PAGE - 1))];
  }

  /** Where each page starts, and then the pages, of which most are equal. */
  private static int[] table(IntUnaryOperator property) {
    Map<IntBuffer, Integer> starts = new HashMap<>();
    int[] table = new int[PAGES];
    for (int number = 0; number < PAGES; number++) {
      int[] page = new int[PAGE];
      for (int i = 0; i < PAGE; i++) {
        page[i] = property.applyAsInt(number * PAGE + i);
      }
      table[number] =
          starts.computeIfAbsent(IntBuffer.wrap(page), unused -> PAGES + starts.size() * PAGE);
    }
    IntBuffer whole = IntBuffer.wrap(Arrays.copyOf(table, PAGES + starts.size() * PAGE));
    starts.forEach((page, start) -> whole.put(start, page.array()));
    return whole.array();
  }
}
