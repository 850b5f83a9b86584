package dev.kiln.benchmarks.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class MeasureTest {
  @Test
  void aRowHasMediansSpreadRatioAndVerdict() {
    Timing kiln = Timing.of(List.of(0.004, 0.002, 0.9, 0.001, 0.003));
    Row row = new Row("job", "proved", kiln, "rival", Timing.of(List.of(0.002)));
    assertThat(row.atMost(1.05).markdown())
        .isEqualTo(
            "| job | proved | 3.000 ms +-33.3% | rival | 2.000 ms (n=1) | 1.500 | 1.050 MISSED |");
    assertThat(row.atMostOver(0.002).markdown()).endsWith("| 2.000 met |");
  }

  @Test
  void contendersTakeTurnsInAChangingOrder() {
    StringBuilder order = new StringBuilder();
    new Race(3, 0, 0, 1000).run(times -> order.append('a'), times -> order.append('b'));
    assertThat(order).hasToString("ab" + "ab" + "ba" + "ab");
  }

  @Test
  void aWrongElementIsNamed() {
    float[] right = {1, 2, 3};
    float[] nearly = {1, Math.nextUp(2f), 3};
    Check.CLOSE.whole("Kiln", nearly, right);
    assertThatThrownBy(() -> Check.EXACT.whole("Kiln", nearly, right))
        .hasMessageContaining("Kiln is wrong in 1 of 3 elements: element 1");
    assertThatThrownBy(() -> Check.CLOSE.value("sum", Double.NaN, 1)).hasMessageContaining("NaN");
  }

  @Test
  void aSampleIncludesTheLastElement() {
    int[] result = new int[1 << 20];
    result[result.length - 1] = 1;
    assertThatThrownBy(() -> Check.EXACT.sample("Kiln", result, i -> 0))
        .hasMessageContaining("element 1048575");
  }
}
