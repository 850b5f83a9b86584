package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds up the private variables of each function in LLVM's bitcode, which PoCL's binaries hold.
 * PoCL itself answers 1024 bytes for every kernel. The numbers are those of LLVM's file format.
 */
final class Bitcode {
  private static final String MAGIC = "BC\u00c0\u00de";

  private static final int BLOCK_INFO = 0;
  private static final int MODULE = 8;
  private static final int FUNCTION = 12;
  private static final int TYPES = 17;
  private static final int NAMES = 23;

  private static final int LITERAL = 0;
  private static final int FIXED = 1;
  private static final int VARIABLE = 2;
  private static final int ARRAY = 3;
  private static final int CHARACTER = 4;

  /** No stack is so large, and sums of such sizes do not overflow. */
  private static final double HUGE = 1L << 40;

  /** How one operand of an abbreviated record is stored. */
  private record Field(int encoding, long value) {}

  private final String bytes;
  private long bit;

  private final Map<Long, List<List<Field>>> sharedAbbreviations = new HashMap<>();
  private final List<Long> typeBytes = new ArrayList<>();

  /** The records of the functions that have bodies, which follow in the same order. */
  private final List<List<Long>> defined = new ArrayList<>();

  private final List<Long> frames = new ArrayList<>();
  private String names = "";

  private Bitcode(String bytes) {
    this.bytes = bytes;
  }

  /** The bytes by function, without padding; none if the binary has no bitcode that is known. */
  static Map<String, Long> privateBytes(byte[] binary) {
    String all = new String(binary, StandardCharsets.ISO_8859_1);
    int start = all.indexOf(MAGIC);
    try {
      return start < 0 ? Map.of() : new Bitcode(all.substring(start + MAGIC.length())).read();
    } catch (IndexOutOfBoundsException e) {
      Settings.LOG.log(Level.DEBUG, "The bitcode of a program has an unknown form", e);
      return Map.of();
    }
  }

  private Map<String, Long> read() {
    while (names.isEmpty() && fixed(2) == 1) {
      block();
    }
    Map<String, Long> byName = new HashMap<>();
    for (int i = 0; i < frames.size(); i++) {
      int from = defined.get(i).get(1).intValue();
      byName.put(names.substring(from, from + defined.get(i).get(2).intValue()), frames.get(i));
    }
    return byName;
  }

  private void block() {
    long kind = variable(8);
    int width = (int) variable(4);
    align();
    long length = fixed(32);
    long end = bit + 32 * length;
    if (kind == FUNCTION) {
      frames.add(0L);
    }
    if (kind == BLOCK_INFO
        || kind == MODULE
        || kind == FUNCTION
        || kind == TYPES
        || kind == NAMES) {
      List<List<Field>> own = new ArrayList<>(sharedAbbreviations.getOrDefault(kind, List.of()));
      List<List<Field>> filled = own;
      for (long id; (id = fixed(width)) != 0; ) {
        if (id == 1) {
          block();
        } else if (id == 2) {
          filled.add(abbreviation());
        } else {
          List<Long> record = id == 3 ? plainRecord() : record(own.get((int) id - 4));
          if (kind == BLOCK_INFO && record.get(0) == 1) {
            filled = sharedAbbreviations.computeIfAbsent(record.get(1), k -> new ArrayList<>());
          }
          note(kind, record);
        }
      }
    }
    bit = end;
  }

  /** A record starts with its code. */
  private void note(long block, List<Long> record) {
    long code = record.get(0);
    if (block == MODULE && code == 8 && record.get(5) == 0) { // A function that is no prototype.
      defined.add(record);
    } else if (block == FUNCTION && code == 19) { // An alloca.
      frames.set(frames.size() - 1, frames.get(frames.size() - 1) + size(record.get(1)));
    } else if (block == TYPES && code != 1 && code != 19) { // Neither the count nor a name.
      typeBytes.add(
          switch ((int) code) {
            case 10 -> (long) Short.BYTES;
            case 3 -> (long) Float.BYTES;
            case 7 -> (record.get(1) + 7) / 8; // An integer of so many bits.
            case 11, 12 -> // An array or a vector.
                (long) Math.min(HUGE, record.get(1).doubleValue() * size(record.get(2)));
            case 18, 20 -> record.stream().skip(2).mapToLong(this::size).sum(); // A struct.
            default -> (long) Long.BYTES;
          });
    }
  }

  private long size(long type) {
    return typeBytes.get((int) type);
  }

  private List<Field> abbreviation() {
    List<Field> fields = new ArrayList<>();
    for (long left = variable(5); left > 0; left--) {
      int encoding = fixed(1) == 1 ? LITERAL : (int) fixed(3);
      fields.add(
          new Field(
              encoding, encoding == LITERAL ? variable(8) : encoding < ARRAY ? variable(5) : 0));
    }
    return fields;
  }

  private List<Long> plainRecord() {
    List<Long> record = new ArrayList<>(List.of(variable(6)));
    for (long left = variable(6); left > 0; left--) {
      record.add(variable(6));
    }
    return record;
  }

  private List<Long> record(List<Field> fields) {
    List<Long> record = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      if (field.encoding() == ARRAY) {
        Field element = fields.get(++i);
        for (long left = variable(6); left > 0; left--) {
          record.add(scalar(element));
        }
      } else if (field.encoding() <= CHARACTER) {
        record.add(scalar(field));
      } else { // The only blob in the blocks that are read.
        int length = (int) variable(6);
        align();
        names = bytes.substring((int) (bit / 8), (int) (bit / 8) + length);
        bit += 8L * length;
        align();
      }
    }
    return record;
  }

  private long scalar(Field field) {
    return switch (field.encoding()) {
      case LITERAL -> field.value();
      case FIXED -> fixed((int) field.value());
      case VARIABLE -> field.value() == 0 ? 0 : variable((int) field.value());
      default -> fixed(6);
    };
  }

  private long fixed(int width) {
    long value = 0;
    for (int i = 0; i < width; i++, bit++) {
      value |= (bytes.charAt((int) (bit / 8)) >> (bit % 8) & 1L) << i;
    }
    return value;
  }

  /** The last bit of each chunk says whether another follows. */
  private long variable(int width) {
    long value = 0;
    int shift = 0;
    do {
      value |= fixed(width - 1) << shift;
      shift += width - 1;
    } while (fixed(1) == 1);
    return value;
  }

  private void align() {
    bit = (bit + 31) / 32 * 32;
  }
}
