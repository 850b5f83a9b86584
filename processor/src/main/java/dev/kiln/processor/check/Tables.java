package dev.kiln.processor.check;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.jvm.Leaves;
import dev.kiln.processor.tree.Words;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Numbers the memories and the source lines that a kernel's instructions name. */
final class Tables {
  private record Line(int caller, String owner, String method, int line) {}

  private final StringBuilder memoryText = new StringBuilder();
  private final StringBuilder placeText = new StringBuilder();
  private final Map<Memory, Integer> memories = new LinkedHashMap<>();
  private final Map<Integer, Integer> images = new HashMap<>();
  private final Map<Line, Integer> places = new HashMap<>();
  private int count;

  int memory(Memory memory) {
    return memories.computeIfAbsent(
        memory,
        unused ->
            declare(
                memory.isBuffer() ? "global" : memory.space().name().toLowerCase(Locale.ROOT),
                memory.name(),
                memory.input(),
                layout(memory.element(), 0)));
  }

  int image(int input, String name) {
    return images.computeIfAbsent(input, unused -> declare("image", name, input, ""));
  }

  /** The element in which an item leaves its part of a reduction. */
  int result(Type type) {
    Type element = type instanceof RecordType record ? record.nullable() : type;
    return declare("result", "result", -1, layout(element, 0));
  }

  /** The memories so far that the kernel declares itself. */
  List<Memory> declared() {
    return memories.keySet().stream().filter(memory -> memory.input() < 0).toList();
  }

  /** The number of a place with the calls that lead there; -1 for an empty trail. */
  int place(List<Position> trail) {
    int number = -1;
    for (int i = trail.size() - 1; i >= 0; i--) {
      Position at = trail.get(i);
      int caller = number;
      number = places.getOrDefault(new Line(caller, at.owner(), at.method(), at.line()), -1);
      if (number < 0) {
        number = places.size();
        places.put(new Line(caller, at.owner(), at.method(), at.line()), number);
        placeText.append("place ").append(caller);
        for (String word : List.of(at.owner(), at.method(), at.file())) {
          placeText.append(' ').append(Words.escape(word));
        }
        placeText.append(' ').append(at.line()).append('\n');
      }
    }
    return number;
  }

  void writeTo(StringBuilder text) {
    text.append(memoryText).append(placeText);
  }

  private int declare(String space, String name, int input, String layout) {
    memoryText.append("memory ").append(space).append(' ').append(Words.escape(name));
    memoryText.append(' ').append(input).append(layout).append('\n');
    return count++;
  }

  /** The type and the byte offset of each leaf, as in device memory. */
  private static String layout(Type type, int start) {
    if (!(type instanceof RecordType record)) {
      return " " + Leaves.descriptor((Primitive) type.stored()) + start;
    }
    var leaves = new StringBuilder();
    int end = 0;
    for (RecordType.Component component : record.components()) {
      int offset = end + Math.floorMod(-end, component.type().alignment());
      leaves.append(layout(component.type(), start + offset));
      end = offset + component.type().bytes();
    }
    return leaves.toString();
  }
}
