package dev.kiln.benchmarks.aparapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import org.junit.jupiter.api.Test;

class AparapiKernelTest {
  static final class Untranslatable extends AparapiKernel {
    final int[] out = new int[256];

    @Override
    public void run() {
      out[getGlobalId()] = String.valueOf(getGlobalId()).length();
    }
  }

  @Test
  void aKernelThatAparapiCannotTranslateFailsAndDoesNotRunInJava() {
    Untranslatable kernel = new Untranslatable();
    Runnable launch = kernel.on(Device.select("opencl").name(), new int[] {256});
    assertThatThrownBy(launch::run).hasMessageStartingWith("Aparapi cannot run this kernel");
    assertThat(kernel.out).containsOnly(0);
  }
}
