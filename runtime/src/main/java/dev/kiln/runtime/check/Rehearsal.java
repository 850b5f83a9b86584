package dev.kiln.runtime.check;

import dev.kiln.compiler.description.Outline;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Touch;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.tile.Footprints;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.layout.Placement;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the {@link Footprints} of a kernel for each index of a launch, to see whether two meet. */
public final class Rehearsal {
  private static final int MOST_TURNS = 1 << 25;

  private final List<Touch> touches;
  private final Code code;
  private final List<Integer> matrices;

  /** The touches must all be in one buffer. */
  public Rehearsal(Outline outline) {
    touches = outline.touches();
    code = Statements.of(outline.kernel());
    matrices =
        Walk.expressions(outline.kernel().body(), Expr.Row.class).stream()
            .map(row -> row.memory().input())
            .distinct()
            .toList();
  }

  /** What it reads of a launch, beside the range and the places of the touched arrays. */
  public List<Object> reads(Launch launch) {
    List<Object> values = new ArrayList<>();
    for (Code.Given given : code.givens.values()) {
      values.add(given.value().applyAsLong(launch));
    }
    matrices.forEach(input -> values.add(IntBuffer.wrap(launch.array(input).placement().rows())));
    return values;
  }

  /**
   * A write and a read at which two indexes meet, or an empty list if none do. It gives nothing if
   * the run fails, or would cost too much.
   */
  public Optional<List<Touch>> run(Launch launch) {
    var run = new Run(launch);
    try {
      return launch.range().count() <= MOST_TURNS
              && new Groups(launch, code, Map.of(), null, run).run() == null
          ? Optional.of(run.rectangles.meeting())
          : Optional.empty();
    } catch (Rectangles.TooMany e) {
      return Optional.empty();
    }
  }

  private final class Run implements Interpreter.Listener {
    private final Rectangles rectangles = new Rectangles(touches);
    private final Placement[] places;
    private final Launch launch;
    private int turns;
    private int item;
    private int touch;

    Run(Launch launch) {
      this.launch = launch;
      places =
          touches.stream()
              .map(t -> launch.array(t.memory().input()).placement())
              .toArray(Placement[]::new);
    }

    @Override
    public void turn() {
      if (++turns > MOST_TURNS) {
        throw new Rectangles.TooMany();
      }
    }

    @Override
    public void report(int site, long[] s, int[] words) {
      long number = 0;
      for (int d = 2; d >= 0; d--) {
        number = number * launch.range().size(d) + s[d] - launch.range().offset(d);
      }
      item = (int) number + 1;
      touch = site;
      Placement place = places[site];
      if (words.length == 0) {
        add(place.from(), 1, 0, place.to() - place.from(), 1);
        return;
      }
      int first = (int) s[words[0]];
      int down = (int) s[words[1]];
      int across = (int) s[words[2]];
      long top = Math.max(0, -s[words[3]]);
      long left = Math.max(0, -s[words[6]]);
      long height = Math.min(s[words[5]], s[words[4]] - s[words[3]]) - top;
      long width = Math.min(s[words[8]], s[words[7]] - s[words[6]]) - left;
      if (height > 0 && width > 0) {
        // The index for an element past an edge may have wrapped.
        int corner = (int) (first + top * down + left * across);
        long start =
            (long) place.start()
                + corner
                + Math.min(0, (height - 1) * down)
                + Math.min(0, (width - 1) * across);
        add(start, height, Math.abs((long) down), width, Math.abs((long) across));
      }
    }

    /** Elements in some rows and columns, each of which are a step apart. */
    private void add(long start, long height, long down, long width, long across) {
      if ((height - 1) * down + (width - 1) * across > Integer.MAX_VALUE) {
        throw new Rectangles.TooMany();
      } else if (width == 1 || across == 0) {
        addRows(start, height, down, 1);
      } else if (across == 1) {
        addRows(start, height, down, width);
      } else if (height == 1 || down <= 1) {
        addRows(start, width, across, down == 0 ? 1 : height);
      } else {
        for (long column = 0; column < width; column++) {
          turn();
          addRows(start + column * across, height, down, 1);
        }
      }
    }

    /** A test may keep an access inside its array, and any other faults. */
    private void addRows(long start, long height, long stride, long width) {
      long end = start + (height - 1) * stride + width;
      long from = Math.max(start, places[touch].from());
      long to = Math.min(end, places[touch].to());
      if (from >= to) {
        return;
      } else if (height == 1 || stride < width) {
        rectangles.add(item, touch, (int) from, 1, (int) (to - from), (int) (to - from));
      } else if (from == start && to == end) {
        rectangles.add(item, touch, (int) start, (int) height, (int) width, (int) stride);
      } else {
        for (long row = 0; row < height; row++) {
          turn();
          addRows(start + row * stride, 1, 0, width);
        }
      }
    }
  }
}
