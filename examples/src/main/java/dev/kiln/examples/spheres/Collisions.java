package dev.kiln.examples.spheres;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.examples.harness.Run;
import dev.kiln.math.Float4;
import dev.kiln.math.Int4;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds touching spheres through a hashed grid, whose memory follows the number of spheres and not
 * the size of the tank. A key is a cell's bucket followed by a sphere's number, so sorting the keys
 * gathers each bucket, always in the same order.
 */
final class Collisions {
  /** With at least this many buckets, the 27 cells around a sphere never share one. */
  private static final int FEWEST_BUCKETS = 1 << 14;

  private Collisions() {}

  /** Returns the spheres as they are after each frame. */
  static List<Sphere[]> simulate(
      Run run, Sphere[] start, Tank tank, int frames, int stepsPerFrame) {
    Device device = run.device();
    var launcher = new CollisionsLauncher(device);
    var sort = new BitonicSort(device);
    int n = start.length;
    int padded = BitonicSort.paddedLength(n);
    int buckets = Math.max(8 * padded, FEWEST_BUCKETS);
    var film = new ArrayList<Sphere[]>();
    try (DeviceArray<Sphere[]> spheres = device.upload(start);
        DeviceArray<Sphere[]> sorted = device.allocate(Sphere[].class, n);
        DeviceArray<long[]> keys = device.allocate(long[].class, padded);
        DeviceArray<int[]> first = device.allocate(int[].class, buckets);
        Recording step =
            device
                .queue()
                .record(
                    () -> {
                      launcher.hashAsync(Range.of(padded), buckets, spheres, keys);
                      sort.sortAsync(keys);
                      launcher.gatherAsync(Range.of(n), keys, spheres, sorted, first);
                      launcher.collideAsync(Range.of(n), tank, keys, first, sorted, spheres);
                    })) {
      for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < stepsPerFrame; i++) {
          step.runAsync();
        }
        film.add(spheres.download());
        run.progress(frame + 1, frames);
      }
    }
    return film;
  }

  @Kernel
  static void hash(@Index int i, int buckets, Sphere[] spheres, long[] keys) {
    keys[i] =
        i < spheres.length
            ? (long) bucket(spheres[i].position().toInt(), buckets) << 32 | i
            : Long.MAX_VALUE;
  }

  /** An empty bucket keeps an old start. That is harmless, since the key there is another's. */
  @Kernel
  static void gather(@Index int i, long[] keys, Sphere[] spheres, Sphere[] sorted, int[] first) {
    sorted[i] = spheres[(int) keys[i]];
    if (i == 0 || bucketOf(keys[i - 1]) != bucketOf(keys[i])) {
      first[bucketOf(keys[i])] = i;
    }
  }

  @Kernel
  static void collide(
      @Index int i, Tank tank, long[] keys, int[] first, Sphere[] sorted, Sphere[] spheres) {
    Sphere self = sorted[i];
    Float4 velocity = self.velocity().sub(new Float4(0, tank.gravity(), 0, 0));
    for (int near = 0; near < 27; near++) {
      Int4 cell =
          self.position().toInt().add(new Int4(near % 3 - 1, near / 3 % 3 - 1, near / 9 - 1, 0));
      int bucket = bucket(cell, first.length);
      for (int j = first[bucket]; j < sorted.length && bucketOf(keys[j]) == bucket; j++) {
        Float4 apart = self.position().sub(sorted[j].position());
        float squared = apart.dot(apart);
        if (squared > 0 && squared < 1) {
          float distance = (float) Math.sqrt(squared);
          Float4 spring = apart.mul(Sphere.STIFFNESS * (1 - distance) / distance);
          Float4 friction = sorted[j].velocity().sub(self.velocity()).mul(Sphere.DAMPING);
          velocity = velocity.add(spring.add(friction));
        }
      }
    }
    Float4 free = self.position().add(velocity);
    Float4 inside = free.max(Float4.splat(0)).min(tank.corner());
    spheres[(int) keys[i]] =
        new Sphere(inside, Float4.select(inside.ne(free), velocity.mul(Sphere.BOUNCE), velocity));
  }

  private static int bucket(Int4 cell, int buckets) {
    return (cell.x() + 101 * cell.z() + 5003 * cell.y()) & (buckets - 1);
  }

  private static int bucketOf(long key) {
    return (int) (key >> 32);
  }
}
