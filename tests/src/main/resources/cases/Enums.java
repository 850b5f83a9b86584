package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Enums, with fields and methods. */
class Enums {
  enum Planet {
    MERCURY(3.3e23, 1, true), VENUS(4.9e24, -2, false), EARTH(6e24, 300, true);

    static final Planet HOME = EARTH;

    final double mass;
    private final short code;
    private final boolean odd;

    Planet(double mass, int code, boolean odd) { this.mass = mass; this.code = (short) (code * 2); this.odd = odd; }

    int code() { return odd ? code : -code; }

    Planet next() { return switch (this) { case MERCURY -> VENUS; case VENUS -> EARTH; case EARTH -> MERCURY; }; }

    static Planet heavier(Planet a, Planet b) { return a.mass > b.mass ? a : b; }
  }

  enum Operation {
    ADD { @Override int apply(int a, int b) { return a + b; } },
    SHIFT { @Override int apply(int a, int b) { return a << b; } },
    FIRST;

    int apply(int a, int b) { return a; }
  }

  private static final Planet[] TOUR = {Planet.VENUS, Planet.EARTH};

  @Kernel static void fields(@Index int i, Planet[] planets, Planet one, double[] out) {
    Planet p = planets[i];
    out[i] = p.mass / Planet.HOME.mass + p.code() + Planet.heavier(p, one).ordinal() + TOUR[i & 1].code;
    planets[i] = p != one ? p.next() : Planet.MERCURY;
  }

  @Kernel static void library(@Index int i, Planet[] planets, int[] out) {
    int v = Planet.values()[i % Planet.values().length].code();
    for (Planet p : Planet.values()) v = v * 7 + p.compareTo(planets[i]) + (p.equals(planets[i]) ? 1 : 0);
    out[i] = v;
  }

  @Kernel static void bodies(@Index int i, Operation[] operations, int[] a, int[] out) { out[i] = operations[i].apply(a[i], i) + Operation.ADD.apply(i, 1); }

  @Kernel static void fillsNulls(@Index int i, Planet[] blank) { if (i % 3 == 0) blank[i] = Planet.VENUS; }

  @Case(faults = true)
  @Kernel static void switchesOnNull(@Index int i, Planet[] blank, int[] out) {
    switch (blank[i]) { case EARTH -> out[i] = 1; default -> out[i] = 2; }
  }

  @Case(faults = true)
  @Kernel static void fieldOfNull(@Index int i, Planet[] blank, double[] out) { out[i] = blank[i].mass; }

  enum Width {
    NARROW(1), WIDE(3) { @Override int twist(int x) { return -x; } };
    final int bits;
    Width(int bits) { this.bits = bits; }
    int twist(int x) { return x; }
  }

  @Kernel static void specialised(@Index int i, @Specialize Width width, @Specialize Width other, int[] a, int[] out) {
    int[] own = new int[width.ordinal() + 1];
    own[own.length - 1] = switch (other) { case NARROW -> a[i] >> width.bits; case WIDE -> width.twist(a[i]); };
    out[i] = own[0] + (width == other ? 1 : 0);
  }
}
