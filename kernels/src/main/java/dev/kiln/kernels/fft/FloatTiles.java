package dev.kiln.kernels.fft;

import static dev.kiln.kernels.fft.FloatButterflies.REGISTERS;
import static dev.kiln.kernels.fft.FloatButterflies.get;
import static dev.kiln.kernels.fft.FloatButterflies.set;

import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Specialize;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;
import dev.kiln.math.Float2;

// Twins: double
/**
 * A {@link Pass} on a GPU. A group holds a {@link Tile} in its registers from the load to the
 * store, and uses local memory only to deal the values out again between two stages.
 */
final class FloatTiles {
  private FloatTiles() {}

  /** A group has exactly the items of its tile. */
  @Kernel(math = MathMode.FAST)
  static void tiles(
      WorkItem item,
      @Specialize int stages,
      @Specialize int layout,
      @Specialize int gaps,
      @Local float[] shared,
      int lines,
      int inStride,
      int outStride,
      int inner,
      float sign,
      float scale,
      float[] in,
      float[] out) {
    int radix0 = TileCode.first(stages);
    int radix1 = TileCode.second(stages);
    int radix2 = TileCode.third(stages);
    int length = radix0 * radix1 * radix2;
    int items = TileCode.items(layout);
    int tileLines = TileCode.lines(layout);
    int stridedIn = TileCode.stridedIn(layout);
    int stridedOut = TileCode.stridedOut(layout);
    int id = item.localId(0);
    // Neighbours in the group take neighbours in memory: of the input first, then of the output.
    int inLine = stridedIn == 1 ? id % tileLines : id / items % tileLines;
    int inSeat = stridedIn == 1 ? id / tileLines % items : id % items;
    int outLine = stridedOut == 1 ? id % tileLines : id / items % tileLines;
    int outSeat = stridedOut == 1 ? id / tileLines % items : id % items;
    // A stride that is known to be 1 makes every address a constant away from the first.
    int inStep = 1 + stridedIn * (inStride - 1);
    int outStep = 1 + stridedOut * (outStride - 1);
    float[] v = new float[REGISTERS];
    float[] spare = new float[REGISTERS];
    float[] roots = new float[REGISTERS];

    int source = item.groupId(0) * tileLines + inLine;
    if (source < lines) {
      int start = Pass.start(source, length, inStep);
      load(in, start, inStep, sign, v, inSeat, items, length, radix0);
    }
    for (int turn = 0; turn < (length / radix0 + items - 1) / items; turn++) {
      if (TileCode.twiddled(layout) == 1) {
        int power = source % outStride / inner;
        FloatButterflies.twiddle(
            v,
            turn * radix0,
            radix0,
            true,
            power * (inSeat + turn * items),
            power * (length / radix0),
            outStride / inner * length);
      }
      FloatButterflies.transform(v, turn * radix0, radix0, spare, roots);
    }
    int pitch = TileCode.linePitch(stages, gaps);
    int rounds = TileCode.rounds(stages);
    if (radix1 > 1) {
      exchange(
          item,
          shared,
          v,
          inLine,
          inSeat,
          outLine,
          outSeat,
          items,
          tileLines,
          rounds,
          pitch,
          TileCode.first(gaps),
          1,
          radix0,
          radix1,
          radix2);
      stage(v, outSeat, items, length, radix0, radix1, spare, roots);
    }
    if (radix2 > 1) {
      exchange(
          item,
          shared,
          v,
          outLine,
          outSeat,
          outLine,
          outSeat,
          items,
          tileLines,
          rounds,
          pitch,
          TileCode.second(gaps),
          radix0,
          radix1,
          radix2,
          1);
      stage(v, outSeat, items, length, radix0 * radix1, radix2, spare, roots);
    }
    int target = item.groupId(0) * tileLines + outLine;
    if (target < lines) {
      int start = Pass.start(target, length, outStep);
      Float2 factor = new Float2(scale, sign * scale);
      if (radix2 > 1) {
        store(out, start, outStep, factor, v, outSeat, items, length, radix2);
      } else if (radix1 > 1) {
        store(out, start, outStep, factor, v, outSeat, items, length, radix1);
      } else {
        store(out, start, outStep, factor, v, outSeat, items, length, radix0);
      }
    }
  }

  /** An item takes the butterfly of its seat, and in further turns those {@code items} later. */
  private static void load(
      float[] in,
      int start,
      int step,
      float sign,
      float[] v,
      int seat,
      int items,
      int length,
      int radix) {
    int count = length / radix;
    for (int turn = 0; turn < (count + items - 1) / items; turn++) {
      int butterfly = seat + turn * items;
      if (butterfly < count) {
        for (int i = 0; i < radix; i++) {
          Float2 value = Float2.load(in, 2 * (start + butterfly * step + i * (count * step)));
          set(v, turn * radix + i, new Float2(value.x(), sign * value.y()));
        }
      }
    }
  }

  private static void store(
      float[] out,
      int start,
      int step,
      Float2 factor,
      float[] v,
      int seat,
      int items,
      int length,
      int radix) {
    int count = length / radix;
    for (int turn = 0; turn < (count + items - 1) / items; turn++) {
      int butterfly = seat + turn * items;
      if (butterfly < count) {
        for (int i = 0; i < radix; i++) {
          Float2 value = get(v, turn * radix + i).mul(factor);
          value.store(out, 2 * (start + butterfly * step + i * (count * step)));
        }
      }
    }
  }

  /** Joins transforms of length {@code done} into ones that are {@code radix} times as long. */
  private static void stage(
      float[] v,
      int seat,
      int items,
      int length,
      int done,
      int radix,
      float[] spare,
      float[] roots) {
    for (int turn = 0; turn < (length / radix + items - 1) / items; turn++) {
      int power = (seat + turn * items) % done;
      FloatButterflies.twiddle(v, turn * radix, radix, false, 0, power, done * radix);
      FloatButterflies.transform(v, turn * radix, radix, spare, roots);
    }
  }

  /**
   * Hands the results of one stage to the butterflies of the next. The length is {@code done *
   * radix * nextRadix * rest}. Result {@code j} of every butterfly of a line goes to row {@code j},
   * so that each address is a constant away from an item's first. The real parts go first and the
   * imaginary ones after them, and only some lines in each round, so a tile can be several times as
   * large as the local memory.
   */
  private static void exchange(
      WorkItem item,
      float[] shared,
      float[] v,
      int line,
      int seat,
      int nextLine,
      int nextSeat,
      int items,
      int tileLines,
      int rounds,
      int linePitch,
      int gap,
      int done,
      int radix,
      int nextRadix,
      int rest) {
    int count = done * nextRadix * rest;
    int nextCount = done * radix * rest;
    int rowPitch = count + gap;
    int roundLines = tileLines / rounds;
    for (@Unroll int round = 0; round < 2 * rounds; round++) {
      boolean real = round % 2 == 0;
      item.barrier();
      for (int turn = 0; turn < (count + items - 1) / items; turn++) {
        int butterfly = seat + turn * items;
        if (line / roundLines == round / 2 && butterfly < count) {
          int at = line % roundLines * linePitch + butterfly;
          for (int j = 0; j < radix; j++) {
            Float2 value = get(v, turn * radix + j);
            shared[at + j * rowPitch] = real ? value.x() : value.y();
          }
        }
      }
      item.barrier();
      for (int turn = 0; turn < (nextCount + items - 1) / items; turn++) {
        int butterfly = nextSeat + turn * items;
        if (nextLine / roundLines == round / 2 && butterfly < nextCount) {
          int column = butterfly / (done * radix) * done + butterfly % done;
          int at = nextLine % roundLines * linePitch + butterfly / done % radix * rowPitch + column;
          for (int i = 0; i < nextRadix; i++) {
            float part = shared[at + i * (done * rest)];
            Float2 old = get(v, turn * nextRadix + i);
            set(
                v,
                turn * nextRadix + i,
                real ? new Float2(part, old.y()) : new Float2(old.x(), part));
          }
        }
      }
    }
  }
}
