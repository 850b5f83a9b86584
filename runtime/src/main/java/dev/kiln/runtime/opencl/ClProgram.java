package dev.kiln.runtime.opencl;

import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import dev.kiln.ProgramKernel;
import dev.kiln.ProgramKernel.Space;
import dev.kiln.compiler.source.SourceText;
import dev.kiln.compiler.source.SourceTree;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.backend.OpenClC.Entry;
import dev.kiln.runtime.backend.OpenClC.Limits;
import dev.kiln.runtime.backend.OpenClC.Signature;
import dev.kiln.runtime.backend.SavedProgram;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** A program of hand-written OpenCL C, with what the driver says of its kernels. */
final class ClProgram implements OpenClC.Built {
  /** One of its kernels. */
  record Kernel(ClKernel kernel, Signature signature, Limits limits) implements Entry {}

  private static final String ARGUMENT_INFO = " -cl-kernel-arg-info";
  private static final String UNOPTIMISED = "-cl-opt-disable";

  /** The mangled names of the barriers, which bitcode holds as plain text. */
  private static final Pattern BARRIER = Pattern.compile("_Z\\d+(?:_cl_)?(?:work_group_)?barrier");

  /** PoCL aborts if it cannot name a file after a kernel, and NVIDIA's driver overruns a buffer. */
  private static final Pattern TOO_LONG = Pattern.compile("\\b\\w{201,}+");

  private final ClCompiler compiler;
  private final cl_program program;
  private final String options;
  private final String log;
  private final List<Entry> entries = new ArrayList<>();

  private ClProgram(
      ClContext context,
      cl_program program,
      String options,
      List<Signature> signatures,
      Supplier<byte[]> binary) {
    compiler = context.programs.compiler;
    this.program = program;
    this.options = options;
    log = compiler.log(program);
    if (context.device.poclCpu) {
      Signals.allowBadDivisions();
    }
    Map<String, Long> frames =
        context.device.poclCpu ? Bitcode.privateBytes(binary.get()) : Map.of();
    // Any kernel may call the helper that needs the most, or all if none has been inlined.
    Map<String, Long> helpers = new HashMap<>(frames);
    signatures.forEach(signature -> helpers.remove(signature.name()));
    long called =
        helpers.values().stream().reduce(0L, options.contains(UNOPTIMISED) ? Long::sum : Math::max);
    for (Signature signature : signatures) {
      var kernel =
          new ClKernel(context.device, program, signature.name(), signature.formals().size());
      entries.add(
          new Kernel(
              kernel,
              signature,
              kernel.limits(context.device, frames.getOrDefault(signature.name(), 0L) + called)));
    }
  }

  /** Work that may need a folder for headers. */
  private interface Build {
    ClProgram in(TemporaryFolder folder) throws IOException;
  }

  /** It leaves Kiln's cache out, which keeps no log and cannot know the headers. */
  static ClProgram compile(ClContext context, String source, List<String> given) {
    // NVIDIA's own cache would not notice a changed header, so such a source is never the same.
    String unique = SourceText.mayInclude(source) ? "// " + UUID.randomUUID() + "\n" : "";
    return withFolder(
        folder -> {
          var options = BuildOptions.of(given, folder);
          String text = unique + options.macros() + source;
          String seen = source + options.headersOf(source);
          return compile(context, "the program", text, options.flags(), seen);
        });
  }

  /** The cache holds the parameters too, since a driver need not know those of a binary. */
  static ClProgram build(ClContext context, String name, SourceTree tree, String options) {
    var all = new StringBuilder();
    tree.texts().forEach((path, text) -> all.append(SourceText.part(path, text)));
    return context.programs.compiler.cached(
        name,
        String.join("\0", "hand-written", options, tree.roots().toString(), all),
        bytes -> {
          SavedProgram saved = SavedProgram.decode(bytes);
          return load(context, name, saved.binary(), saved.options(), saved.signatures());
        },
        () ->
            withFolder(
                folder -> {
                  String source = tree.hasIncludes() ? tree.writeTo(folder.path()) : tree.joined();
                  return compile(context, name, source, options, all.toString());
                }),
        ClProgram::log,
        built ->
            new SavedProgram("", built.options(), built.signatures(), built.binary()).encode());
  }

  private static ClProgram withFolder(Build build) {
    try (var folder = new TemporaryFolder()) {
      try {
        return build.in(folder);
      } catch (OpenClException e) {
        throw new OpenClException(e.errorName(), folder.hiddenIn(String.valueOf(e.getMessage())));
      }
    } catch (IOException e) {
      throw new KilnException(
          "Headers reach the driver through java.io.tmpdir, which Kiln cannot write to: " + e, e);
    }
  }

  /** The last argument is as much of the source and its headers as Kiln has seen. */
  private static ClProgram compile(
      ClContext context, String name, String source, String flags, String seen) {
    String code = SourceText.code(seen);
    Matcher tooLong = TOO_LONG.matcher(code);
    if (tooLong.find()) {
      throw new KilnException("A name may have up to 200 characters. Shorten " + tooLong.group());
    }
    ClCompiler compiler = context.programs.compiler;
    // PoCL can send a whole group one way at a branch once LLVM has optimised round a barrier.
    // Macros and headers can hide one from Kiln, so this asks the compiler.
    byte[] bitcode = context.device.poclCpu ? compiler.unlinked(source, flags) : new byte[0];
    boolean barriers = BARRIER.matcher(new String(bitcode, StandardCharsets.ISO_8859_1)).find();
    String options = barriers ? flags + " " + UNOPTIMISED : flags;
    cl_program program = null;
    boolean described = true;
    // Without warnings, the compiler would not object.
    boolean keepsConst = !List.of(flags.split(" ", 0)).contains("-w");
    while (program == null) {
      try {
        program =
            compiler.compile(
                name,
                keepsConst ? ConstPointers.ENFORCED + source : source,
                described ? options + ARGUMENT_INFO : options);
      } catch (OpenClException e) {
        String log = String.valueOf(e.getMessage());
        if (keepsConst && (log.contains("qualifier") || log.contains("incompatible pointer"))) {
          keepsConst = false;
        } else if (described && log.contains("ptxas")) {
          described = false;
        } else {
          throw e;
        }
      }
    }
    try {
      Map<String, List<ProgramKernel.Parameter>> kernels =
          described ? parameters(program) : parametersOfCopy(compiler, program, source, options);
      if (!keepsConst || ConstPointers.mayBeHidden(code)) {
        kernels.replaceAll(
            (kernel, given) -> given.stream().map(ConstPointers::asWritten).toList());
      }
      var all = kernels.values().stream().flatMap(List::stream).toList();
      var types = new TypeProbe(context, source, options, SourceText.memberNames(seen), all);
      List<Signature> signatures = new ArrayList<>();
      kernels.forEach(
          (kernel, parameters) ->
              signatures.add(
                  new Signature(kernel, parameters.stream().map(types::formal).toList())));
      return new ClProgram(
          context,
          program,
          options,
          signatures,
          () -> barriers ? compiler.unlinked(source, options) : bitcode);
    } catch (RuntimeException e) {
      ClCompiler.release(program);
      throw e;
    }
  }

  static ClProgram load(
      ClContext context, String name, byte[] binary, String options, List<Signature> signatures) {
    cl_program program = context.programs.compiler.load(name, binary, options);
    try {
      return new ClProgram(context, program, options, signatures, () -> binary);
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
  public String options() {
    return options;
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

  /**
   * NVIDIA's assembler refuses the description of a kernel without parameters, so this asks a copy
   * of the program in which those have one.
   */
  private static Map<String, List<ProgramKernel.Parameter>> parametersOfCopy(
      ClCompiler compiler, cl_program program, String source, String options) {
    Map<String, Long> counts = eachKernel(program, ClProgram::parameterCount);
    counts.values().removeIf(count -> count > 0);
    List<String> bare = List.copyOf(counts.keySet());
    var macros = new StringBuilder();
    bare.forEach(
        name -> macros.append("#define %1$s(none) %1$s(int kiln_unused)\n".formatted(name)));
    cl_program copy =
        compiler.compile("a probe of parameters", macros + source, options + ARGUMENT_INFO);
    try {
      Map<String, List<ProgramKernel.Parameter>> kernels = parameters(copy);
      bare.forEach(name -> kernels.put(name, List.of()));
      return kernels;
    } finally {
      ClCompiler.release(copy);
    }
  }

  private static Map<String, List<ProgramKernel.Parameter>> parameters(cl_program program) {
    return eachKernel(
        program,
        kernel ->
            IntStream.range(0, (int) parameterCount(kernel))
                .mapToObj(i -> parameter(kernel, i))
                .toList());
  }

  private static <T> Map<String, T> eachKernel(
      cl_program program, Function<cl_kernel, T> question) {
    Map<String, T> answers = new LinkedHashMap<>();
    String names =
        Cl.text(
            "clGetProgramInfo",
            (s, v, out) -> CL.clGetProgramInfo(program, CL.CL_PROGRAM_KERNEL_NAMES, s, v, out));
    for (String name : names.isEmpty() ? List.<String>of() : List.of(names.split(";", 0))) {
      cl_kernel kernel =
          Cl.create("clCreateKernel of " + name, error -> CL.clCreateKernel(program, name, error));
      try {
        answers.put(name, question.apply(kernel));
      } finally {
        Cl.release(kernel, CL::clReleaseKernel);
      }
    }
    return answers;
  }

  private static long parameterCount(cl_kernel kernel) {
    return Cl.number(
        "clGetKernelInfo",
        (s, v, out) -> CL.clGetKernelInfo(kernel, CL.CL_KERNEL_NUM_ARGS, s, v, out));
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
        // Clang leaves the address space in the name of a pointer to an array.
        type.replaceAll("\\s+\\*", "*").replaceAll("\\b__(global|local|constant) ", ""),
        access == CL.CL_KERNEL_ARG_ACCESS_NONE ? space : Space.GLOBAL,
        written);
  }

  private static Cl.Query query(cl_kernel kernel, int index, int name) {
    return (size, value, out) -> CL.clGetKernelArgInfo(kernel, index, name, size, value, out);
  }
}
