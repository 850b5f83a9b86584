package dev.kiln.runtime.opencl;

import dev.kiln.Image2D;
import dev.kiln.KilnException;
import dev.kiln.Sampler;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Images;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_context;
import org.jocl.cl_image_desc;
import org.jocl.cl_image_format;
import org.jocl.cl_mem;
import org.jocl.cl_sampler;

/** The image objects and samplers of one context. */
final class ClImages implements Images {
  private static final long[] ORIGIN = {0, 0, 0};

  /** An image object. Unlike buffers, they are not pooled. */
  record Image(BufferPool pool, ClBuffer object, ElementType type, int count, int width, int height)
      implements Storage {
    @Override
    public void release() {
      object.release();
      pool.unreserve(object.bytes);
    }

    long[] region() {
      return new long[] {width, height, 1};
    }
  }

  private final cl_context context;
  private final ClDevice device;
  private final BufferPool pool;

  /** There are twelve at most, so they live as long as the context. */
  private final Map<Sampler, cl_sampler> samplers = new ConcurrentHashMap<>();

  ClImages(cl_context context, ClDevice device, BufferPool pool) {
    this.pool = pool;
    this.context = context;
    this.device = device;
  }

  @Override
  public Storage allocate(Image2D.Format format, int width, int height) {
    String name = device.capabilities.name();
    if (device.number(CL.CL_DEVICE_IMAGE_SUPPORT) == 0) {
      throw new KilnException(name + " has no images");
    }
    long widest = device.number(CL.CL_DEVICE_IMAGE2D_MAX_WIDTH);
    long tallest = device.number(CL.CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    if (width > widest || height > tallest) {
      throw new IllegalArgumentException(
          "An image of %s x %s is larger than the %s x %s that %s allows"
              .formatted(width, height, widest, tallest, name));
    }
    ElementType type = ElementType.of(format.arrayType());
    var layout = new cl_image_format();
    layout.image_channel_order = format.channels() == 1 ? CL.CL_R : CL.CL_RGBA;
    layout.image_channel_data_type =
        type.size() == 1 ? CL.CL_UNORM_INT8 : type.size() == 2 ? CL.CL_UNORM_INT16 : CL.CL_FLOAT;
    var shape = new cl_image_desc();
    shape.image_type = CL.CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = width;
    shape.image_height = height;
    int count = width * height * format.channels();
    long bytes = (long) count * type.size();
    cl_mem handle =
        pool.reserve(
            bytes,
            () ->
                Cl.create(
                    "Creating an image of %s x %s %s on %s".formatted(width, height, format, name),
                    error ->
                        CL.clCreateImage(
                            context, CL.CL_MEM_READ_WRITE, layout, shape, null, error)));
    return new Image(pool, new ClBuffer(handle, bytes), type, count, width, height);
  }

  @Override
  public Command clear(BackendQueue target, Storage storage) {
    var queue = (ClQueue) target;
    var image = (Image) storage;
    Pointer zeros = Pointer.to(new float[4]);
    return queue.enqueue(
        "clEnqueueFillImage",
        List.of(),
        (events, event) ->
            CL.clEnqueueFillImage(
                queue.handle,
                image.object().handle,
                zeros,
                ORIGIN,
                image.region(),
                0,
                null,
                event));
  }

  @Override
  public Command copy(
      BackendQueue on,
      Storage storage,
      Storage array,
      int position,
      boolean toImage,
      List<Command> after) {
    var queue = (ClQueue) on;
    cl_mem image = ((Image) storage).object().handle;
    long[] region = ((Image) storage).region();
    // A slice can start in the middle of a pixel's worth of bytes, which drivers need not accept.
    // PoCL 3.1 crashes on a sub-buffer here.
    var part = new Window.Part((ClStorage) array, position, storage.count(), array.type().size());
    var window = new Window(queue, part, true);
    cl_mem buffer = window.buffer.handle;
    synchronized (queue.context.lock) {
      try {
        if (toImage) {
          window.copyIn(after);
          return queue.enqueue(
              "clEnqueueCopyBufferToImage",
              after,
              (events, event) ->
                  CL.clEnqueueCopyBufferToImage(
                      queue.handle,
                      buffer,
                      image,
                      window.start,
                      ORIGIN,
                      region,
                      ClQueue.count(events),
                      events,
                      event));
        }
        return window.copyOut(
            queue.enqueue(
                "clEnqueueCopyImageToBuffer",
                after,
                (events, event) ->
                    CL.clEnqueueCopyImageToBuffer(
                        queue.handle,
                        image,
                        buffer,
                        ORIGIN,
                        region,
                        window.start,
                        ClQueue.count(events),
                        events,
                        event)));
      } finally {
        window.close();
      }
    }
  }

  @Override
  public Optional<Object> inJava(Storage image) {
    return Optional.empty();
  }

  /** The handle of a sampler, which is also its value as a kernel's argument. */
  long sampler(Sampler sampler) {
    return samplers.computeIfAbsent(sampler, this::create).getNativePointer();
  }

  @SuppressWarnings("deprecation") // Its replacement needs OpenCL 2.0.
  private cl_sampler create(Sampler sampler) {
    int addressing =
        switch (sampler.addressing()) {
          case CLAMP_TO_EDGE -> CL.CL_ADDRESS_CLAMP_TO_EDGE;
          case CLAMP_TO_BORDER -> CL.CL_ADDRESS_CLAMP;
          case REPEAT -> CL.CL_ADDRESS_REPEAT;
          case MIRRORED_REPEAT -> CL.CL_ADDRESS_MIRRORED_REPEAT;
        };
    int filter =
        sampler.filter() == Sampler.Filter.LINEAR ? CL.CL_FILTER_LINEAR : CL.CL_FILTER_NEAREST;
    return Cl.create(
        "clCreateSampler",
        error -> CL.clCreateSampler(context, sampler.normalized(), addressing, filter, error));
  }
}
