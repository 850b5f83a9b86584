package dev.kiln.tests.aparapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.aparapi.Kernel;
import dev.kiln.Buffer;
import dev.kiln.Device;
import dev.kiln.Range;
import org.junit.jupiter.api.Test;

/** The manual's table. It also shows that the other tests really reach both of Aparapi's modes. */
class DifferencesTest {
  static class Cases extends Kernel {
    @Buffer final float[] in = {-2.5f, Float.NaN, 1, 1 + 0x1p-12f, -1 - 0x1p-11f};
    @Buffer final float[] out = new float[4];
    int minusOne = -1;

    @Override
    @dev.kiln.Kernel
    public void run() {
      out[0] = round(in[0]);
      out[1] = max(in[1], in[2]);
      out[2] = fma(in[3], in[3], in[4]);
      out[3] = (float) mad24(minusOne, 1, 0);
    }
  }

  @Test
  void kilnSidesWithAparapisJavaMode() {
    Range one = Range.of(1);
    float[] java = {-2, Float.NaN, 0, 0xFFFFFF};
    assertThat(Runs.inJava(new Cases(), one, 1).out).isEqualTo(java);
    assertThat(Runs.inOpenCl(new Cases(), one, 1).out).containsExactly(-3, 1, 0x1p-24f, -1);
    for (Device device : Runs.DEVICES) {
      var kernel = new Cases();
      new DifferencesTest_CasesLauncher(device, kernel).run(one);
      assertThat(kernel.out).isEqualTo(java);
    }
  }
}
