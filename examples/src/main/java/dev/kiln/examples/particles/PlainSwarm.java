package dev.kiln.examples.particles;

import dev.kiln.examples.harness.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The same physics in plain Java, with an array of particles for each cell of the square. */
final class PlainSwarm {
  private PlainSwarm() {}

  static List<Particle[]> simulate(
      Run run, Particle[] start, int side, float[] attraction, int frames, int stepsPerFrame) {
    var film = new ArrayList<Particle[]>();
    Particle[] now = start;
    for (int step = 1; step <= frames * stepsPerFrame; step++) {
      Particle[] before = now;
      Particle[][] cells = cells(before, side);
      now = new Particle[start.length];
      Arrays.parallelSetAll(now, i -> moved(before[i], cells, side, attraction));
      if (step % stepsPerFrame == 0) {
        film.add(now);
        run.progress(film.size(), frames);
      }
    }
    return film;
  }

  private static Particle[][] cells(Particle[] particles, int side) {
    int[] counts = new int[side * side];
    for (Particle p : particles) {
      counts[p.column() * side + p.row()]++;
    }
    Particle[][] cells = new Particle[counts.length][];
    Arrays.setAll(cells, cell -> new Particle[counts[cell]]);
    for (Particle p : particles) {
      int cell = p.column() * side + p.row();
      cells[cell][--counts[cell]] = p;
    }
    return cells;
  }

  private static Particle moved(Particle p, Particle[][] cells, int side, float[] attraction) {
    int fx = 0;
    int fy = 0;
    for (int near = 0; near < 9; near++) {
      int x = p.column() + near / 3 - 1;
      int y = p.row() + near % 3 - 1;
      float shiftX = Math.floorDiv(x, side) * side;
      float shiftY = Math.floorDiv(y, side) * side;
      for (Particle q : cells[Math.floorMod(x, side) * side + Math.floorMod(y, side)]) {
        float dx = q.x() - p.x() + shiftX;
        float dy = q.y() - p.y() + shiftY;
        float r2 = dx * dx + dy * dy;
        if (r2 >= 1 || r2 == 0) {
          continue;
        }
        float r = (float) Math.sqrt(r2);
        float gap = r - Particle.CORE;
        float force =
            gap < 0
                ? 8 * gap
                : attraction[p.kind() * Particle.KINDS + q.kind()] * Math.min(gap, 1 - r);
        float scale = force * Particle.PARTS / r;
        fx += (int) (scale * dx);
        fy += (int) (scale * dy);
      }
    }
    float vx = Particle.DRAG * p.vx() + Particle.KICK * fx;
    float vy = Particle.DRAG * p.vy() + Particle.KICK * fy;
    return new Particle((p.x() + vx + side) % side, (p.y() + vy + side) % side, vx, vy, p.id());
  }
}
