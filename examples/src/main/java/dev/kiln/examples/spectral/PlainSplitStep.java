package dev.kiln.examples.spectral;

import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jtransforms.dht.DoubleDHT_2D;

/** The same method with a field for each chemical, and JTransforms' real Hartley transform. */
final class PlainSplitStep {
  private PlainSplitStep() {}

  static List<double[]> simulate(Run run, double[] start, int n, int frames, int stepsPerFrame) {
    double[] u = IntStream.range(0, n * n).mapToDouble(i -> start[2 * i]).toArray();
    double[] v = IntStream.range(0, n * n).mapToDouble(i -> start[2 * i + 1]).toArray();
    List<Runnable> diffusions =
        List.of(diffusion(u, n, Chemistry.DIFFUSION_U), diffusion(v, n, Chemistry.DIFFUSION_V));
    double[] kill = IntStream.range(0, n).mapToDouble(x -> Chemistry.kill(x, n)).toArray();
    var film = new ArrayList<double[]>();
    for (int step = 1; step <= frames * stepsPerFrame; step++) {
      Plain.parallelFor(n, y -> react(u, v, y * n, Chemistry.feed(y, n), kill));
      diffusions.parallelStream().forEach(Runnable::run);
      if (step % stepsPerFrame == 0) {
        film.add(
            IntStream.range(0, start.length)
                .mapToDouble(i -> (i % 2 == 0 ? u : v)[i / 2])
                .toArray());
        run.progress(film.size(), frames);
      }
    }
    return film;
  }

  private static void react(double[] u, double[] v, int row, double feed, double[] kill) {
    for (int time = 0; time < Chemistry.STEP; time++) {
      for (int x = 0, i = row; x < kill.length; x++, i++) {
        double rate = u[i] * v[i] * v[i];
        u[i] = u[i] - rate + feed * (1 - u[i]);
        v[i] = v[i] + rate - (feed + kill[x]) * v[i];
      }
    }
  }

  private static Runnable diffusion(double[] field, int n, double coefficient) {
    if (n == 1) {
      return () -> {};
    }
    var hartley = new DoubleDHT_2D(n, n);
    double[] kept = new double[n];
    Arrays.setAll(
        kept,
        i ->
            Math.exp(
                -coefficient
                    * Chemistry.STEP
                    * Math.pow(2 * Math.PI * (2 * i > n ? i - n : i) / n, 2)));
    return () -> {
      hartley.forward(field);
      for (int y = 0; y < n; y++) {
        for (int x = 0; x < n; x++) {
          field[y * n + x] *= kept[y] * kept[x];
        }
      }
      hartley.inverse(field, true);
    };
  }
}
