package dev.kiln.examples.llama;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The header of a GGUF file: its settings, and where its tensors lie. */
final class Gguf {
  /** Real headers are under a tenth of these. They keep a damaged count from filling the heap. */
  private static final int MOST_BYTES = 1 << 27;

  private static final int MOST_VALUES = 1 << 22;
  private static final int ARRAY = 9;

  /** The first size is that of a row. The offset counts from {@link #dataStart}. */
  record Entry(List<Long> sizes, int type, long offset) {}

  final Map<String, Entry> tensors = new LinkedHashMap<>();
  final long dataStart;
  final int alignment;

  private final Map<String, Object> settings = new HashMap<>();
  private final Path path;
  private final ByteBuffer in;
  private long values;

  Gguf(Path path, FileChannel file) throws IOException {
    this.path = path;
    in = file.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(file.size(), MOST_BYTES));
    in.order(LITTLE_ENDIAN);
    require(in.remaining() >= 4 && in.getInt() == 0x46554747, "it is not a GGUF file");
    try {
      readHeader();
    } catch (BufferUnderflowException e) {
      throw refusal("its header is cut short or damaged");
    }
    alignment = size("general.alignment", 32);
    dataStart = (in.position() + alignment - 1L) / alignment * alignment;
  }

  private void readHeader() throws IOException {
    int version = in.getInt();
    require(version == 2 || version == 3, "only little-endian GGUF of version 2 or 3 is supported");
    int tensorCount = count(in.getLong());
    for (int left = count(in.getLong()); left > 0; left--) {
      String key = string();
      int type = in.getInt();
      Object value = type == ARRAY ? array(in.getInt()) : value(type);
      require(settings.put(key, value) == null, "it has a setting twice");
    }
    for (int i = 0; i < tensorCount; i++) {
      String name = string();
      var sizes = new ArrayList<Long>();
      for (int left = count(in.getInt()); left > 0; left--) {
        sizes.add(in.getLong());
      }
      require(name.length() <= 64 && sizes.size() <= 4, "its list of tensors is damaged");
      var entry = new Entry(sizes, in.getInt(), in.getLong());
      require(tensors.put(name, entry) == null, "it has " + name + " twice");
    }
  }

  private List<Object> array(int type) throws IOException {
    var elements = new ArrayList<>();
    for (int left = count(in.getLong()); left > 0; left--) {
      elements.add(value(type));
    }
    return elements;
  }

  private Object value(int type) throws IOException {
    return switch (type) {
      case 0 -> Byte.toUnsignedLong(in.get());
      case 1 -> (long) in.get();
      case 2 -> (long) in.getChar();
      case 3 -> (long) in.getShort();
      case 4 -> Integer.toUnsignedLong(in.getInt());
      case 5 -> (long) in.getInt();
      case 6 -> (double) in.getFloat();
      case 7 -> in.get() != 0;
      case 8 -> string();
      case 10, 11 -> in.getLong();
      case 12 -> in.getDouble();
      default -> throw refusal("its header has a value of the unsupported type " + type);
    };
  }

  private String string() {
    long length = in.getLong();
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[(int) length];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private int count(long count) throws IOException {
    require(count >= 0 && count <= MOST_VALUES - values, "a count in its header is damaged");
    values += count;
    return (int) count;
  }

  /** Every integer is a {@code Long}, and every real number a {@code Double}. */
  <T> T get(String key, Class<T> type) throws IOException {
    Object value = settings.get(key);
    if (!type.isInstance(value)) {
      throw refusal(key + (value == null ? " is missing" : " has the wrong type"));
    }
    return type.cast(value);
  }

  <T> T get(String key, Class<T> type, T otherwise) throws IOException {
    return settings.containsKey(key) ? get(key, type) : otherwise;
  }

  <T> List<T> list(String key, Class<T> type) throws IOException {
    List<?> list = get(key, List.class);
    require(list.stream().allMatch(type::isInstance), key + " has the wrong type");
    return list.stream().map(type::cast).toList();
  }

  int size(String key) throws IOException {
    long size = get(key, Long.class);
    require(size >= 1 && size <= 1 << 24, key + " cannot be " + size);
    return (int) size;
  }

  int size(String key, int otherwise) throws IOException {
    return settings.containsKey(key) ? size(key) : otherwise;
  }

  void require(boolean condition, String otherwise) throws IOException {
    if (!condition) {
      throw refusal(otherwise);
    }
  }

  IOException refusal(String cause) {
    return new IOException("Cannot run " + path + ": " + cause + ".");
  }
}
