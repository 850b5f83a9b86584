package dev.kiln.runtime.opencl;

import dev.kiln.OpenClException;
import dev.kiln.ProgramKernel.Parameter;
import dev.kiln.ProgramKernel.Space;
import dev.kiln.runtime.backend.OpenClC.Formal;
import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jocl.Pointer;
import org.jocl.cl_program;

/**
 * Finds out what the types of a program's parameters are. A driver reports a typedef or a struct by
 * its name alone, so if there are any, a second build asks the compiler about them.
 */
final class TypeProbe {
  /** The bytes of each built-in scalar and vector. */
  private static final Map<String, Integer> SIZES = sizes();

  private static final List<String> NAMES = List.copyOf(SIZES.keySet());

  private record Found(String element, int bytes) {}

  private final Map<String, Found> found = new HashMap<>();

  TypeProbe(ClContext context, String source, String options, List<Parameter> parameters) {
    List<String> unknown =
        parameters.stream()
            .filter(parameter -> !isOpaque(parameter))
            .map(TypeProbe::base)
            .filter(type -> !SIZES.containsKey(type) && !type.equals("void"))
            .distinct()
            .toList();
    if (unknown.isEmpty()) {
      return;
    }
    try {
      int[] answers =
          ask(context, source + probe(unknown, context.device), options, unknown.size());
      for (int i = 0; i < unknown.size(); i++) {
        int name = answers[2 * i];
        found.put(unknown.get(i), new Found(name < 0 ? "" : NAMES.get(name), answers[2 * i + 1]));
      }
    } catch (OpenClException e) {
      if (!e.errorName().equals("CL_BUILD_PROGRAM_FAILURE")) {
        throw e;
      }
      // Such as for a struct that is never defined. Pointers to it still take any array.
      Settings.LOG.log(Level.WARNING, "Kiln cannot check arguments of the types " + unknown, e);
    }
  }

  Formal formal(Parameter parameter) {
    String type = base(parameter);
    if (SIZES.containsKey(type) || isOpaque(parameter)) {
      return new Formal(parameter, type, SIZES.getOrDefault(type, 0));
    }
    Found known = found.getOrDefault(type, new Found("", 0));
    return new Formal(parameter, known.element(), known.bytes());
  }

  private static String base(Parameter parameter) {
    return parameter.type().replace("*", "").replace("unsigned ", "u").strip();
  }

  private static boolean isOpaque(Parameter parameter) {
    return parameter.type().matches("image\\w+_t|sampler_t|queue_t")
        || (parameter.space() == Space.GLOBAL && parameter.type().endsWith("_t"));
  }

  private static String probe(List<String> types, ClDevice device) {
    var text = new StringBuilder("kernel void kiln_probe(global int *kiln_out) {\n");
    for (int i = 0; i < types.size(); i++) {
      text.append("kiln_out[").append(2 * i).append("] =");
      for (int n = 0; n < NAMES.size(); n++) {
        String name = NAMES.get(n);
        if (!name.matches("half\\d+")
            && (!name.startsWith("double") || device.capabilities.doubles())) {
          text.append(
              " __builtin_types_compatible_p(%s, %s) ? %s :\n".formatted(types.get(i), name, n));
        }
      }
      text.append(" -1;\nkiln_out[%s] = sizeof(%s);\n".formatted(2 * i + 1, types.get(i)));
    }
    return text.append("}\n").toString();
  }

  private static int[] ask(ClContext context, String source, String options, int types) {
    int[] answers = new int[2 * types];
    ClKernel kernel;
    cl_program program = context.programs.compiler.build("a probe of types", source, options);
    try {
      kernel = new ClKernel(context.device, program, "kiln_probe", 1);
    } finally {
      ClCompiler.release(program);
    }
    // Direct, because a driver may compile during the wait, which would hold up the collector.
    ByteBuffer host = ByteBuffer.allocateDirect(Integer.BYTES * answers.length);
    ClBuffer out = ClBuffer.holding(context.handle, answers);
    try {
      kernel.setBuffer(0, out);
      kernel.enqueue(context.serviceLane.queue, Grid.ofGroups(1, 1), null, null);
      context.serviceLane.readNow(out, 0, out.bytes, Pointer.to(host));
    } finally {
      out.release();
    }
    host.order(ByteOrder.nativeOrder()).asIntBuffer().get(answers);
    return answers;
  }

  private static Map<String, Integer> sizes() {
    Map<String, Integer> sizes = new LinkedHashMap<>();
    List<String> bySize =
        List.of("char uchar", "short ushort half", "int uint float", "long ulong double");
    for (int power = 0; power < bySize.size(); power++) {
      for (String scalar : bySize.get(power).split(" ", 0)) {
        sizes.put(scalar, 1 << power);
        for (int lanes : new int[] {2, 3, 4, 8, 16}) {
          sizes.put(scalar + lanes, (lanes == 3 ? 4 : lanes) << power);
        }
      }
    }
    return sizes;
  }
}
