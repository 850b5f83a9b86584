package dev.kiln.examples.lessons;

import dev.kiln.Device;
import dev.kiln.OpenClException;
import dev.kiln.Program;
import dev.kiln.ProgramKernel;
import dev.kiln.Range;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** OpenCL C that is known only at run time. Its arguments are checked at each launch. */
@About(
    name = "build-program",
    summary = "Build options, the log, kernels by name and binaries",
    unit = "elements",
    small = 1001,
    normal = 1_000_000)
public final class BuildProgram implements Example {
  private static final String SOURCE =
      """
      kernel void scale(global const int *in, global int *out) {
        out[get_global_id(0)] = FACTOR * in[get_global_id(0)];
      }

      kernel void clear(global int *values, int value) {
        values[get_global_id(0)] = value;
      }
      """;

  @Override
  public void run(Run run) throws IOException {
    Device device = run.device();
    run.require(device.type() != Device.Type.JTP, "OpenCL C");

    try (Program unexpected = device.compile(SOURCE)) {
      run.say("It built with FACTOR undefined: " + unexpected.buildLog());
    } catch (OpenClException e) {
      run.say(
          "Without its option the build fails, as it should:\n"
              + String.valueOf(e.getMessage()).indent(2));
    }

    byte[] binary;
    try (Program program = device.compile(SOURCE, "-DFACTOR=3")) {
      String log = program.buildLog().isBlank() ? "(empty)" : program.buildLog().strip();
      run.say("With -DFACTOR=3 it builds. The log:\n" + log.indent(2) + "The kernels:");
      for (ProgramKernel kernel : program.kernels()) {
        List<String> parameters =
            kernel.parameters().stream().map(p -> p.type() + " " + p.name()).toList();
        run.say(
            "  " + kernel.name() + parameters + ", in groups of up to " + kernel.maxGroupSize());
      }
      binary = program.binary();
    }
    run.write("build-program.bin", file -> Files.write(file, binary));

    int n = run.size();
    int[] in = new SplittableRandom(1).ints(n).toArray();
    int[] out = new int[n];
    try (Program reloaded = device.loadProgram(binary)) {
      ProgramKernel scale = reloaded.kernel("scale");
      run.time("Kiln, from the binary, with copies", () -> scale.run(Range.of(n), in, out));
    }
    int[] expected =
        run.time("Parallel Java", () -> Arrays.stream(in).parallel().map(x -> 3 * x).toArray());
    run.check().same("scaled values", out, expected);
  }
}
