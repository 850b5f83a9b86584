package dev.kiln.runtime.memory;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.layout.Buffers;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.objects.Segments;
import dev.kiln.runtime.order.Use;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies between an array of numbers and a buffer or file. They go through two chunks, so that the
 * host works on one while the other is on the bus.
 */
final class Streams {
  private static final int CHUNK = 4 << 20;

  /** The host's side of a copy, for one chunk, which starts that many bytes in. */
  private interface Host {
    void transfer(ByteBuffer chunk, long skipped) throws IOException;
  }

  private record Part(int position, int bytes, long skipped) {}

  private final DeviceMemory memory;
  private final View view;
  private final ElementType type;
  private final BackendQueue queue;
  private final List<Part> parts = new ArrayList<>();
  private long bytes;

  /** The caller holds the view's memory for as long as it uses this. */
  Streams(DeviceMemory memory, View view) {
    this.memory = memory;
    this.view = view;
    type = view.storage().type();
    queue = memory.backend().copyQueue();
    if (!type.isNumeric()) {
      throw new IllegalArgumentException(
          "Only an array of numbers is copied as bytes, not " + view.placement().shape());
    }
    for (Placement.Stretch stretch : view.placement().stretches()) {
      for (int done = 0; done < stretch.count(); ) {
        int count = Math.min(CHUNK / type.size(), stretch.count() - done);
        parts.add(new Part(stretch.position() + done, count * type.size(), bytes));
        bytes += (long) count * type.size();
        done += count;
      }
    }
  }

  void upload(Buffer source) {
    Buffers.check(Objects.requireNonNull(source, "source is null"), type, bytes / type.size());
    Object array = arrayOf(source);
    if (array != null) {
      HostCopies.beforeUpload(array, null);
    }
    if (mayOverlap(array)) {
      ByteBuffer all = spare();
      Buffers.read(source, 0, all.duplicate().order(all.order()), type);
      upload(all);
    } else if (source instanceof ByteBuffer direct && needsNoChunks(direct)) {
      run(true, () -> parts.forEach(part -> write(part, slice(direct, part))));
    } else {
      pump(true, (chunk, skipped) -> Buffers.read(source, skipped, chunk, type));
    }
  }

  void download(Buffer target) {
    Buffers.check(Objects.requireNonNull(target, "target is null"), type, bytes / type.size());
    Object array = arrayOf(target);
    if (target.isReadOnly()) {
      throw new ReadOnlyBufferException();
    } else if (array != null && mayOverlap(array)) {
      ByteBuffer all = spare();
      download(all);
      HostCopies.downloadPart(array, null, () -> Buffers.write(all, target, 0, type));
    } else if (target instanceof ByteBuffer direct && needsNoChunks(direct)) {
      run(false, () -> parts.forEach(part -> read(part, slice(direct, part))));
    } else {
      Runnable copy =
          () -> pump(false, (chunk, skipped) -> Buffers.write(chunk, target, skipped, type));
      if (array != null) {
        HostCopies.downloadPart(array, null, copy);
      } else {
        copy.run();
      }
    }
  }

  /** Memory in place may be the buffer's own array, which one chunk would change for the next. */
  private boolean mayOverlap(@Nullable Object array) {
    return view.storage().isInPlace() && array != null && Residency.holds(array);
  }

  private static @Nullable Object arrayOf(Buffer buffer) {
    return Segments.arrayOf(buffer, Residency::onAnyDevice).orElse(null);
  }

  private ByteBuffer spare() {
    return ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.nativeOrder());
  }

  void upload(FileChannel file, long position, ByteOrder order) throws IOException {
    check(file, position, order);
    // A channel that cannot be read must fail here, while the array is still whole.
    file.read(ByteBuffer.allocate(0), position);
    if (bytes > file.size() - position) {
      throw tooShort(file, position);
    }
    pumpFile(
        true,
        (chunk, skipped) -> {
          for (ByteBuffer rest = chunk.duplicate(); rest.hasRemaining(); ) {
            if (file.read(rest, position + skipped + rest.position()) < 0) {
              throw tooShort(file, position);
            }
          }
          Buffers.reorder(chunk, type, order);
        });
  }

  void download(FileChannel file, long position, ByteOrder order) throws IOException {
    check(file, position, order);
    pumpFile(
        false,
        (chunk, skipped) -> {
          Buffers.reorder(chunk, type, order);
          while (chunk.hasRemaining()) {
            file.write(chunk, position + skipped + chunk.position());
          }
        });
  }

  private static void check(FileChannel file, long position, ByteOrder order) {
    Objects.requireNonNull(file, "The channel is null");
    Objects.requireNonNull(order, "order is null");
    if (position < 0) {
      throw new IllegalArgumentException("The position " + position + " is negative");
    }
  }

  private EOFException tooShort(FileChannel file, long position) throws IOException {
    return new EOFException(
        "The array needs %s bytes from position %s, but the file has %s"
            .formatted(bytes, position, file.size()));
  }

  private boolean needsNoChunks(ByteBuffer buffer) {
    // Only Java's own copies notice that an arena is closed.
    return buffer.isDirect()
        && Buffers.isNative(type, buffer.order())
        && !Segments.canBeClosed(buffer);
  }

  private static ByteBuffer slice(ByteBuffer buffer, Part part) {
    return buffer.slice(buffer.position() + (int) part.skipped(), part.bytes());
  }

  private void pumpFile(boolean in, Host host) throws IOException {
    try {
      pump(in, host);
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }

  private void pump(boolean in, Host host) {
    List<ByteBuffer> chunks = new ArrayList<>(2);
    try {
      while (chunks.size() < Math.min(2, parts.size())) {
        chunks.add(memory.backend().takeChunk((int) Math.min(CHUNK, bytes)));
      }
      run(in, in ? () -> pumpIn(host, chunks) : () -> pumpOut(host, chunks));
    } finally {
      chunks.forEach(memory.backend()::giveBack);
    }
  }

  private void pumpIn(Host host, List<ByteBuffer> chunks) {
    Command previous = Command.Done.NOTHING;
    for (int i = 0; i < parts.size(); i++) {
      transfer(host, chunks, i);
      Command sent = write(parts.get(i), chunk(chunks, i));
      previous.await();
      previous = sent;
    }
  }

  private void pumpOut(Host host, List<ByteBuffer> chunks) {
    Command previous = Command.Done.NOTHING;
    for (int i = 0; i <= parts.size(); i++) {
      Command coming = i < parts.size() ? read(parts.get(i), chunk(chunks, i)) : previous;
      if (i > 0) {
        previous.await();
        transfer(host, chunks, i - 1);
      }
      previous = coming;
    }
  }

  private void transfer(Host host, List<ByteBuffer> chunks, int part) {
    try {
      host.transfer(chunk(chunks, part), parts.get(part).skipped());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ByteBuffer chunk(List<ByteBuffer> chunks, int part) {
    return chunks.get(part % 2).slice(0, parts.get(part).bytes());
  }

  private Command write(Part part, ByteBuffer source) {
    return queue.write(source, view.storage(), part.position(), List.of());
  }

  private Command read(Part part, ByteBuffer target) {
    return queue.read(view.storage(), part.position(), target, List.of());
  }

  private void run(boolean in, Runnable copies) {
    Use use = view.use(in ? Use.Mode.OVERWRITE : Use.Mode.READ);
    memory.copyNow(in ? "upload" : "download", bytes, List.of(use), same -> copies.run());
  }
}
