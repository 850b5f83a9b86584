package dev.kiln.runtime.check;

import dev.kiln.compiler.ir.Touch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The elements of one buffer that the items of a launch touch, as rows a stride apart. To find two
 * that meet, it lays the buffer out in lines and cuts that plane along each side of each rectangle.
 * Tiles in a grid then cost one cell each, whatever their size.
 */
final class Rectangles {
  /** The launch would take the host too much time or memory. */
  static final class TooMany extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooMany() {
      super(null, null, false, false);
    }
  }

  private static final int MOST = 1 << 22;
  private static final int MOST_CELLS = 1 << 25;
  private static final int MOST_WORK = 1 << 27;

  /** The ints of a rectangle. */
  private static final int START = 0;

  private static final int HEIGHT = 1;
  private static final int WIDTH = 2;
  private static final int STRIDE = 3;
  private static final int ITEM = 4;
  private static final int TOUCH = 5;
  private static final int INTS = 6;

  /** A cell holds the first item that came, above these, as an element's marks do on a device. */
  private static final int READ = 1;

  private static final int WRITTEN = 2;
  private static final int IN_TILE = 4;
  private static final int SEVERAL = 8;
  private static final int ALL = 15;

  private final List<Touch> touches;
  private final int[] flags;
  private int[] all = new int[16 * INTS];
  private int end;
  private int seen;
  private int pitch = Integer.MAX_VALUE;
  private int tallest = 1;
  private long work;

  /** A part of a rectangle in the plane, without its right and bottom side. */
  private interface Piece {
    void at(int rectangle, int left, int right, int top, int bottom);
  }

  Rectangles(List<Touch> touches) {
    this.touches = touches;
    flags =
        touches.stream()
            .mapToInt(
                t ->
                    (t.reads() ? READ : 0)
                        | (t.writes() ? WRITTEN : 0)
                        | (t.inTile() ? IN_TILE : 0))
            .toArray();
  }

  /** Items count from 1. The rows must lie inside the buffer. */
  void add(int item, int touch, int start, int height, int width, int stride) {
    if (end == all.length) {
      if (end == MOST * INTS) {
        throw new TooMany();
      }
      all = Arrays.copyOf(all, 2 * end);
    }
    all[end + START] = start;
    all[end + HEIGHT] = height;
    all[end + WIDTH] = width;
    all[end + STRIDE] = stride;
    all[end + ITEM] = item;
    all[end + TOUCH] = touch;
    end += INTS;
    seen |= flags[touch];
    if (height > tallest) {
      tallest = height;
      pitch = stride;
    }
  }

  /** A write and a read of one element by two items, of which one is in a tile; or nothing. */
  List<Touch> meeting() {
    if ((seen | SEVERAL) != ALL) {
      return List.of();
    }
    var across = new BitSet();
    var down = new BitSet();
    pieces(
        (unused, left, right, top, bottom) -> {
          across.set(left);
          across.set(right);
          down.set(top);
          down.set(bottom);
        });
    int[] xs = across.stream().toArray();
    int[] ys = down.stream().toArray();
    if ((long) (xs.length - 1) * (ys.length - 1) > MOST_CELLS) {
      throw new TooMany();
    }
    int columns = xs.length - 1;
    int[] cells = new int[columns * (ys.length - 1)];
    pieces(
        (rectangle, left, right, top, bottom) -> {
          int item = all[rectangle + ITEM] * (ALL + 1);
          int given = flags[all[rectangle + TOUCH]];
          int first = Arrays.binarySearch(xs, left);
          for (int y = Arrays.binarySearch(ys, top); ys[y] < bottom; y++) {
            for (int x = first; xs[x] < right; x++) {
              int cell = cells[y * columns + x];
              cells[y * columns + x] =
                  given | (cell == 0 ? item : (cell & ~ALL) == item ? cell : cell | SEVERAL);
              spend();
            }
          }
        });
    for (int i = 0; i < cells.length; i++) {
      if ((cells[i] & ALL) == ALL) {
        return meetingAt(xs[i % columns], ys[i / columns]);
      }
    }
    return List.of();
  }

  private List<Touch> meetingAt(int x, int y) {
    // Of the items that make one touch, two are enough for one to differ from any other item.
    int[] counts = new int[touches.size()];
    int[] last = new int[touches.size()];
    List<Integer> there = new ArrayList<>();
    pieces(
        (rectangle, left, right, top, bottom) -> {
          int touch = all[rectangle + TOUCH];
          boolean covers = left <= x && x < right && top <= y && y < bottom;
          if (covers && last[touch] != all[rectangle + ITEM] && counts[touch]++ < 2) {
            last[touch] = all[rectangle + ITEM];
            there.add(rectangle);
          }
        });
    for (int write : there) {
      for (int read : there) {
        Touch writing = touches.get(all[write + TOUCH]);
        Touch reading = touches.get(all[read + TOUCH]);
        if (writing.writes() && reading.reads() && all[write + ITEM] != all[read + ITEM]) {
          return List.of(writing, reading);
        }
      }
    }
    throw new AssertionError("Flags without a pair");
  }

  private void pieces(Piece piece) {
    for (int at = 0; at < end; at += INTS) {
      int start = all[at + START];
      int height = all[at + HEIGHT];
      int width = all[at + WIDTH];
      int stride = all[at + STRIDE];
      if (height > 1 && stride == pitch) {
        lines(piece, at, start, height, width);
      } else if (stride == width) {
        run(piece, at, start, height * width);
      } else {
        for (int row = 0; row < height; row++) {
          run(piece, at, start + row * stride, width);
        }
      }
    }
  }

  private void run(Piece piece, int rectangle, int start, int length) {
    int whole = length / pitch;
    if (whole > 0) {
      lines(piece, rectangle, start, whole, pitch);
    }
    if (length > whole * pitch) {
      lines(piece, rectangle, start + whole * pitch, 1, length - whole * pitch);
    }
  }

  /** Rows that pass the end of a line go on in the next. */
  private void lines(Piece piece, int rectangle, int start, int height, int width) {
    spend();
    int top = start / pitch;
    int left = start - top * pitch;
    int fitting = Math.min(width, pitch - left);
    piece.at(rectangle, left, left + fitting, top, top + height);
    if (fitting < width) {
      piece.at(rectangle, 0, width - fitting, top + 1, top + 1 + height);
    }
  }

  private void spend() {
    if (++work > MOST_WORK) {
      throw new TooMany();
    }
  }
}
