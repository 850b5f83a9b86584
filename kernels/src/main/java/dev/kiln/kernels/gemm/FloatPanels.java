package dev.kiln.kernels.gemm;

import dev.kiln.KernelCode;
import dev.kiln.math.Float4;

// Twins: double
/**
 * Moves a panel, some lines of a factor by some of its depth, through private memory into local
 * memory, where the lines are neighbours. Each item takes some runs of elements that lie together
 * in the factor: four if the factor is {@code wide}, else one. They run {@code along} a line, or
 * across lines.
 */
@KernelCode
final class FloatPanels {
  /** Added to a panel's lines in local memory, so that runs along them reach different banks. */
  static final int PADDING = 4;

  /** The most elements that an item takes of a panel. */
  static final int MOST_OWN = 64;

  private FloatPanels() {}

  /**
   * Reads a panel of the full depth. Lines past the factor's end repeat its last ones; no result
   * that is stored depends on them.
   */
  static void fetch(
      float[] array,
      Factor at,
      boolean along,
      boolean wide,
      Share share,
      int line0,
      int k0,
      float[] own) {
    for (int r = 0; r < share.runs(wide); r++) {
      int run = share.run(r, wide);
      int line = line0 + share.line(run, along, wide);
      int k = k0 + share.step(run, along, wide);
      if (wide) {
        if (along) {
          spread(Float4.load(array, Math.min(line, at.lines() - 1) * at.leading() + k), own, r);
        } else {
          spread(Float4.load(array, k * at.leading() + Math.min(line, at.lines() - 4)), own, r);
        }
      } else {
        own[r] = element(array, at, along, line, k);
      }
    }
  }

  /** Reads a panel that may pass the end of the depth, with zeros there. */
  static void fetchLast(
      float[] array,
      Factor at,
      boolean along,
      boolean wide,
      Share share,
      int line0,
      int k0,
      int end,
      float[] own) {
    int width = wide ? 4 : 1;
    for (int r = 0; r < share.runs(wide); r++) {
      int run = share.run(r, wide);
      for (int i = 0; i < width; i++) {
        int line = line0 + share.line(run, along, wide) + (along ? 0 : i);
        int k = k0 + share.step(run, along, wide) + (along ? i : 0);
        own[r * width + i] = k < end ? element(array, at, along, line, k) : 0;
      }
    }
  }

  private static float element(float[] array, Factor at, boolean along, int line, int k) {
    int inside = Math.min(line, at.lines() - 1);
    return along ? array[inside * at.leading() + k] : array[k * at.leading() + inside];
  }

  /** Writes a panel that has been fetched. */
  static void put(float[] panel, int start, boolean along, boolean wide, Share share, float[] own) {
    int pitch = share.lines() + PADDING;
    for (int r = 0; r < share.runs(wide); r++) {
      int run = share.run(r, wide);
      int first = start + share.step(run, along, wide) * pitch + share.line(run, along, wide);
      if (share.isFirstTaker(r, wide)) {
        if (!wide) {
          panel[first] = own[r];
        } else if (along) {
          for (int i = 0; i < 4; i++) {
            panel[first + i * pitch] = own[4 * r + i];
          }
        } else {
          gather(own, r)
              .store(
                  panel,
                  start + share.step(run, false, true) * pitch + share.line(run, false, true));
        }
      }
    }
  }

  /** Reads the lines that an item multiplies, at one step of a panel's depth. */
  static void take(float[] panel, int first, int apart, int count, float[] own) {
    for (int i = 0; i < count / 4; i++) {
      spread(Float4.load(panel, first + i * apart), own, i);
    }
  }

  private static void spread(Float4 run, float[] own, int place) {
    own[4 * place] = run.x();
    own[4 * place + 1] = run.y();
    own[4 * place + 2] = run.z();
    own[4 * place + 3] = run.w();
  }

  static Float4 gather(float[] own, int place) {
    return new Float4(own[4 * place], own[4 * place + 1], own[4 * place + 2], own[4 * place + 3]);
  }
}
