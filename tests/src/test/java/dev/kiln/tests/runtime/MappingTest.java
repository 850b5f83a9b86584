package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.DeviceArray.Flag;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Mapping;
import dev.kiln.Mapping.Access;
import dev.kiln.Range;
import dev.kiln.tests.soak.Census;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MappingTest {
  /** A node is three ints: its key, and the nodes to its left and right, or 0 for none. */
  @Kernel
  static void search(@Index int i, int[] tree, int[] keys) {
    int node = 1;
    while (node != 0 && tree[3 * node] != keys[i]) {
      node = tree[3 * node + (keys[i] < tree[3 * node] ? 1 : 2)];
    }
    keys[i] = node;
  }

  @OnEveryDevice
  void largeMappingsThatFollowOrOverlapHaveTheirOwnElements(Device device) {
    int n = 1 << 19;
    try (var a = device.allocate(int[].class, n);
        var b = device.allocate(int[].class, n - 7)) {
      for (int round = 0; round < 3; round++) {
        try (Mapping second = b.map(Mapping.Access.READ_WRITE);
            Mapping first = a.map(Mapping.Access.READ_WRITE)) {
          assertThat(second.bytes().capacity()).isEqualTo(4 * (n - 7));
          first.bytes().putInt(4, first.bytes().getInt(4) + 1);
          second.bytes().putInt(4, second.bytes().getInt(4) + 10);
        }
      }
      assertThat(a.slice(0, 3).download()).containsExactly(0, 3, 0);
      assertThat(b.slice(0, 3).download()).containsExactly(0, 30, 0);
    }
  }

  @OnEveryDevice
  void theHostGrowsATreeInSharedMemoryAndKernelsSearchIt(Device device) {
    int[] keys = new Random(1).ints().distinct().limit(1000).toArray();
    try (var tree = device.allocateShared(int[].class, 3 * 1001);
        var found = device.allocateShared(int[].class, 1000)) {
      for (int end : new int[] {500, 1000}) {
        try (Mapping nodes = tree.map(Access.READ_WRITE);
            Mapping wanted = found.map(Access.WRITE)) {
          for (int i = end - 500; i < end; i++) {
            insert(nodes.bytes().asIntBuffer(), i + 1, keys[i]);
          }
          wanted.bytes().asIntBuffer().put(keys);
        }
        new MappingTestLauncher(device).searchAsync(Range.of(1000), tree, found);
        try (Mapping result = found.map(Access.READ)) {
          assertThat(result.bytes().asIntBuffer())
              .isEqualTo(
                  IntBuffer.wrap(IntStream.range(0, 1000).map(i -> i < end ? i + 1 : 0).toArray()));
        }
      }
    }
  }

  @Test
  void mappingOrdinaryMemoryPinsNone() {
    try (var array = TestDevices.STAGED.upload(new int[] {4, 5});
        Census census = Census.open(() -> 0);
        Mapping mapping = array.map(Access.READ_WRITE)) {
      assertThat(mapping.bytes().getInt(Integer.BYTES)).isEqualTo(5);
      assertThat(census.bytes()).isZero();
    }
  }

  @OnEveryDevice
  void aSliceOfEitherKindOfMemoryIsMapped(Device device) {
    for (var array :
        List.of(device.allocate(int[].class, 40), device.allocateShared(int[].class, 40))) {
      try (array) {
        array.slice(0, 31).fill(4);
        try (Mapping mapping = array.slice(30, 3).map(Access.READ_WRITE)) {
          ByteBuffer bytes = mapping.bytes();
          assertThat(bytes.capacity()).isEqualTo(12);
          bytes.putInt(4, bytes.getInt() + 1);
        }
        array.slice(0, 0).map(Access.READ_WRITE).close();
        assertThat(array.slice(29, 5).download()).containsExactly(4, 4, 5, 0, 0);
      }
    }
  }

  @OnEveryDevice
  void workThatConflictsWithAMappingIsRefused(Device device) {
    var basic = new BasicLauncher(device);
    try (var array = device.upload(new int[] {1, 2, 3, 4})) {
      DeviceArray<int[]> head = array.slice(0, 2);
      DeviceArray<int[]> tail = array.slice(2, 2);
      try (Mapping reading = head.map(Access.READ)) {
        assertThat(reading.bytes().isReadOnly()).isTrue();
        assertThat(head.flags()).containsExactly(Flag.VIEW, Flag.MAPPED);
        basic.addAsync(Range.of(2), 10, head, tail);
        assertThatIllegalStateException()
            .isThrownBy(() -> basic.addAsync(Range.of(2), 1, tail, head))
            .withMessageContaining("mapped");
        assertThatIllegalStateException().isThrownBy(() -> array.map(Access.WRITE));
      }
      assertThat(array.flags()).isEmpty();
      assertThat(array.download()).containsExactly(1, 2, 11, 12);
    }
  }

  @OnEveryDevice
  void aFaultIsThrownByAMapUntilItIsDiscarded(Device device) {
    try (var bad = device.upload(new int[] {0, 7});
        var out = device.allocateShared(int[].class, 2)) {
      new BasicLauncher(device).gatherAsync(Range.of(2), bad, bad, out);
      assertThatThrownBy(() -> out.map(Access.READ))
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
      assertThatThrownBy(() -> out.map(Access.WRITE)).hasMessageContaining("Index 7");
      out.discard();
      try (Mapping mapping = out.map(Access.WRITE)) {
        mapping.bytes().putInt(5).putInt(6);
      }
      assertThat(out.download()).containsExactly(5, 6);
    }
  }

  @OnEveryDevice
  void aBufferOutlivesItsMappingAndItsArray(Device device) {
    DeviceArray<int[]> array = device.allocateShared(int[].class, 1 << 20);
    Mapping mapping = array.map(Access.READ_WRITE);
    IntBuffer stale = mapping.bytes().asIntBuffer();
    array.close();
    mapping.close();
    mapping.close();
    System.gc();
    try (var next = device.allocateShared(int[].class, 1 << 20)) {
      stale.put(new int[1 << 19]).put(1);
      assertThat(next.slice(1 << 19, 1).download()).containsExactly(0);
    }
    assertThat(array.flags()).containsExactly(Flag.SHARED, Flag.CLOSED);
    assertThatIllegalStateException().isThrownBy(mapping::bytes);
  }

  @OnEveryDevice
  void onlyWhatOneBufferCanHoldIsShared(Device device) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.allocateShared(DayOfWeek[].class, 1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.allocateShared(long[].class, 1 << 28))
        .withMessageContaining("2 GiB");
  }

  private static void insert(IntBuffer tree, int node, int key) {
    tree.put(3 * node, key);
    for (int at = 1; at != node; ) {
      int link = 3 * at + (key < tree.get(3 * at) ? 1 : 2);
      if (tree.get(link) == 0) {
        tree.put(link, node);
      }
      at = tree.get(link);
    }
  }
}
