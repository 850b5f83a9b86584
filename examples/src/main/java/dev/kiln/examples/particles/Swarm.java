package dev.kiln.examples.particles;

import static dev.kiln.Buffer.Kind.CONSTANT;
import static dev.kiln.Buffer.Kind.DEVICE_ONLY;

import dev.kiln.Atomics;
import dev.kiln.Buffer;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.WorkItem;
import dev.kiln.examples.harness.Run;
import java.util.ArrayList;
import java.util.List;

/**
 * Particles on a square whose edges wrap round. Each step sorts them into bins as wide as the force
 * reaches, so a particle need only look in nine bins. The bins never leave the device.
 */
final class Swarm {
  private static final int GROUP = 256;

  private final int side;
  @Buffer private final Particle[] particles;

  @Buffer(CONSTANT)
  private final float[] attraction;

  @Buffer(DEVICE_ONLY)
  private final int[] binCount;

  @Buffer(DEVICE_ONLY)
  private final int[] binStart;

  @Buffer(DEVICE_ONLY)
  private final int[] placeInBin;

  @Buffer(DEVICE_ONLY)
  private final Particle[] binned;

  Swarm(Particle[] start, int side, float[] attraction) {
    this.side = side;
    this.attraction = attraction;
    particles = start.clone();
    binned = start.clone();
    binCount = new int[side * side];
    binStart = new int[side * side + 1];
    placeInBin = new int[start.length];
  }

  /** Returns the particles as they are after each frame. */
  List<Particle[]> simulate(Run run, int frames, int stepsPerFrame) {
    var launcher = new SwarmLauncher(run.device(), this);
    Range all = Range.of(particles.length);
    var film = new ArrayList<Particle[]>();
    try (Kept kept = launcher.resident();
        Recording step =
            run.device()
                .queue()
                .record(
                    () -> {
                      launcher.countAsync(all);
                      launcher.layOutBinsAsync(Range.of(GROUP));
                      launcher.fillBinsAsync(all);
                      launcher.advanceAsync(all);
                    })) {
      for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < stepsPerFrame; i++) {
          step.runAsync();
        }
        kept.pull(particles);
        film.add(particles.clone());
        run.progress(frame + 1, frames);
      }
    }
    return film;
  }

  @Kernel
  void count(@Index int i) {
    placeInBin[i] = Atomics.add(binCount, binOf(particles[i]), 1);
  }

  /** One group turns the counts into starts, and clears them for the next step. */
  @Kernel(group = GROUP)
  void layOutBins(WorkItem item) {
    int total = 0;
    for (int first = 0; first < binStart.length; first += GROUP) {
      int bin = first + item.localId(0);
      int count = bin < binCount.length ? binCount[bin] : 0;
      int start = total + item.exclusiveSum(count);
      total += item.sum(count);
      if (bin < binStart.length) {
        binStart[bin] = start;
      }
      if (bin < binCount.length) {
        binCount[bin] = 0;
      }
    }
  }

  @Kernel
  void fillBins(@Index int i) {
    binned[binStart[binOf(particles[i])] + placeInBin[i]] = particles[i];
  }

  /** Atomics fill a bin in any order, but a sum of whole numbers is the same in every order. */
  @Kernel
  void advance(@Index int i) {
    // In the order of the bins, neighbouring items loop over the same particles.
    Particle p = binned[i];
    int forceX = 0;
    int forceY = 0;
    for (int row = p.row() - 1; row <= p.row() + 1; row++) {
      for (int col = p.column() - 1; col <= p.column() + 1; col++) {
        int bin = (row + side) % side * side + (col + side) % side;
        for (int j = binStart[bin], end = binStart[bin + 1]; j < end; j++) {
          Particle other = binned[j];
          float dx = other.x() - p.x() + beyondEdge(col);
          float dy = other.y() - p.y() + beyondEdge(row);
          float squared = dx * dx + dy * dy;
          if (squared > 0 && squared < 1) {
            float distance = (float) Math.sqrt(squared);
            float pull = force(distance, p.kind(), other.kind()) * Particle.PARTS / distance;
            forceX += (int) (pull * dx);
            forceY += (int) (pull * dy);
          }
        }
      }
    }
    float vx = p.vx() * Particle.DRAG + forceX * Particle.KICK;
    float vy = p.vy() * Particle.DRAG + forceY * Particle.KICK;
    particles[p.id()] =
        new Particle((p.x() + vx + side) % side, (p.y() + vy + side) % side, vx, vy, p.id());
  }

  private float force(float distance, int kind, int otherKind) {
    if (distance < Particle.CORE) {
      return 8 * (distance - Particle.CORE);
    }
    return attraction[kind * Particle.KINDS + otherKind]
        * Math.min(distance - Particle.CORE, 1 - distance);
  }

  private int beyondEdge(int bin) {
    return bin < 0 ? -side : bin >= side ? side : 0;
  }

  private int binOf(Particle p) {
    return p.row() * side + p.column();
  }
}
