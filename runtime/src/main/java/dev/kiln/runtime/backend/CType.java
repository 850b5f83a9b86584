package dev.kiln.runtime.backend;

import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.layout.Struct;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A type of OpenCL C, and the Java types that have the same bytes. */
public final class CType {
  private static final Pattern BUILT_IN = Pattern.compile("u?([a-z]+?)(2|3|4|8|16)?");
  private static final Pattern SCALAR = Pattern.compile("(\\d+)=(\\w+)");

  /** Java has no unsigned types, so one primitive stands for both signs. */
  private static final Map<String, List<Class<?>>> PRIMITIVES =
      Map.of(
          "bool", List.of(boolean.class, byte.class),
          "char", List.of(byte.class, boolean.class),
          "short", List.of(short.class, char.class),
          "half", List.of(short.class),
          "int", List.of(int.class),
          "long", List.of(long.class),
          "float", List.of(float.class),
          "double", List.of(double.class));

  private final String name;
  private final int bytes;

  /** The primitives that stand for it, or for a lane of it; none for other types. */
  private final List<Class<?>> primitives;

  private final int lanes;

  /** The type of each scalar inside it, by its offset. */
  private final SortedMap<Integer, String> scalars = new TreeMap<>();

  private final Map<Class<?>, String> comparedRecords = new ConcurrentHashMap<>();

  /** See {@link OpenClC.Formal}. */
  public CType(String name, int bytes) {
    this.name = name;
    this.bytes = bytes;
    Matcher type = BUILT_IN.matcher(name);
    primitives = type.matches() ? PRIMITIVES.getOrDefault(type.group(1), List.of()) : List.of();
    lanes = primitives.isEmpty() ? 0 : Integer.parseInt(Objects.toString(type.group(2), "1"));
    for (int lane = 0; lane < lanes; lane++) {
      scalars.put(lane * Scalars.size(primitives.get(0)), type.group(1));
    }
    SCALAR
        .matcher(name)
        .results()
        .forEach(m -> scalars.put(Integer.valueOf(m.group(1)), m.group(2)));
  }

  /**
   * The name of a struct, such as {@code {0=int, 4=float} n,f}.
   *
   * @param members the names of the members of each struct that may be in it
   */
  public static String struct(
      SortedMap<Integer, String> scalars, Collection<List<String>> members) {
    var name = new StringBuilder(scalars.toString());
    members.forEach(names -> name.append(' ').append(String.join(",", names)));
    return name.append(' ').toString();
  }

  public String name() {
    return name;
  }

  public int bytes() {
    return bytes;
  }

  /** 1 for a scalar, and 0 for what is neither that nor a vector. */
  public int lanes() {
    return lanes;
  }

  public boolean hasLanesOf(Class<?> type) {
    return primitives.contains(stored(type));
  }

  /** What stands for it in Java; empty if the given type does. */
  public String misfit(Class<?> type) {
    if (lanes == 1) {
      return hasLanesOf(type) ? "" : primitives.get(0).getName();
    } else if (!type.isRecord()) {
      return lanes == 0
          ? "a record of " + bytes + " bytes"
          : "a vector or an array of " + lanes + " " + primitives.get(0) + "s";
    } else if (name.isEmpty()) {
      // A program that 0.1.0 saved knows only the size.
      return Struct.of(type).size() == bytes ? "" : "a record of " + bytes + " bytes";
    }
    return comparedRecords.computeIfAbsent(type, this::compare);
  }

  /** What a pointer to it takes; empty if that can be the given type. */
  public String arrayMisfit(Class<?> type) {
    Class<?> element = type.isArray() ? type.getComponentType() : Object.class;
    if (element.isRecord() && lanes != 1 && !name.isEmpty()) {
      return misfit(element).replaceFirst("^a record", "records");
    } else if (lanes > 0) {
      return hasLanesOf(element)
          ? ""
          : "%1$s[] or DeviceArray<%1$s[]>".formatted(primitives.get(0));
    }
    return stored(element).isPrimitive()
        ? ""
        : "a one-dimensional array of primitives" + (name.isEmpty() ? "" : " or records");
  }

  /** Whether an array of a primitive can be meant for it: one of its scalars, or raw bytes. */
  public boolean mayBeMadeOf(Class<?> primitive) {
    return primitive == byte.class
        || scalars.isEmpty()
        || scalars.values().stream()
            .anyMatch(scalar -> PRIMITIVES.getOrDefault(scalar, List.of()).contains(primitive));
  }

  private String compare(Class<?> record) {
    if (scalars.isEmpty()) {
      return "no record, since Kiln cannot learn its layout";
    }
    Struct struct = Struct.of(record);
    SortedMap<Integer, String> unmatched = new TreeMap<>(scalars);
    for (Struct.Leaf leaf : struct.leaves()) {
      String scalar = unmatched.remove(leaf.offset());
      // A vector of three has the room of one of four.
      if (scalar == null
          ? !leaf.name().matches("_*pad.*|w")
          : !PRIMITIVES.getOrDefault(scalar, List.of()).contains(stored(leaf.type()))) {
        return "a record with %s at byte %s, where %s has '%s %s'"
            .formatted(
                Objects.toString(scalar, "padding"),
                leaf.offset(),
                record.getSimpleName(),
                leaf.type().getSimpleName(),
                leaf.name());
      }
    }
    if (!unmatched.isEmpty()) {
      int offset = unmatched.firstKey();
      return "a record with %s at byte %s".formatted(unmatched.get(offset), offset);
    } else if (struct.size() != bytes && (lanes == 0 || struct.size() > bytes)) {
      return "a record of %s bytes, not %s".formatted(bytes, struct.size());
    }
    return misorder(record);
  }

  /** Members of one type lie alike in any order, so only their names can tell. */
  private String misorder(Class<?> record) {
    List<String> own = new ArrayList<>();
    for (RecordComponent component : record.getRecordComponents()) {
      own.add(component.getName());
      String nested = component.getType().isRecord() ? misorder(component.getType()) : "";
      if (!nested.isEmpty()) {
        return nested;
      }
    }
    String members = lanes > 1 ? "x,y x,y,z x,y,z,w" : name.substring(name.indexOf('}') + 1);
    List<List<String>> alike =
        Arrays.stream(members.split(" ", 0))
            .map(names -> List.of(names.split(",", 0)))
            .filter(names -> Set.copyOf(names).equals(Set.copyOf(own)))
            .toList();
    return alike.isEmpty() || alike.contains(own)
        ? ""
        : "a record in the order %s, not %s".formatted(alike.get(0), own);
  }

  private static Class<?> stored(Class<?> type) {
    return type.isEnum() ? int.class : type;
  }
}
