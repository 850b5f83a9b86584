package dev.kiln.tests.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Random;

/** Seeded damage to files. {@code -Dfuzz=100} makes each test try that many times more. */
final class Damage {
  private static final List<String> PIECES =
      List.of(
          "",
          " ",
          "\n",
          "\r",
          "\0",
          "\377",
          "%",
          "%00",
          "-1",
          "0",
          "1",
          "7",
          "2147483647",
          "99999999999999999999",
          "@",
          "[",
          "#",
          ":",
          ".",
          "\"",
          "'",
          "\\",
          "(",
          ")",
          "{",
          ";",
          ",",
          "/*",
          "*",
          "\177\377\377\377",
          "null");

  private final Random random = new Random(1);

  static int rounds(int usual) {
    return usual * Integer.getInteger("fuzz", 1);
  }

  byte[] to(byte[] sound) {
    return to(new String(sound, ISO_8859_1)).getBytes(ISO_8859_1);
  }

  /** Cuts the text short, or drops, repeats or replaces a part of it. The result differs. */
  String to(String sound) {
    int from = random.nextInt(sound.length());
    int to = Math.min(sound.length(), from + random.nextInt(random.nextBoolean() ? 3 : 80));
    String head = sound.substring(0, from);
    String tail = sound.substring(to);
    String damaged =
        switch (random.nextInt(8)) {
          case 0 -> head;
          case 1 -> head + sound.substring(from, to).repeat(random.nextInt(2000)) + tail;
          case 2 ->
              head
                  + (char) (sound.charAt(from) ^ 1 << random.nextInt(8))
                  + sound.substring(from + 1);
          case 3 -> head + sound.substring(from).replaceFirst("\\d+", "" + random.nextInt(12));
          case 4 -> head + sound.substring(from).replaceFirst("\n.*\n", "\n");
          default -> head + PIECES.get(random.nextInt(PIECES.size())) + tail;
        };
    return damaged.equals(sound) ? to(sound) : damaged;
  }
}
