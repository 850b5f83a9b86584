package dev.kiln.runtime.opencl;

import dev.kiln.ProgramKernel;
import dev.kiln.ProgramKernel.Space;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.backend.OpenClC.Entry;
import dev.kiln.runtime.backend.OpenClC.Limits;
import dev.kiln.runtime.backend.OpenClC.Signature;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jocl.CL;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** A program that the user had built at run time. */
final class ClProgram implements OpenClC.Built {
  /** One of its kernels. */
  record Kernel(ClKernel kernel, Signature signature, Limits limits) implements Entry {}

  private final ClCompiler compiler;
  private final cl_program program;
  private final String log;
  private final List<Entry> entries = new ArrayList<>();

  private ClProgram(ClContext context, cl_program program, List<Signature> signatures) {
    compiler = context.programs.compiler;
    this.program = program;
    log = compiler.log(program);
    for (Signature signature : signatures) {
      var kernel =
          new ClKernel(context.device, program, signature.name(), signature.formals().size());
      entries.add(new Kernel(kernel, signature, kernel.limits(context.device)));
    }
  }

  /** It leaves Kiln's cache out, because only a build from source has a log and parameters. */
  static ClProgram compile(ClContext context, String source, String options) {
    cl_program program =
        context.programs.compiler.compile("the program", source, options + " -cl-kernel-arg-info");
    try {
      Map<String, List<ProgramKernel.Parameter>> kernels = new LinkedHashMap<>();
      String names =
          Cl.text(
              "clGetProgramInfo",
              (s, v, out) -> CL.clGetProgramInfo(program, CL.CL_PROGRAM_KERNEL_NAMES, s, v, out));
      for (String name : names.isEmpty() ? List.<String>of() : List.of(names.split(";", 0))) {
        kernels.put(name, parameters(program, name));
      }
      var types =
          new TypeProbe(
              context, source, options, kernels.values().stream().flatMap(List::stream).toList());
      List<Signature> signatures = new ArrayList<>();
      kernels.forEach(
          (name, parameters) ->
              signatures.add(new Signature(name, parameters.stream().map(types::formal).toList())));
      return new ClProgram(context, program, signatures);
    } catch (RuntimeException e) {
      ClCompiler.release(program);
      throw e;
    }
  }

  static ClProgram load(
      ClContext context, byte[] binary, String options, List<Signature> signatures) {
    cl_program program = context.programs.compiler.load("the binary", binary, options);
    try {
      return new ClProgram(context, program, signatures);
    } catch (RuntimeException e) {
      ClCompiler.release(program);
      throw e;
    }
  }

  @Override
  public String log() {
    return log;
  }

  @Override
  public List<Entry> entries() {
    return List.copyOf(entries);
  }

  @Override
  public byte[] binary() {
    return compiler.guarded(() -> ClCompiler.binaryOf(program));
  }

  @Override
  public void release() {
    ClCompiler.release(program);
  }

  private static List<ProgramKernel.Parameter> parameters(cl_program program, String name) {
    cl_kernel kernel =
        Cl.create("clCreateKernel of " + name, error -> CL.clCreateKernel(program, name, error));
    try {
      long count =
          Cl.number(
              "clGetKernelInfo",
              (s, v, out) -> CL.clGetKernelInfo(kernel, CL.CL_KERNEL_NUM_ARGS, s, v, out));
      List<ProgramKernel.Parameter> parameters = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        parameters.add(parameter(kernel, i));
      }
      return parameters;
    } finally {
      Cl.release(kernel, CL::clReleaseKernel);
    }
  }

  private static ProgramKernel.Parameter parameter(cl_kernel kernel, int index) {
    String call = "clGetKernelArgInfo";
    String type = Cl.text(call, query(kernel, index, CL.CL_KERNEL_ARG_TYPE_NAME));
    long access = Cl.number(call, query(kernel, index, CL.CL_KERNEL_ARG_ACCESS_QUALIFIER));
    long qualifiers = Cl.number(call, query(kernel, index, CL.CL_KERNEL_ARG_TYPE_QUALIFIER));
    Space space =
        switch ((int) Cl.number(call, query(kernel, index, CL.CL_KERNEL_ARG_ADDRESS_QUALIFIER))) {
          case CL.CL_KERNEL_ARG_ADDRESS_GLOBAL -> Space.GLOBAL;
          case CL.CL_KERNEL_ARG_ADDRESS_CONSTANT -> Space.CONSTANT;
          case CL.CL_KERNEL_ARG_ADDRESS_LOCAL -> Space.LOCAL;
          default -> Space.PRIVATE;
        };
    boolean written =
        access == CL.CL_KERNEL_ARG_ACCESS_NONE
            ? space == Space.GLOBAL && (qualifiers & CL.CL_KERNEL_ARG_TYPE_CONST) == 0
            : access != CL.CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return new OpenClC.Parameter(
        Cl.text(call, query(kernel, index, CL.CL_KERNEL_ARG_NAME)),
        type.replaceAll("\\s+\\*", "*"),
        access == CL.CL_KERNEL_ARG_ACCESS_NONE ? space : Space.GLOBAL,
        written);
  }

  private static Cl.Query query(cl_kernel kernel, int index, int name) {
    return (size, value, out) -> CL.clGetKernelArgInfo(kernel, index, name, size, value, out);
  }
}
