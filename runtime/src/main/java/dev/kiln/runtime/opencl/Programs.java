package dev.kiln.runtime.opencl;

import dev.kiln.compiler.adapt.Feature;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.KernelBuild;
import dev.kiln.runtime.backend.Recent;
import dev.kiln.runtime.layout.Scalars;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jocl.cl_context;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;

/** The built variants of one device. Each is built when it is first launched. */
final class Programs {
  private static final int MOST_SPECIALISATIONS = 256;
  private static final int MOST_REGISTERS = 255;
  private static final int UNIT_REGISTERS = 65_536;

  /** The entry of a variant, and the second stage if it reduces. */
  record Program(ClKernel main, @Nullable ClKernel second) {}

  final ClCompiler compiler;

  private final ClDevice device;

  /**
   * Weak, so that a program goes with its class. The inner keys are specialised values and a group.
   */
  private final Map<Variant, Recent<List<Long>, Program>> built = new WeakHashMap<>();

  private @Nullable CopyKernels copyKernels;

  Programs(cl_context context, ClDevice device) {
    this.device = device;
    compiler = new ClCompiler(context, device);
  }

  synchronized CopyKernels copyKernels() {
    if (copyKernels == null) {
      copyKernels = new CopyKernels(device, compiler);
    }
    return copyKernels;
  }

  Program get(KernelBuild launch) {
    return get(launch, List.of(), 0);
  }

  /**
   * For a launch in which each group has a compute unit to itself. NVIDIA would save registers for
   * groups that never come, where it could spend them on having many loads in flight.
   */
  Program alone(KernelBuild launch) {
    int items = launch.kernel().group().stream().reduce(1, (a, b) -> a * b);
    return get(
        launch,
        List.of(),
        Math.min(MOST_REGISTERS, UNIT_REGISTERS / Integer.highestOneBit(2 * items - 1)));
  }

  /** With a group of three sizes, the driver is told to make the kernel fit that one. */
  Program get(KernelBuild launch, List<Integer> group) {
    return get(launch, group, 0);
  }

  private Program get(KernelBuild launch, List<Integer> group, int registers) {
    Recent<List<Long>, Program> byValues;
    synchronized (built) {
      byValues = built.computeIfAbsent(launch.variant(), v -> new Recent<>(MOST_SPECIALISATIONS));
    }
    List<Long> values = specialValues(launch);
    group.forEach(size -> values.add((long) size));
    values.add((long) registers);
    return byValues.get(values, () -> build(launch, group, registers));
  }

  private static List<Long> specialValues(KernelBuild launch) {
    List<Long> values = new ArrayList<>(0);
    List<Input> inputs = launch.kernel().inputs();
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i).use() == Input.Use.SPECIAL) {
        values.add(Scalars.bits(launch.value(i)));
      }
    }
    return values;
  }

  private Program build(KernelBuild launch, List<Integer> group, int registers) {
    Variant variant = launch.variant();
    cl_program program =
        compiler.build(
            variant.entry(),
            (registers > 0 ? Prelude.ANY_GROUP : "") + Prelude.of(device, group) + launch.program(),
            options(launch) + (registers > 0 ? " -cl-nv-maxrregcount=" + registers : ""));
    int parameters = variant.arguments().size() + (variant.packed().isEmpty() ? 0 : 1);
    try {
      return new Program(
          new ClKernel(device, program, variant.entry(), parameters),
          variant.finish().isEmpty() ? null : new ClKernel(device, program, variant.finish(), 5));
    } finally {
      ClCompiler.release(program); // Its kernels keep it alive.
    }
  }

  private String options(KernelBuild launch) {
    KernelSpec kernel = launch.kernel();
    var options =
        new StringBuilder(
            kernel.needs().contains(Feature.SHUFFLES)
                ? Shuffles.options(device, kernel)
                : "-cl-std=CL1.2");
    options.append(device.ptx > 0 ? " -DKILN_PTX=" + device.ptx : "");
    if (kernel.needs().contains(Feature.DIVISION) && !device.lacks.contains(Feature.DIVISION)) {
      options.append(" -cl-fp32-correctly-rounded-divide-sqrt");
    }
    // This makes a pretended lack real. It would flush a device's own doubles too.
    if (device.lacks.contains(Feature.SUBNORMALS)
        && (device.lacks.contains(Feature.DOUBLES) || !kernel.needs().contains(Feature.DOUBLES))) {
      options.append(" -cl-denorms-are-zero");
    }
    for (int i = 0; i < kernel.inputs().size(); i++) {
      if (kernel.inputs().get(i).use() == Input.Use.SPECIAL) {
        options.append(" -DKILN_SPECIAL_").append(i).append('=').append(literal(launch.value(i)));
      }
    }
    return options.toString();
  }

  static String literal(Object value) {
    long bits = Scalars.bits(value);
    boolean wide = Scalars.size(value.getClass()) == Long.BYTES;
    String suffix = wide ? "L" : "";
    // C has no negative literals, and the least value has no positive twin.
    return bits == (wide ? Long.MIN_VALUE : Integer.MIN_VALUE)
        ? "(" + (bits + 1) + suffix + "-1" + suffix + ")"
        : bits + suffix;
  }
}
