package dev.kiln.examples.lessons;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Mapping;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The host builds a binary search tree in shared virtual memory, and a kernel walks that same
 * memory. A node is three ints: its key, and where its smaller and larger children begin.
 */
@About(
    name = "tree-search",
    summary = "A search tree in shared virtual memory",
    unit = "keys",
    small = 500,
    normal = 500_000,
    most = 1 << 26)
public final class TreeSearch implements Example {
  private static final int NODE = 3;

  /** The root is at 0 and is nobody's child, so 0 can mean that there is none. */
  private static final int NONE = 0;

  @Kernel
  static void search(@Index int i, int[] tree, int[] sought, boolean[] found) {
    int node = 0;
    while (tree[node] != sought[i]) {
      node = tree[node + (sought[i] < tree[node] ? 1 : 2)];
      if (node == NONE) {
        found[i] = false;
        return;
      }
    }
    found[i] = true;
  }

  @Override
  public void run(Run run) {
    Device device = run.device();
    run.require(device.supportsSharedMemory(), "shared virtual memory");
    int n = run.size();
    var random = new SplittableRandom(1);
    int[] keys = random.ints(n, 0, 2 * n).toArray();
    int[] sought = random.ints(4L * n, 0, 2 * n).toArray();
    boolean[] found = new boolean[sought.length];

    var launcher = new TreeSearchLauncher(device);
    try (DeviceArray<int[]> tree = device.allocateShared(int[].class, NODE * n);
        DeviceArray<boolean[]> answers = device.allocate(boolean[].class, sought.length)) {
      try (Mapping host = tree.map(Mapping.Access.READ_WRITE)) {
        IntBuffer nodes = host.bytes().asIntBuffer();
        for (int i = 0; i < n; i++) {
          insert(nodes, NODE * i, keys[i]);
        }
      }
      run.time(
          "Kiln, copying questions and answers",
          () -> {
            try (DeviceArray<int[]> questions = device.upload(sought)) {
              launcher.searchAsync(Range.of(sought.length), tree, questions, answers);
              answers.download(found);
            }
          });
    }

    Arrays.sort(keys);
    boolean[] expected = new boolean[sought.length];
    run.time(
        "Parallel Java, in a sorted array",
        () ->
            Plain.parallelFor(
                sought.length, i -> expected[i] = Arrays.binarySearch(keys, sought[i]) >= 0));
    run.check().same("answers", found, expected);
  }

  private static void insert(IntBuffer nodes, int fresh, int key) {
    nodes.put(fresh, key);
    int node = 0;
    while (nodes.get(node) != key) {
      int link = node + (key < nodes.get(node) ? 1 : 2);
      if (nodes.get(link) == NONE) {
        nodes.put(link, fresh);
      }
      node = nodes.get(link);
    }
  }
}
