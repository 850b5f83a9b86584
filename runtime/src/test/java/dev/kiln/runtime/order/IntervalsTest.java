package dev.kiln.runtime.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class IntervalsTest {
  private record Span(int from, int to, int serial) implements Intervals.Interval {}

  @Test
  void findsAndRemovesWhatAScanOfAListDoes() {
    var random = new Random(1);
    var intervals = new Intervals<Span>();
    List<Span> all = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      int from = random.nextInt(500);
      var span = new Span(from, from + 1 + random.nextInt(1 << random.nextInt(8)), i);
      if (random.nextInt(4) > 0) {
        intervals.add(span);
        all.add(span);
        continue;
      }
      List<Span> found = new ArrayList<>();
      intervals.removeIf(from, span.to(), other -> found.add(other) && other.serial() % 3 > 0);
      assertThat(found)
          .isEqualTo(
              all.stream()
                  .filter(other -> from < other.to() && other.from() < span.to())
                  .sorted(Comparator.comparingInt(Span::from))
                  .toList());
      all.removeIf(other -> found.contains(other) && other.serial() % 3 > 0);
      assertThat(intervals.size()).isEqualTo(all.size());
    }
  }
}
