package dev.kiln.kernels.fft;

import dev.kiln.KilnException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Splits a length into the passes that its form expects to be fastest. It measures nothing, so a
 * device gives the same bits in each run. It is used only under the lock of its context.
 */
final class Planner {
  private record Key(int length, boolean strided) {}

  private record Split(List<Integer> lengths, double cost) {}

  private static final Split NONE = new Split(List.of(), Double.POSITIVE_INFINITY);
  private static final Access COLUMNS = new Access(true, true);

  private final Form form;
  private final Recent<Key, Split> splits = new Recent<>();

  Planner(Form form) {
    this.form = form;
  }

  Form form() {
    return form;
  }

  /** The length of each pass, for an axis of rows or of strided lines. */
  List<Integer> lengths(int length, boolean strided) {
    Split split = splits.get(new Key(length, strided), () -> new Search().best(length, strided));
    if (split.lengths.isEmpty()) {
      throw new KilnException("The device's local memory is too small for a length of " + length);
    }
    return split.lengths;
  }

  private final class Search {
    private final Map<Integer, Split> rests = new HashMap<>();
    private final Map<Integer, Double> columnCosts = new HashMap<>();

    /** Of several passes over rows, the first reads columns and writes rows. */
    Split best(int length, boolean strided) {
      Split best = NONE;
      for (int first = Math.min(length, Form.LONGEST); first > (length == 1 ? 0 : 1); first--) {
        if (length % first == 0) {
          double cost =
              strided
                  ? columnCosts.computeIfAbsent(first, n -> form.cost(n, COLUMNS))
                  : form.cost(first, new Access(first < length, false));
          Split rest = first == length ? new Split(List.of(), 0) : rest(length / first);
          if (cost + rest.cost < best.cost) {
            List<Integer> lengths = Stream.concat(Stream.of(first), rest.lengths.stream()).toList();
            best = new Split(lengths, cost + rest.cost);
          }
        }
      }
      return best;
    }

    private Split rest(int length) {
      Split rest = rests.get(length);
      if (rest == null) {
        rest = best(length, true);
        rests.put(length, rest);
      }
      return rest;
    }
  }
}
