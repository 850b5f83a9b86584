package dev.kiln.tests.soak;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.Kept;
import dev.kiln.Mapping;
import dev.kiln.Region;
import dev.kiln.UserEvent;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/**
 * Short uses of a device that cover the runtime. Each throws an AssertionError on a wrong result.
 */
public enum Errand {
  /** Blocking launches on Java arrays. */
  BLOCKING(3) {
    @Override
    void run(Visit visit, Device device, int[] values) {
      int[] out = new int[values.length];
      visit.steps().add(visit.range(), 1, values);
      visit.steps().pick(visit.range(), visit.indexes(), new int[][] {{}, values}, out);
      visit.expect(out, 1);
      Visit.require(visit.steps().sum(visit.range(), out) == IntStream.of(out).sum());
    }
  },
  /** A chain over two queues, which is polled for. */
  CHAIN(22) {
    @Override
    void run(Visit visit, Device device, int[] values) {
      CommandQueue other = visit.own(device.newQueue(CommandQueue.Option.OUT_OF_ORDER));
      DeviceArray<int[]> array = visit.own(device.upload(values));
      DeviceArray<int[]> total = visit.own(device.allocate(int[].class, 1));
      for (int i = 0; i < 20; i++) {
        visit.steps().addAsync(visit.range(), 1, array);
      }
      visit.steps().on(other).addAsync(visit.range(), 1, array);
      visit.steps().sumAsync(visit.range(), array, total).await(Duration.ofMinutes(1));
      other.barrier().await();
      array.download(values);
      visit.expect(values, 21);
      Visit.require(total.download()[0] == IntStream.of(values).sum());
    }
  },
  /** A sound launch and a faulting one, timed. */
  FAULT(2) {
    @Override
    void run(Visit visit, Device device, int[] values) {
      var steps = visit.steps().on(visit.own(device.newQueue(CommandQueue.Option.PROFILING)));
      DeviceArray<int[][]> rows = visit.own(device.upload(new int[][] {{}, values}));
      DeviceArray<int[]> at = visit.own(device.upload(visit.indexes()));
      DeviceArray<int[]> out = visit.own(device.allocate(int[].class, values.length));
      Event sound = steps.pickAsync(visit.range(), at, rows, out);
      at.fill(-1);
      Event faulty = steps.pickAsync(visit.range(), at, rows, out);
      Event.Times times = sound.times();
      Visit.require(times.started() != 0 && times.started() <= times.ended());
      try {
        faulty.await();
        Visit.require(false);
      } catch (ArrayIndexOutOfBoundsException expected) {
        out.upload(values);
      }
      visit.expect(out.download(), 0);
    }
  },
  /** Every kind of copy, with one that takes several commands. */
  COPIES(0) {
    @Override
    void run(Visit visit, Device device, int[] values) {
      int n = values.length;
      CommandQueue queue = visit.queue();
      DeviceArray<int[]> a = visit.own(device.allocate(int[].class, n));
      DeviceArray<int[]> b = visit.own(device.allocate(int[].class, n));
      ByteBuffer pinned = device.allocatePinned(Integer.BYTES * n);
      a.upload(IntBuffer.wrap(values));
      queue.downloadAsync(a, pinned).await();
      queue.fillAsync(a, 7);
      queue.uploadAsync(pinned, b);
      for (int column = 0; column < 2; column++) {
        Region half = Region.of(1, n / 2).at(column, 0).inRowsOf(2);
        queue.copyAsync(b, half, a, half);
      }
      int[] back = new int[n];
      queue.downloadAsync(a, back).await();
      DeviceArray<int[][]> rows = visit.own(device.allocate(int[][].class, 2, n));
      queue.copyAsync(visit.own(device.upload(new int[][] {values, back})), rows);
      visit.expect(rows.download()[1], 0);
    }
  },
  /** Mappings of ordinary and of shared memory. */
  MAPS(2) {
    @Override
    void run(Visit visit, Device device, int[] values) {
      int n = values.length;
      for (int kind = 0; kind < 2; kind++) {
        boolean shared = kind == 1 && device.supportsSharedMemory();
        DeviceArray<int[]> array =
            visit.own(
                shared ? device.allocateShared(int[].class, n) : device.allocate(int[].class, n));
        try (Mapping mapping = array.map(Mapping.Access.WRITE)) {
          mapping.bytes().asIntBuffer().put(values);
        }
        visit.steps().addAsync(visit.range(), 1, array);
        try (Mapping mapping = array.map(Mapping.Access.READ)) {
          mapping.bytes().asIntBuffer().get(values);
        }
      }
      visit.expect(values, 2);
    }
  },
  /** Copies through an image, into a slice that is not aligned. */
  IMAGES(0) {
    @Override
    void run(Visit visit, Device device, int[] values) {
      float[] pixels = {1, 2, 3, values[0]};
      Image2D image = visit.own(device.newImage(Image2D.Format.GRAY_FLOAT, 2, 2));
      DeviceArray<float[]> slice = visit.own(device.allocate(float[].class, 5)).slice(1, 4);
      image.upload(pixels);
      visit.queue().copyAsync(image, slice);
      visit.queue().copyAsync(slice, image);
      float[] back = new float[4];
      image.download(back);
      Visit.require(Arrays.equals(back, pixels));
    }
  },
  /** Launches on a kept array. */
  KEPT(2) {
    @Override
    void run(Visit visit, Device device, int[] values) {
      try (Kept kept = device.keep(values)) {
        visit.steps().add(visit.range(), 1, values);
        visit.steps().addAsync(visit.range(), 1, kept.view(values));
      }
      visit.expect(values, 2);
    }
  },
  /** Work behind a user event, and a launch from its callback. */
  GATED(2) {
    @Override
    void run(Visit visit, Device device, int[] values) {
      DeviceArray<int[]> array = visit.own(device.upload(values));
      UserEvent gate = visit.own(device.newUserEvent());
      Event held = visit.steps().addAsync(visit.range(), 1, array, gate);
      gate.complete();
      try {
        held.toCompletableFuture()
            .thenRun(() -> visit.steps().addAsync(visit.range(), 1, array))
            .join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
      visit.expect(array.download(), 2);
    }
  };

  private final int launches;

  Errand(int launches) {
    this.launches = launches;
  }

  /** The number of launches in one run. */
  public int launches() {
    return launches;
  }

  /**
   * Runs it on arrays of an even length, whose contents follow from the seed.
   *
   * @param closing whether it closes its arrays, images and queues, or only drops them
   */
  public void run(Device device, int length, int seed, boolean closing) {
    try (var visit = new Visit(device, length, seed, closing)) {
      run(visit, device, IntStream.range(seed, seed + length).toArray());
    }
  }

  abstract void run(Visit visit, Device device, int[] values);
}
