package dev.kiln.benchmarks.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class LibraryJobsTest {
  /** On JTP, because the library's own tests already build its programs for OpenCL. */
  @Test
  void everyJobPassesItsCheckAndHasARival() throws IOException {
    try (CommandQueue queue = Device.jtp().newQueue(CommandQueue.Option.PROFILING);
        InputStream script = Vendor.class.getResourceAsStream("vendor.py")) {
      String vendor = new String(script.readAllBytes(), UTF_8);
      for (LibraryJob job : LibraryJobs.all(true)) {
        assertThat(job.run(queue, 2).time().samples()).isEqualTo(2);
        String parameters = "\\w+" + ", \\w+".repeat(job.sizes().size() - 1);
        assertThat(vendor).containsPattern('"' + job.name() + "\": lambda " + parameters + ":");
      }
    }
  }
}
