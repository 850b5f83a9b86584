package dev.kiln.runtime.objects;

import dev.kiln.runtime.layout.Buffers;
import dev.kiln.runtime.layout.Scalars;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a buffer, a segment or an array. Two copies of the same bytes would not see each
 * other's writes, so a launch must know when they overlap.
 */
record Extent(Object memory, String name, BooleanSupplier written) {
  private static final Object NATIVE = new Object();

  /** The base of a read-only segment, which hides its array. */
  private static final Object HIDDEN = new Object();

  private record Span(Extent extent, Object base, long start, long bytes) {}

  /** Throws if two of them overlap, and one of those is written. */
  static void refuseOverlaps(String kernel, List<Extent> extents) {
    List<Extent> written = extents.stream().filter(e -> e.written.getAsBoolean()).toList();
    if (written.isEmpty() || extents.size() < 2) {
      return;
    }
    var byBase = new IdentityHashMap<Object, List<Span>>();
    extents.stream()
        .map(Extent::span)
        .filter(span -> span.bytes > 0)
        .sorted(Comparator.comparingLong(Span::start))
        .forEach(span -> byBase.computeIfAbsent(span.base, unused -> new ArrayList<>()).add(span));
    for (Span hidden : Objects.requireNonNullElse(byBase.remove(HIDDEN), List.<Span>of())) {
      for (Extent other : written) {
        if (!other.equals(hidden.extent)
            && Segments.overlap(Segments.of(hidden.extent.memory), Segments.of(other.memory))) {
          throw overlap(kernel, hidden.extent, other);
        }
      }
    }
    for (List<Span> spans : byBase.values()) {
      // Of the earlier spans, those that reach furthest.
      Span any = null;
      Span writing = null;
      for (Span span : spans) {
        boolean writes = span.extent.written.getAsBoolean();
        Span rival = writes ? any : writing;
        if (rival != null && span.start < rival.start + rival.bytes) {
          throw overlap(kernel, rival.extent, span.extent);
        }
        any = further(any, span);
        writing = writes ? further(writing, span) : writing;
      }
    }
  }

  private static Span further(@Nullable Span a, Span b) {
    return a != null && a.start + a.bytes > b.start + b.bytes ? a : b;
  }

  static IllegalArgumentException overlap(String kernel, Extent a, Extent b) {
    return new IllegalArgumentException(
        "%s cannot run, because %s and %s are different views of the same memory, and it writes to one. Pass one object as one type for both, or a copy for the one that it only reads."
            .formatted(kernel, a.name, b.name));
  }

  /** Whether it lies in one of some arrays. */
  @SuppressWarnings("ReferenceEquality") // The base is a marker.
  boolean liesIn(Set<Object> arrays) {
    if (!isOnHeap()) {
      return false;
    }
    Object base = span().base;
    return base == HIDDEN
        ? arrays.stream().anyMatch(a -> Segments.overlap(Segments.of(memory), Segments.of(a)))
        : arrays.contains(base);
  }

  boolean isOnHeap() {
    return memory instanceof Buffer buffer ? !buffer.isDirect() : !Segments.isNative(memory);
  }

  /** Whether only the thread that made it may use it. */
  boolean isConfined() {
    return Segments.EXIST && !isOnHeap() && Segments.isConfined(Segments.of(memory));
  }

  private Span span() {
    if (memory.getClass().isArray()) {
      return new Span(
          this,
          memory,
          0,
          (long) Array.getLength(memory) * Scalars.size(memory.getClass().componentType()));
    } else if (memory instanceof CharBuffer text
        && text.isReadOnly()
        && text.getClass().getSimpleName().equals("StringCharBuffer")) {
      return new Span(this, memory, 0, 0);
    } else if (memory instanceof Buffer buffer && !Segments.EXIST) {
      return spanBeforeSegments(buffer);
    }
    Object segment = Segments.of(memory);
    Object base =
        Segments.isNative(segment)
            ? NATIVE
            : Segments.array(segment).map(Object.class::cast).orElse(HIDDEN);
    return new Span(this, base, Segments.address(segment), Segments.bytes(segment));
  }

  private Span spanBeforeSegments(Buffer buffer) {
    BufferFields fields = BufferFields.get(name);
    Object base = buffer.isDirect() ? NATIVE : fields.array(buffer);
    long bytes = (long) buffer.limit() * Scalars.size(Buffers.elementOf(buffer));
    return new Span(this, base, fields.start(buffer), bytes);
  }
}
