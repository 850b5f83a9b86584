package dev.kiln.examples.particles;

import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import dev.kiln.examples.paint.Canvas;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The motion is chaotic: one wrong bit would grow until the pictures differed. Kiln computes what
 * Java computes, so the check can still ask for identical particles at the end.
 */
@About(
    name = "particles",
    summary = "Short-range forces, four kernels to a step",
    unit = "particles",
    small = 200,
    normal = 8000,
    most = 1 << 24)
public final class Particles implements Example {
  private static final int PER_BIN = 14;
  private static final int PIXELS = 600;
  private static final int[] COLOURS = {0xFF5A5F, 0xFFC145, 0x5BE7A9, 0x4CB5F5, 0xC58BFF};

  @Override
  public void run(Run run) throws IOException {
    int side = Math.max(3, (int) Math.sqrt((double) run.size() / PER_BIN));
    int frames = Math.min(40, 2 * side);
    int steps = 10;
    var random = new SplittableRandom(1);
    Particle[] start = new Particle[run.size()];
    Arrays.setAll(
        start, i -> new Particle(random.nextFloat(side), random.nextFloat(side), 0, 0, i));
    float[] attraction = attraction();
    run.say(start.length + " particles, " + frames * steps + " steps");

    List<Particle[]> film =
        run.time(
            "Kiln, with copies",
            () -> new Swarm(start, side, attraction).simulate(run, frames, steps));
    List<Particle[]> expected =
        run.time(
            "Parallel Java",
            () -> PlainSwarm.simulate(run, start, side, attraction, frames, steps));
    run.check().same("particles of every frame", film, expected);

    List<BufferedImage> pictures = film.parallelStream().map(frame -> draw(frame, side)).toList();
    run.save("particles.gif", pictures);
    run.save("particles.png", pictures.get(frames - 1));
  }

  /** Each kind likes its own, and the next more than it is liked back. It shuns the rest. */
  private static float[] attraction() {
    float[] byDistance = {1.0f, 0.55f, -0.7f, -0.7f, 0.15f};
    float[] table = new float[Particle.KINDS * Particle.KINDS];
    for (int i = 0; i < table.length; i++) {
      table[i] = byDistance[Math.floorMod(i % Particle.KINDS - i / Particle.KINDS, Particle.KINDS)];
    }
    return table;
  }

  private static BufferedImage draw(Particle[] particles, int side) {
    var canvas = new Canvas(PIXELS, PIXELS, (x, y) -> 0x0A0C1C);
    double scale = (double) PIXELS / side;
    for (Particle p : particles) {
      canvas.dot(p.x() * scale, p.y() * scale, 0.085 * scale, COLOURS[p.kind()], 0.85);
    }
    return canvas.image();
  }
}
