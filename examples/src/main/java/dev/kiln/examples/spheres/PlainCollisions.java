package dev.kiln.examples.spheres;

import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import dev.kiln.math.Float4;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The same physics with no hashing and no sorting: a linked list for each cell of the whole tank.
 * It meets neighbours in the same order as the kernels, so the sums round alike.
 */
final class PlainCollisions {
  private final Tank tank;
  private final int columns;
  private final int rows;
  private final int[] head;
  private final int[] next;

  PlainCollisions(Tank tank, int spheres) {
    this.tank = tank;
    // There is an empty cell beyond each wall.
    columns = (int) tank.corner().x() + 3;
    rows = (int) tank.corner().y() + 3;
    head = new int[columns * rows * ((int) tank.corner().z() + 3)];
    next = new int[spheres];
  }

  List<Sphere[]> simulate(Run run, Sphere[] start, int frames, int stepsPerFrame) {
    var film = new ArrayList<Sphere[]>();
    float[] now = new float[6 * start.length];
    float[] after = new float[now.length];
    for (int i = 0; i < now.length; i++) {
      Sphere sphere = start[i / 6];
      now[i] = (i % 6 < 3 ? sphere.position() : sphere.velocity()).get(i % 3);
    }
    for (int step = 1; step <= frames * stepsPerFrame; step++) {
      float[] from = now;
      float[] to = after;
      link(from);
      Plain.parallelFor(start.length, i -> move(6 * i, from, to));
      now = to;
      after = from;
      if (step % stepsPerFrame == 0) {
        film.add(
            IntStream.range(0, start.length)
                .mapToObj(i -> new Sphere(vector(to, 6 * i), vector(to, 6 * i + 3)))
                .toArray(Sphere[]::new));
        run.progress(film.size(), frames);
      }
    }
    return film;
  }

  private void link(float[] state) {
    Arrays.fill(head, -1);
    for (int i = next.length - 1; i >= 0; i--) {
      int cell = cell(state, 6 * i);
      next[i] = head[cell];
      head[cell] = i;
    }
  }

  private void move(int a, float[] s, float[] to) {
    float vx = s[a + 3];
    float vy = s[a + 4] - tank.gravity();
    float vz = s[a + 5];
    int home = cell(s, a);
    for (int z = -1; z <= 1; z++) {
      for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
          for (int other = head[home + (z * rows + y) * columns + x];
              other >= 0;
              other = next[other]) {
            int b = 6 * other;
            float dx = s[a] - s[b];
            float dy = s[a + 1] - s[b + 1];
            float dz = s[a + 2] - s[b + 2];
            float r2 = dx * dx + dz * dz + dy * dy;
            if (r2 > 0 && r2 < 1) {
              float r = (float) Math.sqrt(r2);
              float push = Sphere.STIFFNESS * (1 - r) / r;
              vx += dx * push + (s[b + 3] - s[a + 3]) * Sphere.DAMPING;
              vy += dy * push + (s[b + 4] - s[a + 4]) * Sphere.DAMPING;
              vz += dz * push + (s[b + 5] - s[a + 5]) * Sphere.DAMPING;
            }
          }
        }
      }
    }
    drift(s[a], vx, tank.corner().x(), to, a);
    drift(s[a + 1], vy, tank.corner().y(), to, a + 1);
    drift(s[a + 2], vz, tank.corner().z(), to, a + 2);
  }

  private static void drift(float place, float speed, float wall, float[] to, int at) {
    float free = place + speed;
    to[at] = free < 0 ? 0 : Math.min(free, wall);
    to[at + 3] = free < 0 || free > wall ? speed * Sphere.BOUNCE : speed;
  }

  private int cell(float[] s, int at) {
    return (((int) s[at + 2] + 1) * rows + (int) s[at + 1] + 1) * columns + (int) s[at] + 1;
  }

  private static Float4 vector(float[] s, int at) {
    return new Float4(s[at], s[at + 1], s[at + 2], 0);
  }
}
