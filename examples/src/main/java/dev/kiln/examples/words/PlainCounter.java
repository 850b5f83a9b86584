package dev.kiln.examples.words;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Counts with {@code String.indexOf}, in blocks whose borders are not those of Kiln's chunks. */
final class PlainCounter {
  private static final int BLOCK = 250_007;

  private PlainCounter() {}

  static long[] count(Path file, long size, byte[][] words) {
    // This charset makes one character of each byte, whatever the text's real encoding.
    List<String> sought = Arrays.stream(words).map(word -> new String(word, ISO_8859_1)).toList();
    int longest = sought.stream().mapToInt(String::length).max().orElseThrow();
    return LongStream.range(0, (size + BLOCK - 1) / BLOCK)
        .parallel()
        .mapToObj(block -> read(file, block * BLOCK, BLOCK + longest))
        .map(text -> sought.stream().mapToLong(word -> count(text, word)).toArray())
        .reduce(new long[words.length], PlainCounter::sum);
  }

  private static long count(String text, String word) {
    long found = 0;
    for (int at = text.indexOf(word); at >= 0 && at < BLOCK; at = text.indexOf(word, at + 1)) {
      found++;
    }
    return found;
  }

  private static String read(Path file, long from, int most) {
    try (var in = new RandomAccessFile(file.toFile(), "r")) {
      byte[] bytes = new byte[(int) Math.min(most, in.length() - from)];
      in.seek(from);
      in.readFully(bytes);
      return new String(bytes, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long[] sum(long[] a, long[] b) {
    return IntStream.range(0, a.length).mapToLong(i -> a[i] + b[i]).toArray();
  }
}
