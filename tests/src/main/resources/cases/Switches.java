package cases;

import dev.kiln.*;

/** Both forms of switch, as statements and as expressions. */
class Switches {
  static final int BASE = 3;
  static final char LETTER = 'a' + 2;

  enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

  @Kernel static void selectors(@Index int i, byte[] b, char[] c, short[] s, int[] a, int[] many) {
    int o = 100 * i;
    many[o++] = switch (b[i]) { case -128 -> 1; case -1, 127 -> 2; case (byte) 0xF9 -> 3; default -> 4; };
    many[o++] = switch (c[i]) { case '\uffff' -> 1; case 'A', LETTER -> 2; case 32768 -> 3; default -> 4; };
    many[o++] = switch (s[i]) { case Short.MIN_VALUE -> 1; case 255 -> 2; case 'A' -> 3; default -> 4; };
    final int local = 30;
    many[o++] = switch (a[i]) {
      case Integer.MIN_VALUE -> 1;
      case Integer.MAX_VALUE -> 2;
      case BASE - 1, local + 1, 1 << 5 -> 3;
      case BASE > 2 ? -7 : 7 -> 4;
      case (int) 65535.9 -> 5;
      default -> 6;
    };
  }

  @Kernel static void oddShapes(@Index int i, int[] small, int[] many) {
    int o = 100 * i, s = small[i], v = 0;
    switch (v++) {}
    switch (s++) { default: }
    switch (s) { default -> v += 2; }
    switch (s) { case 1: case 2: }
    many[o++] = v + s;
    switch (s) {
      case 1: int shared = 5; v += shared;
      case 2: shared = 7; v += shared; break;
      default: shared = s; v -= shared;
      case 3: int[] t = {v, 2}; v = t[0] * t[1];
    }
    many[o++] = v;
    switch (s) {
      case 4 -> { if (i % 2 == 0) break; v = 40; }
      case 5 -> { for (int k = 0; k < 9; k++) { if (k == 3) break; v += k; } v *= 2; }
      case 6 -> v++;
    }
    many[o++] = v;
    switch (s) { case 1: s = 2; v = 1; break; case 2: v = 2; s = 3; case 9: v += s; }
    many[o++] = v;
    switch (s) { case 3: int own = (own = 2) + 1; v = own; case 4: own = 5; v += own; }
    many[o++] = v;
  }

  @Kernel static void jumpsThrough(@Index int i, int[] small, int[] out) {
    int v = 0;
    loop: for (int k = 0; k < 6; k++) {
      pick: switch ((small[i] + k) % 7) {
        case 0: continue;
        case 1: switch (k) { case 0: break pick; case 1: continue loop; case 2: break; case 5: break loop; default: v += 3; }
        case 2: while (true) { if (++v % 3 == 0) break pick; if (v % 5 == 0) break; }
        case 3: do { if (k > 2) continue; v += 11; } while (v % 2 == 1 && ++v < 90); break;
        case 4: if (k == 4) break loop;
      }
      v = v * 2 + 1;
    }
    out[i] = v;
  }

  @Kernel static void expressions(@Index int i, int[] small, double[] many) {
    int o = 100 * i, s = small[i], v = 1;
    many[o++] = v + switch (s) { case 0: v = 10; case 1: v += 5; yield v; default: yield v++; } + v;
    many[o++] = switch (s % 3) {
      case 0 -> { for (int k = 0; ; k++) { switch (k) { case 4: yield k + s; case 1: continue; default: v += k; } } }
      case 1 -> switch (s) { case 1 -> 0.5f; default -> { if (s > 9) yield 7; yield 'x'; } };
      default -> 16777217;
    };
    var mixed = switch (s) { case 0, 1, 2 -> 16777217; case 3 -> 1f; default -> (byte) s; };
    many[o++] = mixed;
    many[o++] = switch (s) { case 0 -> 16777217; case 3 -> 1f; default -> 2L; };
    while (switch (v++ % 4) { case 3 -> false; default -> s > 2; }) s--;
    many[o++] = v * 100 + s;
    if (s > 5 && switch (s) { case 6 -> { v = -1; yield true; } default -> false; }) v *= 3;
    many[o++] = v;
    many[switch (s) { case 0 -> o++; default -> ++o; }] = o;
    many[o + 2] = switch (s) { case 99 -> throw new IllegalStateException("never"); default -> s; };
  }

  @Kernel static void enums(@Index int i, Suit[] suits, Suit trump, int[] out) {
    int v = 0;
    switch (suits[i]) { case SPADES: v++; case CLUBS: v += 2; break; case HEARTS: v = 9; }
    Suit next = switch (suits[i]) { case CLUBS, HEARTS -> trump; default -> Suit.DIAMONDS; };
    switch (next) { case DIAMONDS -> v *= 5; default -> v -= next.ordinal(); }
    out[i] = v + (int) ((switch (suits[i]) { case CLUBS -> 1f; default -> 16777217; }) - 16777216.0);
  }
}
