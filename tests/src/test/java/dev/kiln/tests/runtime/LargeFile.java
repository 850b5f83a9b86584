package dev.kiln.tests.runtime;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It needs 2.4 GB in one array, so it runs only when it is named. */
class LargeFile {
  @Test
  void oneArrayLoadsMoreThanTwoGib(@TempDir Path folder) throws IOException {
    int length = 300_000_000;
    try (FileChannel file = FileChannel.open(folder.resolve("longs"), CREATE, READ, WRITE);
        var array = TestDevices.openCl().allocate(long[].class, length)) {
      file.write(ByteBuffer.allocate(8).putLong(0, 42), 8L * (length - 1));
      array.fill(1);
      array.upload(file, 0, ByteOrder.BIG_ENDIAN);
      assertThat(array.slice(length - 2, 2).download()).containsExactly(0, 42);
    }
  }
}
