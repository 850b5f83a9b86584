package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class RangeTest {
  @Test
  void hasNeutralValuesPastItsRank() {
    Range range = Range.of(6, 4).withGroup(3, 2).withOffset(1, 5);
    assertThat(range.count()).isEqualTo(24);
    assertThat(new int[] {range.size(2), range.group(2), range.offset(2)}).containsExactly(1, 1, 0);
    assertThat(range).hasToString("Range.of(6, 4).withGroup(3, 2).withOffset(1, 5)");
    assertThat(Range.of(3).withOffset(0)).isEqualTo(Range.of(3)).hasSameHashCodeAs(Range.of(3));
  }

  @Test
  void splitsItsLastDimensionInWholeGroups() {
    assertThat(Range.of(5, 10).withGroup(1, 4).withOffset(0, 1).split(2))
        .containsExactly(
            Range.of(5, 4).withGroup(1, 4).withOffset(0, 1),
            Range.of(5, 6).withGroup(1, 4).withOffset(0, 5));
  }

  @Test
  void refusesWhatNoLaunchCouldRun() {
    int max = Integer.MAX_VALUE;
    assertThatIllegalArgumentException().isThrownBy(() -> Range.of(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> Range.of(4).withGroup(0));
    assertThatIllegalArgumentException().isThrownBy(() -> Range.of(4).withGroup(2, 2));
    assertThatIllegalArgumentException().isThrownBy(() -> Range.of(max).withOffset(1));
    assertThatIllegalArgumentException().isThrownBy(() -> Range.of(max, max, max));
  }
}
