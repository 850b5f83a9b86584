package dev.kiln.runtime.opencl;

import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import dev.kiln.compiler.opencl.MatrixSupport;
import dev.kiln.compiler.source.SourceText;
import dev.kiln.runtime.backend.DiskCache;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.profile.Profiler;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;

/** Builds OpenCL C for one device, through the binary cache. */
final class ClCompiler {
  private final boolean isPocl;
  private final cl_context context;
  private final ClDevice device;
  private final cl_device_id[] ids;
  private final @Nullable DiskCache cache;

  ClCompiler(cl_context context, ClDevice device) {
    this.context = context;
    this.device = device;
    ids = new cl_device_id[] {device.id};
    String driver = device.capabilities.driver();
    isPocl = driver.startsWith("Portable Computing Language");
    // PoCL has its own cache, and asking it for a binary compiles each kernel a second time.
    cache = DiskCache.configured(isPocl || driver.startsWith("Oclgrind"));
  }

  /** Builds a program, which the caller must release. Messages call it by the name. */
  cl_program build(String name, String source, String options) {
    Sources.write(name, source, options);
    return watched(
        name,
        () ->
            cached(
                name,
                options + "\0" + source,
                binary -> link(fromBinary(binary), name, options),
                () -> revealed(link(fromSource(source), name, options), source, name, options),
                this::log,
                ClCompiler::binaryOf));
  }

  private cl_program revealed(cl_program program, String source, String name, String options) {
    if (!source.contains("\"" + MatrixSupport.HIDDEN)) {
      return program;
    }
    try {
      return link(fromBinary(MatrixUnits.revealed(binaryOf(program))), name, options);
    } finally {
      release(program);
    }
  }

  /** Like {@link #build}, without the cache. */
  cl_program compile(String name, String source, String options) {
    Sources.write(name, source, options);
    return watched(name, () -> link(fromSource(source), name, options));
  }

  /** The binary of a source that is not linked, which costs PoCL no machine code; or no bytes. */
  byte[] unlinked(String source, String options) {
    return guarded(
        () -> {
          cl_program program = fromSource(source);
          try {
            String all = complete(options) + " -w";
            int status =
                Cl.status(
                    () -> CL.clCompileProgram(program, 1, ids, all, 0, null, null, null, null));
            return status == CL.CL_SUCCESS ? binaryOf(program) : new byte[0];
          } finally {
            release(program);
          }
        });
  }

  cl_program load(String name, byte[] binary, String options) {
    return watched(name, () -> link(fromBinary(binary), name, options));
  }

  /** An LLVM that is linked statically, or loaded late, shows itself only in a build. */
  <T> T guarded(Supplier<T> build) {
    return Exit.building(isPocl || device.isCpu() ? () -> Signals.guarded(build) : build);
  }

  private cl_program watched(String name, Supplier<cl_program> build) {
    return Profiler.building(device.capabilities.name(), name, () -> guarded(build));
  }

  /**
   * Loads a program from the cache, or else compiles and stores it. It depends only on the inputs.
   */
  <T> T cached(
      String name,
      String inputs,
      Function<byte[], T> load,
      Supplier<T> compile,
      Function<T, String> log,
      Function<T, byte[]> save) {
    String where = " for " + device.capabilities.name();
    String key = String.join("\0", where, device.capabilities.driver(), device.version(), inputs);
    byte[] binary = cache == null ? null : cache.load(key);
    if (binary != null) {
      try {
        T program = load.apply(binary);
        Settings.LOG.log(Level.DEBUG, () -> "Loaded " + name + " from the cache" + where);
        return program;
      } catch (KilnException e) {
        Settings.LOG.log(Level.DEBUG, "The driver refused the cached " + name, e);
      }
    }
    T program = compile.get();
    try {
      Settings.LOG.log(
          Level.DEBUG, () -> ("Compiled " + name + where + "\n" + log.apply(program)).strip());
      if (cache != null) {
        cache.store(key, save.apply(program));
      }
    } catch (KilnException e) {
      Settings.LOG.log(Level.DEBUG, "The driver gave no log or binary of " + name, e);
    }
    return program;
  }

  static void release(cl_program program) {
    Cl.release(program, CL::clReleaseProgram);
  }

  private cl_program fromSource(String source) {
    return Cl.create(
        "clCreateProgramWithSource",
        error -> CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, error));
  }

  private cl_program fromBinary(byte[] binary) {
    long[] lengths = {binary.length};
    byte[][] binaries = {binary};
    return Cl.create(
        "clCreateProgramWithBinary",
        error ->
            CL.clCreateProgramWithBinary(context, 1, ids, lengths, binaries, new int[1], error));
  }

  /** PoCL 7.1 declares read_imagef only under OpenCL C 3.0's macro. */
  private String complete(String options) {
    return options + (isPocl && device.capabilities.images() ? " -D__opencl_c_images=1" : "");
  }

  private cl_program link(cl_program program, String name, String options) {
    String all = complete(options);
    int status = Cl.status(() -> CL.clBuildProgram(program, 1, ids, all, null, null));
    if (status == CL.CL_SUCCESS) {
      return program;
    }
    try {
      String error = CL.stringFor_errorCode(status);
      throw new OpenClException(
          error,
          "Building %s for %s failed with %s:%n%s"
              .formatted(name, device.capabilities.name(), error, logOrWhyNot(program)));
    } finally {
      release(program);
    }
  }

  /** A driver that failed to build may fail to say why, which must not hide the first error. */
  private String logOrWhyNot(cl_program program) {
    try {
      return log(program);
    } catch (KilnException e) {
      return "There is no log: " + e.getMessage();
    }
  }

  String log(cl_program program) {
    String log =
        Cl.text(
            "clGetProgramBuildInfo",
            (size, value, out) ->
                CL.clGetProgramBuildInfo(
                    program, device.id, CL.CL_PROGRAM_BUILD_LOG, size, value, out));
    return SourceText.locate(
        log,
        () ->
            Cl.text(
                "clGetProgramInfo",
                (s, v, out) -> CL.clGetProgramInfo(program, CL.CL_PROGRAM_SOURCE, s, v, out)));
  }

  static byte[] binaryOf(cl_program program) {
    long size =
        Cl.number(
            "clGetProgramInfo",
            (s, v, out) -> CL.clGetProgramInfo(program, CL.CL_PROGRAM_BINARY_SIZES, s, v, out));
    ByteBuffer memory = ByteBuffer.allocateDirect((int) size);
    Pointer pointers = Pointer.to(Pointer.to(memory));
    Cl.check(
        "clGetProgramInfo",
        () -> CL.clGetProgramInfo(program, CL.CL_PROGRAM_BINARIES, Long.BYTES, pointers, null));
    byte[] binary = new byte[(int) size];
    memory.get(binary);
    return binary;
  }
}
