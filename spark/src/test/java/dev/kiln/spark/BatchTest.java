package dev.kiln.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchTest {
  private static <A> A pack(Class<A> type, Object... rows) {
    return new Batch<>(Arrays.asList(rows)).get(type, row -> row);
  }

  @Test
  void packsEveryPrimitive() {
    assertThat(pack(boolean[].class, true, false)).containsExactly(true, false);
    assertThat(pack(byte[].class, (byte) -1)).containsExactly(-1);
    assertThat(pack(short[].class, (short) -2)).containsExactly((short) -2);
    assertThat(pack(char[].class, 'a')).containsExactly('a');
    assertThat(pack(int[].class, 1, 2)).containsExactly(1, 2);
    assertThat(pack(long[].class, 1L << 40)).containsExactly(1L << 40);
    assertThat(pack(float[].class, 0.1f)).containsExactly(0.1f);
    assertThat(pack(double[].class, 0.1)).containsExactly(0.1);
  }

  @Test
  void laysArraysAndListsEndToEnd() {
    assertThat(pack(int[].class, new int[] {1, 2}, List.of(3, 4))).containsExactly(1, 2, 3, 4);
    assertThat(pack(int[].class, new int[0], new int[0])).isEmpty();
  }

  @Test
  void neverConvertsOrPads() {
    assertThatThrownBy(() -> pack(float[].class, 1f, 2))
        .hasMessage("The value has a Integer in row 1 of a batch, which float[] cannot hold");
    assertThatThrownBy(() -> pack(float[].class, 1f, null)).hasMessageContaining("null in row 1");
    assertThatThrownBy(() -> pack(float[].class, new double[2])).hasMessageContaining("double[]");
    assertThatThrownBy(() -> pack(int[].class, new int[2], new int[3]))
        .hasMessage("The value has length 3 in row 1 of a batch, but 2 in its first row");
    assertThatThrownBy(() -> pack(String[].class, "a")).hasMessageContaining("not String[]");
  }

  @Test
  void refusesABatchThatNoArrayHolds() {
    var batch = new Batch<>(Collections.nCopies(1 << 16, new byte[1 << 16]));
    assertThatThrownBy(() -> batch.get(byte[].class, row -> row))
        .hasMessageContaining("Lower maxRows");
  }

  @Test
  void readsOnlyAsFarAsItsResultsAreUsed() {
    var read = new ArrayList<Integer>();
    Iterator<Integer> endless = Stream.iterate(0, i -> i + 1).peek(read::add).iterator();
    var results =
        new Batches<Integer, Integer>(
            endless, 3, rows -> rows.stream().filter(i -> i > 3).iterator());
    assertThat(results.next()).isEqualTo(4);
    assertThat(read).containsExactly(0, 1, 2, 3, 4, 5);
  }

  @Test
  void aCheckedExceptionKeepsItsMessage() {
    var results =
        new Batches<Integer, Integer>(
            List.of(1).iterator(),
            1,
            rows -> {
              throw new IOException("no disk");
            });
    assertThatThrownBy(results::hasNext)
        .hasMessageContaining("no disk")
        .hasCauseInstanceOf(IOException.class);
  }
}
