package dev.kiln.kernels.fft;

import static dev.kiln.kernels.fft.FloatButterflies.REGISTERS;
import static dev.kiln.kernels.fft.FloatButterflies.get;
import static dev.kiln.kernels.fft.FloatButterflies.set;
import static dev.kiln.kernels.fft.FloatComplex.conjugate;
import static dev.kiln.kernels.fft.FloatComplex.times;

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
  /**
   * Reads value {@code butterfly + offset} of a line. The offset is a constant, and so is the slot:
   * which of the item's values it is, if they are {@linkplain Tile#keepsSeats evenly spaced}.
   */
  private interface Source {
    Float2 get(int line, int butterfly, int offset, int slot);
  }

  /** Writes a result in the same way. */
  private interface Sink {
    void set(int line, int butterfly, int offset, int slot, Float2 value);
  }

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
    int length = TileCode.length(stages);
    // A stride that is known to be 1 makes every address a constant away from the first.
    int inStep = 1 + TileCode.stridedIn(layout) * (inStride - 1);
    int outStep = 1 + TileCode.stridedOut(layout) * (outStride - 1);
    transform(
        item,
        stages,
        layout,
        gaps,
        shared,
        lines,
        outStride,
        inner,
        (line, butterfly, offset, slot) -> {
          Float2 value =
              Float2.load(
                  in,
                  2 * (Pass.start(line, length, inStep) + butterfly * inStep + offset * inStep));
          return new Float2(value.x(), sign * value.y());
        },
        (line, butterfly, offset, slot, value) ->
            value
                .mul(new Float2(scale, sign * scale))
                .store(
                    out,
                    2
                        * (Pass.start(line, length, outStep)
                            + butterfly * outStep
                            + offset * outStep)));
  }

  /**
   * All of {@link Bluestein} on rows of some length, which it pads to that of the tile. The second
   * transform is the inverse one, between two conjugations. It starts from the registers in which
   * the first ends.
   *
   * @param filter the chirp's conjugate
   * @param spectrum the transform of that
   */
  @Kernel(math = MathMode.FAST)
  static void bluestein(
      WorkItem item,
      @Specialize int stages,
      @Specialize int layout,
      @Specialize int gaps,
      @Local float[] shared,
      int lines,
      int length,
      float[] filter,
      float[] spectrum,
      float sign,
      float scale,
      float[] in,
      float[] out) {
    // No row reaches past the middle, so the driver can drop the work on the other half.
    int half = TileCode.length(stages) / 2;
    float[] held = new float[REGISTERS];
    transform(
        item,
        stages,
        layout,
        gaps,
        shared,
        lines,
        1,
        1,
        (line, butterfly, offset, slot) -> {
          if (offset >= half) {
            return Float2.splat(0);
          }
          int t = Math.min(butterfly + offset, length - 1);
          Float2 read = Float2.load(in, 2 * (line * length + t));
          Float2 value =
              times(new Float2(read.x(), sign * read.y()), conjugate(Float2.load(filter, 2 * t)));
          return butterfly + offset < length ? value : Float2.splat(0);
        },
        (line, butterfly, offset, slot, value) ->
            set(
                held,
                slot,
                conjugate(times(value, Float2.load(spectrum, 2 * (butterfly + offset))))));
    transform(
        item,
        stages,
        layout,
        gaps,
        shared,
        lines,
        1,
        1,
        (line, butterfly, offset, slot) -> get(held, slot),
        (line, butterfly, offset, slot, value) -> {
          int t = Math.min(butterfly + offset, length - 1);
          if (offset < half && butterfly + offset < length) {
            times(value, Float2.load(filter, 2 * t))
                .mul(new Float2(scale, -sign * scale))
                .store(out, 2 * (line * length + t));
          }
        });
  }

  private static void transform(
      WorkItem item,
      int stages,
      int layout,
      int gaps,
      float[] shared,
      int lines,
      int outStride,
      int inner,
      Source in,
      Sink out) {
    int radix0 = TileCode.first(stages);
    int radix1 = TileCode.second(stages);
    int radix2 = TileCode.third(stages);
    int length = TileCode.length(stages);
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

    float[] v = new float[REGISTERS];
    float[] spare = new float[REGISTERS];
    float[] roots = new float[REGISTERS];

    int source = item.groupId(0) * tileLines + inLine;
    if (source < lines) {
      load(in, source, v, inSeat, items, length, radix0);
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

      if (radix2 > 1) {
        store(out, target, v, outSeat, items, length, radix2);
      } else if (radix1 > 1) {
        store(out, target, v, outSeat, items, length, radix1);
      } else {
        store(out, target, v, outSeat, items, length, radix0);
      }
    }
  }

  /** An item takes the butterfly of its seat, and in further turns those {@code items} later. */
  private static void load(
      Source in, int line, float[] v, int seat, int items, int length, int radix) {
    int count = length / radix;
    for (int turn = 0; turn < (count + items - 1) / items; turn++) {
      int butterfly = seat + turn * items;
      if (butterfly < count) {
        for (int i = 0; i < radix; i++) {
          set(v, turn * radix + i, in.get(line, butterfly, i * count, turn + i * (count / items)));
        }
      }
    }
  }

  private static void store(
      Sink out, int line, float[] v, int seat, int items, int length, int radix) {
    int count = length / radix;
    for (int turn = 0; turn < (count + items - 1) / items; turn++) {
      int butterfly = seat + turn * items;
      if (butterfly < count) {
        for (int i = 0; i < radix; i++) {
          out.set(line, butterfly, i * count, turn + i * (count / items), get(v, turn * radix + i));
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
