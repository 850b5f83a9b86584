package dev.kiln.runtime.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StrengthTest {
  @Test
  void cardsComeBeforeIntegratedGpusAndTranslationsLast() {
    var large = new Strength("NVIDIA CUDA", "NVIDIA Corporation", false, 46, 1920);
    var arc = new Strength("Intel(R) OpenCL Graphics", "Intel(R) Corporation", false, 128, 2000);
    var small = new Strength("NVIDIA CUDA", "NVIDIA Corporation", false, 3, 1500);
    var iris = new Strength("Intel(R) OpenCL Graphics", "Intel(R) Corporation", true, 96, 1300);
    var duplicate = new Strength("OpenCLOn12", "Microsoft", false, 1, 12);

    assertThat(Stream.of(duplicate, iris, small, arc, large).sorted(Strength.STRONGEST_FIRST))
        .containsExactly(large, arc, small, iris, duplicate);
  }
}
