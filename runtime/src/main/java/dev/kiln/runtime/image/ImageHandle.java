package dev.kiln.runtime.image;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.Sampler;
import dev.kiln.math.Float4;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Images;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.memory.ArrayHandle;
import dev.kiln.runtime.memory.DeviceMemory;
import dev.kiln.runtime.memory.HostCopies;
import dev.kiln.runtime.memory.MemoryOwner;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Copy;
import dev.kiln.runtime.order.ScheduledQueue;
import dev.kiln.runtime.order.Use;
import dev.kiln.runtime.pixel.Pixels;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Image2D}. To the scheduler, it is an array of its channels. */
public final class ImageHandle implements Image2D {
  /** With this limit, no coordinate that a kernel can sample overflows an int in any driver. */
  private static final int LONGEST_SIDE = 32_768;

  private final DeviceMemory memory;
  private final View view;
  private final Format format;
  private final int width;
  private final int height;
  private final @Nullable Pixels pixels;
  private final MemoryOwner ownership;

  private ImageHandle(DeviceMemory memory, Format format, int width, int height) {
    this.memory = memory;
    this.format = format;
    this.width = width;
    this.height = height;
    Images images = memory.backend().images();
    int count = width * height * format.channels();
    Allocation allocation =
        memory.obtain(
            ElementType.of(format.arrayType()),
            count,
            () -> images.allocate(format, width, height));
    view = new View(allocation, new Placement(Shape.of(format.arrayType(), new int[] {count}), 0));
    ownership = new MemoryOwner(memory, allocation);
    pixels =
        images
            .inJava(view.storage())
            .map(array -> new Pixels(array, format.channels(), width, height))
            .orElse(null);
  }

  /** Allocates an image, and starts to clear it. */
  public static Image2D blank(Device device, Format format, int width, int height) {
    Objects.requireNonNull(format, "format is null");
    if (Math.min(width, height) < 1
        || Math.max(width, height) > LONGEST_SIDE
        || (long) width * height * format.channels() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "An image has sides of 1 to %s pixels and fewer than 2^31 channels in all, not %s x %s of %s"
              .formatted(LONGEST_SIDE, width, height, format));
    }
    KilnQueue queue = KilnQueue.of(device.queue());
    DeviceMemory memory = queue.device().memory();
    ScheduledQueue scheduled = queue.scheduled();
    var image = new ImageHandle(memory, format, width, height);
    image.ownership.clear(
        scheduled,
        image.view,
        after -> memory.backend().images().clear(scheduled.backend(), image.view.storage()));
    return image;
  }

  /** The memory of a user's image, which the caller must release. Errors call it by the name. */
  public static View acquire(DeviceMemory memory, @Nullable Object image, String name) {
    if (!(Objects.requireNonNull(image, () -> name + " is null") instanceof ImageHandle handle)) {
      throw new IllegalArgumentException(name + " is not an image of Kiln's");
    }
    handle.ownership.retain(memory, name);
    return handle.view;
  }

  /** Starts a copy between all of an image and all of an array. */
  public static Event copy(
      CommandQueue queue, Image2D image, DeviceArray<?> array, boolean toImage, Event... after) {
    KilnQueue own = KilnQueue.of(queue);
    DeviceMemory memory = own.device().memory();
    ScheduledQueue scheduled = own.scheduled();
    View pixels = acquire(memory, image, "The image");
    try {
      View elements = ArrayHandle.acquire(memory, array, "The device array");
      try {
        Shape shape = elements.placement().shape();
        ((ImageHandle) image).requireFit(shape.type(), shape.length());
        List<Use> uses =
            List.of(
                (toImage ? elements : pixels).use(Use.Mode.READ),
                (toImage ? pixels : elements).use(Use.Mode.OVERWRITE));
        Images images = memory.backend().images();
        int start = elements.placement().start();
        Work work =
            new Copy(
                "image copy",
                pixels.bytes(),
                earlier ->
                    images.copy(
                        scheduled.backend(),
                        pixels.storage(),
                        elements.storage(),
                        start,
                        toImage,
                        earlier));
        return memory.scheduler().enqueue(scheduled, uses, work, after);
      } finally {
        elements.allocation().release();
      }
    } finally {
      pixels.allocation().release();
    }
  }

  @Override
  public int width() {
    return width;
  }

  @Override
  public int height() {
    return height;
  }

  @Override
  public Float4 read(int x, int y) {
    return Sampling.read(pixels(), x, y);
  }

  @Override
  public Float4 sample(Sampler sampler, float x, float y) {
    return Sampling.sample(pixels(), sampler, x, y);
  }

  @Override
  public void write(int x, int y, Float4 pixel) {
    Sampling.write(pixels(), x, y, pixel);
  }

  @Override
  public Device device() {
    return memory.device();
  }

  @Override
  public Format format() {
    return format;
  }

  @Override
  public void upload(Object source) {
    transfer(Objects.requireNonNull(source, "source is null"), true);
  }

  @Override
  public void download(Object target) {
    Objects.requireNonNull(target, "target is null");
    HostCopies.download(target, null, () -> transfer(target, false));
  }

  @Override
  public void close() {
    ownership.close();
  }

  @Override
  public String toString() {
    return width + " x " + height + " " + format + " on " + device().name();
  }

  /** It goes through a buffer, because copies to those are staged through pinned memory. */
  private void transfer(Object array, boolean toImage) {
    requireFit(array.getClass(), array.getClass().isArray() ? Array.getLength(array) : 1);
    if (toImage) {
      HostCopies.beforeUpload(array, null);
    }
    Backend backend = memory.backend();
    Storage image = acquire(memory, this, "The image").storage();
    try {
      Allocation buffer =
          memory.obtain(
              image.type(), image.count(), () -> backend.allocateFor(image.type(), List.of(array)));
      Run run = Run.of(new Run.Piece(array, 0));
      Consumer<BackendQueue> copy =
          backendQueue -> {
            if (toImage) {
              backendQueue.write(buffer.storage(), run);
            }
            backend.images().copy(backendQueue, image, buffer.storage(), 0, toImage, List.of());
            if (!toImage) {
              backendQueue.read(buffer.storage(), run);
            }
          };
      try {
        List<Use> uses = List.of(view.use(toImage ? Use.Mode.OVERWRITE : Use.Mode.READ));
        memory.copyNow(toImage ? "upload" : "download", view.bytes(), uses, copy);
      } finally {
        buffer.release();
      }
    } finally {
      view.allocation().release();
    }
  }

  private void requireFit(Class<?> type, int length) {
    int count = view.storage().count();
    if (type != format.arrayType() || length != count) {
      throw new IllegalArgumentException(
          "An image of %s x %s %s is %s of length %s, not %s of length %s"
              .formatted(
                  width,
                  height,
                  format,
                  format.arrayType().getSimpleName(),
                  count,
                  type.getSimpleName(),
                  length));
    }
  }

  private Pixels pixels() {
    if (pixels == null) {
      throw new IllegalStateException(
          "Only kernels reach the pixels of an image on " + device().name() + ". Download it.");
    }
    return pixels;
  }
}
