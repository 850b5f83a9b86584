package dev.kiln.examples.kmeans;

import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.examples.harness.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Gives each device an equal share of the points, and joins their sums after each round. */
final class Lloyd {
  private Lloyd() {}

  static Clusters cluster(Run run, Points points, float[] seeds, int mostRounds) {
    List<Device> devices = run.devices();
    List<Range> parts = Range.of(points.count).split(devices.size());
    var shares = new ArrayList<Share>();
    // A launch on JTP blocks its caller, so each device gets a thread.
    ExecutorService threads = Executors.newFixedThreadPool(devices.size());
    try {
      for (int i = 0; i < devices.size(); i++) {
        shares.add(
            new Share(devices.get(i), points, parts.get(i), seeds.length / points.dimensions));
      }
      float[] centres = seeds;
      int rounds = 0;
      for (boolean moved = true; moved && rounds < mostRounds; rounds++) {
        float[] old = centres;
        var started =
            shares.stream()
                .map(share -> CompletableFuture.supplyAsync(() -> share.round(old), threads))
                .toList();
        centres =
            means(started.stream().map(CompletableFuture::join).toList(), old, points.dimensions);
        moved = !Arrays.equals(centres, old);
        run.progress(rounds, mostRounds);
      }
      int[] labels = new int[points.count];
      for (int i = 0; i < shares.size(); i++) {
        System.arraycopy(
            shares.get(i).labels(), 0, labels, parts.get(i).offset(0), parts.get(i).size(0));
      }
      return new Clusters(centres, labels, rounds);
    } finally {
      threads.shutdown();
      shares.forEach(Share::close);
    }
  }

  /** A centre without points stays where it was. */
  private static float[] means(List<long[]> sums, float[] old, int dimensions) {
    float[] centres = new float[old.length];
    for (int i = 0; i < centres.length; i++) {
      int row = i / dimensions * (dimensions + 1);
      long total = 0;
      long count = 0;
      for (long[] share : sums) {
        total += share[row + i % dimensions];
        count += share[row + dimensions];
      }
      centres[i] = count == 0 ? old[i] : (float) ((double) total / Points.GRID / count);
    }
    return centres;
  }
}
