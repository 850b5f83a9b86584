package dev.kiln.examples.hydro;

import dev.kiln.MathMode;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.paint.Canvas;
import dev.kiln.examples.paint.Palette;
import java.io.IOException;
import java.util.stream.IntStream;

/** Exact math must give Java's bits. Fast math must stay close, and both must conserve mass. */
@About(
    name = "hydro",
    summary = "A flux step for one grid size, in exact and fast math",
    unit = "cells across",
    small = 30,
    normal = 640,
    most = 32_000)
public final class Hydro implements Example {
  @Override
  public void run(Run run) throws IOException {
    int n = run.size();
    int steps = 4 * n;
    var flow = new Flow(n);
    run.say(n + " x " + n + " cells, " + steps + " steps");

    float[] exact =
        run.time(
            "Kiln, exact math, with copies",
            () -> Fluxes.advance(run, flow, steps, MathMode.EXACT));
    float[] fast =
        run.time(
            "Kiln, fast math, with copies", () -> Fluxes.advance(run, flow, steps, MathMode.FAST));
    float[] expected = run.time("Parallel Java", () -> PlainFluxes.advance(run, flow, steps));
    run.check().same("density in exact math", exact, expected);
    run.check().close("density in fast math", fast, expected, 1e-3);
    run.check()
        .atMost(
            "share of mass gained or lost", Math.abs(mass(fast) / mass(flow.density) - 1), 1e-5);

    run.save(
        "hydro.png",
        new Canvas(n, n, (x, y) -> Palette.EMBER.at(0.06 + 0.86 * (exact[y * n + x] - 1))).image());
  }

  private static double mass(float[] density) {
    return IntStream.range(0, density.length).mapToDouble(i -> density[i]).sum();
  }
}
