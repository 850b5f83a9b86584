package dev.kiln.compiler.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;

/**
 * Stores records, enums, lists, maps, texts and numbers. An object that is reached twice is read
 * back as one, so identities survive. A file is the line {@code kiln <format>}, the CRC-32 of the
 * rest, and the values, each after its parts.
 */
public final class Codec {
  /** It rises with each release that changes what is stored, or what the compiler makes of it. */
  public static final int FORMAT = 2;

  private static final byte[] HEADER =
      ("kiln " + FORMAT + "\n").getBytes(StandardCharsets.US_ASCII);

  /** Classes are named without it, since a user's build may relocate Kiln. */
  static final String ROOT = Codec.class.getName().replace("compiler.codec.Codec", "");

  private Codec() {}

  public static byte[] write(Object value) {
    return write(value, UnaryOperator.identity());
  }

  /** Stores, in place of the value and of each of its parts, what a function makes of it. */
  public static byte[] write(Object value, UnaryOperator<Object> view) {
    byte[] body = new Encoder(view).encode(value);
    return ByteBuffer.allocate(HEADER.length + Integer.BYTES + body.length)
        .put(HEADER)
        .putInt(checksum(ByteBuffer.wrap(body)))
        .put(body)
        .array();
  }

  /**
   * Reads a value, whose classes are those that the loader of its type finds.
   *
   * @throws IOException with a clause that says whether it is damaged or has another format
   */
  public static <T> T read(byte[] file, Class<T> type) throws IOException {
    return read(file, type, (unknown, parts) -> null);
  }

  /** Reads a value, and asks the constructors for each of its objects first. */
  public static <T> T read(byte[] file, Class<T> type, Constructors direct) throws IOException {
    if (file.length < HEADER.length + Integer.BYTES
        || !Arrays.equals(file, 0, HEADER.length, HEADER, 0, HEADER.length)) {
      throw new IOException("it comes from another version of Kiln, or was filtered as text");
    }
    ByteBuffer in = ByteBuffer.wrap(file).position(HEADER.length);
    // A lost condition or a changed index might still decode, and then touch foreign memory.
    if (in.getInt() != checksum(in.slice())) {
      throw new IOException("it is damaged");
    }
    try {
      return type.cast(new Decoder(in, type.getClassLoader(), direct).decode());
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new IOException("it comes from another version of Kiln", e);
    }
  }

  public static int checksum(ByteBuffer bytes) {
    var sum = new CRC32();
    sum.update(bytes);
    return (int) sum.getValue();
  }
}
