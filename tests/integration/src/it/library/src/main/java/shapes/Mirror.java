package shapes;

import dev.kiln.*;

public final class Mirror {
  private Mirror() {}

  @Kernel(group = 4)
  static void reverse(WorkItem item, @Local(4) int[] shared, int[] values) {
    int i = item.localId(0);
    shared[i] = values[i];
    item.barrier();
    values[i] = shared[3 - i];
  }
}
