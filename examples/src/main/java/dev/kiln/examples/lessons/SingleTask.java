package dev.kiln.examples.lessons;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import java.util.Random;
import java.util.zip.Adler32;

/**
 * A task is a kernel that runs once. One item of a GPU is far slower than a core, so use it only
 * for a short serial step on data that is already there.
 */
@About(
    name = "single-task",
    summary = "One work-item for a serial step",
    unit = "bytes",
    small = 999,
    normal = 100_000)
public final class SingleTask implements Example {
  @Kernel
  static void adler32(@Index int unused, byte[] data, long[] checksum) {
    int low = 1;
    int high = 0;
    for (byte b : data) {
      low = (low + Byte.toUnsignedInt(b)) % 65521;
      high = (high + low) % 65521;
    }
    checksum[0] = (long) high << 16 | low;
  }

  @Override
  public void run(Run run) {
    byte[] data = new byte[run.size()];
    new Random(1).nextBytes(data);
    long[] checksum = new long[1];

    var launcher = new SingleTaskLauncher(run.device());
    run.time("Kiln, with copies", () -> launcher.adler32(Range.single(), data, checksum));

    long expected =
        run.time(
            "Java, the JDK's Adler32",
            () -> {
              var adler = new Adler32();
              adler.update(data);
              return adler.getValue();
            });
    run.check().same("checksum", checksum[0], expected);
  }
}
