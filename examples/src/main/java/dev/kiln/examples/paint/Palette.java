package dev.kiln.examples.paint;

/** A gradient through evenly spaced colours, which are {@code 0xRRGGBB}. */
public final class Palette {
  public static final Palette EMBER =
      new Palette(0x07061A, 0x3A0F5E, 0x8C2369, 0xD9483B, 0xF99A1C, 0xFDF3B8);
  public static final Palette SEA =
      new Palette(0x061024, 0x0B3C68, 0x0F7F9B, 0x4CC6B0, 0xD9F2C4, 0xFFFDF2);
  public static final Palette DUSK =
      new Palette(0x10204F, 0x1F7FB5, 0x8FDDD5, 0xFFF4D6, 0xF9A83A, 0xD83A4B, 0x54124F);

  private final int[] stops;

  public Palette(int... stops) {
    this.stops = stops.clone();
  }

  /** The colour at a place from 0 to 1. Places outside get the colour of the nearer end. */
  public int at(double place) {
    double scaled = Math.min(Math.max(place, 0), 1) * (stops.length - 1);
    int low = Math.min((int) scaled, stops.length - 2);
    return mix(stops[low], stops[low + 1], scaled - low);
  }

  /** The colour a share of the way from one to another. */
  public static int mix(int from, int to, double share) {
    int mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      int a = from >> shift & 255;
      int b = to >> shift & 255;
      mixed |= (int) Math.round(a + (b - a) * share) << shift;
    }
    return mixed;
  }
}
