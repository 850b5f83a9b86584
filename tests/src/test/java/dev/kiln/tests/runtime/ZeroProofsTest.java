package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.Specialize;
import dev.kiln.WorkItem;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Large launches drop the zeros of local memory that their shape makes needless, and no others. */
@Timeout(120)
class ZeroProofsTest {
  private static final int ITEMS = 1 << 20;

  @Kernel
  static void reverse(
      WorkItem item, @Specialize int writers, @Local int[] some, @Local int[] all, int[] out) {
    int l = item.localId(0);
    int mirrored = item.localSize(0) - 1 - l;
    if (l < writers) {
      some[l] = 1;
    }
    all[l] = 2;
    item.barrier();
    out[item.globalId(0)] = some[mirrored] + all[mirrored];
    item.barrier();
    some[l] = -100;
  }

  @ParameterizedTest
  @CsvSource({"32, 32, []", "32, 64, [some]"})
  void resultsStayTheSame(int writers, int group, String zeroed) throws InterruptedException {
    var launcher = new ZeroProofsTestLauncher(TestDevices.openCl());
    int[] out = new int[ITEMS];
    Runnable launch =
        () -> launcher.reverse(Range.of(ITEMS).withGroup(group), writers, 64, 64, out);
    Logger log = Logger.getLogger("dev.kiln");
    BlockingQueue<String> proofs = new LinkedBlockingQueue<>();
    log.setLevel(Level.FINE);
    log.setFilter(
        entry -> entry.getMessage().contains("needs zeros") && !proofs.add(entry.getMessage()));
    try {
      launch.run();
      assertThat(proofs.take()).endsWith("needs zeros in " + zeroed);
    } finally {
      log.setFilter(null);
      log.setLevel(null);
    }
    launch.run();
    assertThat(out)
        .isEqualTo(
            IntStream.range(0, ITEMS).map(i -> group - 1 - i % group < writers ? 3 : 2).toArray());
  }
}
