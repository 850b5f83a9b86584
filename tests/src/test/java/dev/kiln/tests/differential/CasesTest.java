package dev.kiln.tests.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.kiln.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

class CasesTest {
  private final List<Runnable> cleanUp = new ArrayList<>();

  @AfterEach
  void deleteTheClasses() {
    cleanUp.forEach(Runnable::run);
  }

  @TestFactory
  Stream<DynamicNode> everyKernelDoesWhatJavaDoes() {
    List<CaseFile> files = CaseFile.bundled();
    assertThat(files).isNotEmpty();
    // Each file is compiled as its container starts, so that an error fails that one alone.
    return files.stream()
        .map(file -> dynamicContainer(file.name(), Stream.of(file).flatMap(this::tests)));
  }

  private Stream<DynamicNode> tests(CaseFile file) {
    List<Subject> kernels = file.compile(cleanUp::add);
    assertThat(kernels).isNotEmpty();
    return kernels.stream()
        .flatMap(
            kernel ->
                Stream.of("opencl", "jtp", "check").map(device -> test(file, kernel, device)));
  }

  private static DynamicNode test(CaseFile file, Subject kernel, String device) {
    String name = file.name() + "." + kernel.name() + " on " + device;
    return dynamicTest(
        name, () -> assertThat(CaseFile.check(kernel, Device.select(device))).as(name).isEmpty());
  }
}
