package dev.kiln.kernels.topk;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.kernels.base.Ranks;
import dev.kiln.kernels.base.Sizes;

// Twins: double int long
/**
 * Selection on a CPU. An item passes a chunk through a heap with the worst element on top, which
 * most elements fail to beat. The heap lies where the run goes, and is sorted in place.
 */
final class FloatHeaps {
  /** Where a heap is, and the row that its indexes refer to. */
  private record Heap(int at, int start, int columns, int flip) {}

  private FloatHeaps() {}

  @Kernel
  static void select(
      @Index int task,
      int columns,
      int k,
      int flip,
      int chunk,
      int chunks,
      int kept,
      float[] x,
      int[] runs) {
    int row = task / chunks;
    int from = task % chunks * chunk;
    int to = Sizes.end(from, chunk, columns);
    int size = Math.max(1, Math.min(k, to - from));
    var heap =
        new Heap(row * kept + task % chunks * Math.min(k, chunk), row * columns, columns, flip);
    for (int place = size - 1; place >= 0; place--) {
      sink(heap, x, runs, size, place, from + place);
    }
    var worst = Ranks.of(x[heap.start + runs[heap.at]]) ^ flip;
    for (int column = from + size; column < to; column++) {
      if ((Ranks.of(x[heap.start + column]) ^ flip) > worst) {
        sink(heap, x, runs, size, 0, column);
        worst = Ranks.of(x[heap.start + runs[heap.at]]) ^ flip;
      }
    }
    for (int last = size - 1; last > 0; last--) {
      int moved = runs[heap.at + last];
      runs[heap.at + last] = runs[heap.at];
      sink(heap, x, runs, last, 0, moved);
    }
  }

  /** Puts an index at a free place of the heap, or below it. */
  private static void sink(Heap heap, float[] x, int[] runs, int size, int free, int index) {
    int place = free;
    while (place < size / 2) {
      int child = 2 * place + 1;
      if (child + 1 < size && before(heap, x, runs[heap.at + child], runs[heap.at + child + 1])) {
        child++;
      }
      if (!before(heap, x, index, runs[heap.at + child])) {
        break;
      }
      runs[heap.at + place] = runs[heap.at + child];
      place = child;
    }
    runs[heap.at + place] = index;
  }

  private static boolean before(Heap heap, float[] x, int a, int b) {
    return FloatOrder.before(
        FloatOrder.key(x, heap.start, heap.columns, heap.flip, a),
        a,
        FloatOrder.key(x, heap.start, heap.columns, heap.flip, b),
        b);
  }
}
