package dev.kiln.runtime.check;

import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.jtp.JtpStorage;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The device's copy of some Java arrays. It remembers what they held when they were last copied
 * either way, so whatever differs from that is a host write that was never pushed.
 */
final class MirrorStorage extends JtpStorage {
  static final String ADVICE = "Call push after changing a kept array";

  /** A Java array. A device-only buffer goes when nothing else holds it, so this does not. */
  private static final class Host {
    final WeakReference<Object> array;
    final int position;
    final int length;

    /** Null until the first upload. */
    @Nullable Object agreed;

    Host(Object array, int position) {
      this.array = new WeakReference<>(array);
      this.position = position;
      length = Array.getLength(array);
    }
  }

  /** The positions that the host had changed when a launch was called. */
  final class Unpushed {
    private final BitSet positions = new BitSet();

    boolean has(int position) {
      return positions.get(position);
    }

    /** The kernel's write replaces the host's, as it would in Java. */
    void overwrite(int position) {
      overwritten(MirrorStorage.this, position, 1);
    }

    /** The two values in words, unless they have come to agree since. */
    Optional<String> difference(int position) {
      return MirrorStorage.this.difference(position);
    }
  }

  private final NavigableMap<Integer, Host> hosts = new TreeMap<>();

  /** The copies are as long as the arrays, in order. */
  MirrorStorage(ElementType type, List<Object> copies, List<Object> arrays) {
    super(type, copies);
    int position = 0;
    for (Object array : arrays) {
      var host = new Host(array, position);
      if (host.length > 0) {
        hosts.put(position, host);
      }
      position += host.length;
    }
  }

  /** Notes that the device has written some elements, which settles any host writes before. */
  static void overwritten(Storage storage, int position, int count) {
    if (storage instanceof MirrorStorage mirror) {
      mirror.agree(position, count);
    }
  }

  /** Notes a copy to or from a Java array, which need not be one of its own. */
  synchronized void copied(Run.Piece piece, boolean up) {
    Host host = own(piece);
    if (host != null && host.agreed == null && up) {
      host.agreed = Array.newInstance(type().javaType(), host.length);
      agree(host.position, host.length);
    } else if (host != null || up) {
      agree(piece.position(), piece.length());
    }
  }

  /** The host writes among some positions; null if there are none. */
  synchronized @Nullable Unpushed unpushed(int from, int to) {
    var found = new Unpushed();
    for (Host host : within(from, to)) {
      Object array = host.array.get();
      Object agreed = host.agreed;
      if (array != null && agreed != null && !Objects.deepEquals(array, agreed)) {
        int end = Math.min(host.length, to - host.position);
        for (int i = Math.max(0, from - host.position); i < end; i++) {
          found.positions.set(
              host.position + i, !Objects.equals(Array.get(array, i), Array.get(agreed, i)));
        }
      }
    }
    return found.positions.isEmpty() ? null : found;
  }

  /** Describes the first of some elements that a host write has not reached. */
  synchronized Optional<String> firstUnpushed(int from, int to) {
    Unpushed found = unpushed(from, to);
    for (int at = found == null ? -1 : found.positions.nextSetBit(0);
        found != null && at >= 0;
        at = found.positions.nextSetBit(at + 1)) {
      Optional<String> values = difference(at);
      if (values.isPresent()) {
        Host host = hostOf(at);
        return Optional.of(
            "element %s of a kept %s[%s], where %s"
                .formatted(
                    at - host.position,
                    type().javaType().getSimpleName(),
                    host.length,
                    values.get()));
      }
    }
    return Optional.empty();
  }

  /** Whether a piece is of one of its Java arrays, and lies at its own place here. */
  boolean owns(Run.Piece piece) {
    return own(piece) != null;
  }

  private synchronized Optional<String> difference(int position) {
    Host host = hostOf(position);
    Object array = host.array.get();
    if (array == null || host.agreed == null) {
      return Optional.empty();
    }
    int index = position - host.position;
    Object onHost = Array.get(array, index);
    Object onDevice = Array.get(leaf(position), index);
    return Objects.equals(onHost, Array.get(host.agreed, index)) || Objects.equals(onHost, onDevice)
        ? Optional.empty()
        : Optional.of("the host has written " + onHost + " and the device holds " + onDevice);
  }

  private synchronized void agree(int position, int count) {
    for (Host host : within(position, position + count)) {
      Object array = host.array.get();
      int from = Math.max(0, position - host.position);
      int to = Math.min(host.length, position + count - host.position);
      if (array != null && host.agreed != null) {
        System.arraycopy(array, from, host.agreed, from, to - from);
      }
    }
  }

  /** The array of a piece, if the piece lies at its own place here. */
  @SuppressWarnings("ReferenceEquality") // Arrays are kept by identity.
  private @Nullable Host own(Run.Piece piece) {
    Host host = hosts.get(piece.position() - piece.index());
    return host != null && host.array.get() == piece.array() ? host : null;
  }

  private Host hostOf(int position) {
    Map.Entry<Integer, Host> found = hosts.floorEntry(position);
    return Objects.requireNonNull(found).getValue();
  }

  private Iterable<Host> within(int from, int to) {
    return from < to ? hosts.subMap(hostOf(from).position, to).values() : List.of();
  }
}
