package dev.kiln.examples.words;

import dev.kiln.Atomics;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.examples.harness.Run;
import dev.kiln.math.Byte16;
import dev.kiln.math.Int16;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Streams a file through the device in chunks. Each chunk is followed by the start of the next, and
 * a match belongs to the chunk in which it begins, so none is lost or counted twice.
 */
final class WordCounter {
  private static final int GROUP = 256;
  private static final int BYTES_PER_GROUP = 16 * GROUP;
  private static final int LARGEST_CHUNK = 4 << 20;

  private final Device device;
  private final byte[][] words;
  private final int chunk;
  private final ByteBuffer[] buffers = new ByteBuffer[2];

  /** No word may be empty or hold a zero byte, because zeros pad the end of the file. */
  WordCounter(Device device, byte[][] words, long fileSize) {
    this.device = device;
    this.words = words;
    chunk = (int) Math.min(LARGEST_CHUNK, (fileSize / 8 / BYTES_PER_GROUP + 1) * BYTES_PER_GROUP);
    int overlap = Arrays.stream(words).mapToInt(word -> word.length).max().orElseThrow() - 1;
    Arrays.setAll(buffers, i -> device.allocatePinned(chunk + overlap));
  }

  /** Each item tries sixteen starting places at once. Its group adds to the totals only once. */
  @Kernel(group = GROUP)
  static void count(
      WorkItem item, @Local int[] inGroup, byte[] text, byte[][] words, long[] totals) {
    for (int w = item.localId(0); w < words.length; w += GROUP) {
      inGroup[w] = 0;
    }
    item.barrier();
    for (int w = 0; w < words.length; w++) {
      int found = matches(text, 16 * item.globalId(0), words[w]);
      if (found > 0) {
        Atomics.add(inGroup, w, found);
      }
    }
    item.barrier();
    for (int w = item.localId(0); w < words.length; w += GROUP) {
      Atomics.add(totals, w, (long) inGroup[w]);
    }
  }

  private static int matches(byte[] text, int from, byte[] word) {
    Int16 alive = Int16.splat(1);
    for (int k = 0; k < word.length && alive.any(); k++) {
      alive = alive.and(Byte16.load(text, from + k).eq(Byte16.splat(word[k])));
    }
    return alive.sum();
  }

  /** With two buffers, one is read from the file while the other is on its way to the device. */
  long[] countIn(Path file, Run run) {
    var launcher = new WordCounterLauncher(device);
    Event[] uploads = new Event[buffers.length];
    try (FileChannel channel = FileChannel.open(file);
        DeviceArray<byte[]> text = device.allocate(byte[].class, buffers[0].capacity());
        DeviceArray<byte[][]> sought = device.upload(words);
        DeviceArray<long[]> totals = device.allocate(long[].class, words.length)) {
      long size = channel.size();
      for (long from = 0; from < size; from += chunk) {
        int turn = (int) (from / chunk % buffers.length);
        if (uploads[turn] != null) {
          uploads[turn].await();
        }
        read(channel, from, buffers[turn]);
        uploads[turn] = device.queue().uploadAsync(buffers[turn], text);
        launcher.countAsync(Range.of(chunk / 16), words.length, text, sought, totals);
        run.progress(from, size);
      }
      return totals.download();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void read(FileChannel channel, long from, ByteBuffer buffer) throws IOException {
    while (buffer.hasRemaining()) {
      if (channel.read(buffer, from + buffer.position()) < 0) {
        buffer.put(new byte[buffer.remaining()]);
      }
    }
    buffer.rewind();
  }
}
