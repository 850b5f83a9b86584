package dev.kiln.runtime.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GroupStackTest {
  private static final String POCL = "Portable Computing Language";

  @Test
  void aThreadGetsTheSoftLimit() {
    assertThat(GroupStack.ofNewThread(limits("8388608"))).isEqualTo(8 << 20);
    assertThat(GroupStack.ofNewThread(limits("unlimited"))).isEqualTo(2 << 20);
    assertThat(GroupStack.ofNewThread("")).isEqualTo(512 << 10);
  }

  @Test
  void onlyTheCpuDevicesOfPoclAreBounded() {
    assertThat(GroupStack.room(POCL, "basic-haswell", true)).isEqualTo(384 << 10);
    assertThat(GroupStack.room(POCL, "NVIDIA H200", false)).isEqualTo(Long.MAX_VALUE);
    assertThat(GroupStack.room("Oclgrind", "Oclgrind Simulator", true)).isEqualTo(Long.MAX_VALUE);
  }

  private static String limits(String soft) {
    return """
        Max data size             unlimited            unlimited            bytes
        Max stack size            %-20s unlimited            bytes
        """
        .formatted(soft);
  }
}
