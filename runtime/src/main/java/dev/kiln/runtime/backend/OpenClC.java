package dev.kiln.runtime.backend;

import dev.kiln.ProgramKernel;
import dev.kiln.compiler.source.SourceTree;
import java.util.List;
import java.util.Map;

/** What only a back end that runs OpenCL C can do. */
public interface OpenClC {
  /** What a device without OpenCL says that it cannot do, when it is asked for a handle. */
  String LENDING = "lend OpenCL handles";

  /** The implementation of {@link ProgramKernel.Parameter}. */
  record Parameter(String name, String type, ProgramKernel.Space space, boolean written)
      implements ProgramKernel.Parameter {}

  /**
   * A parameter of a kernel.
   *
   * @param element the built-in type that it is or points to, with typedefs resolved, or the
   *     {@linkplain CType#struct layout of a struct}; empty for void, and where it is not known
   * @param bytes the size of that type, or 0 if it has none
   */
  record Formal(ProgramKernel.Parameter parameter, String element, int bytes) {}

  /** What a kernel takes. A driver need not know it of a program that came from a binary. */
  record Signature(String name, List<Formal> formals) {}

  /** What a built kernel asks of its device. */
  record Limits(
      int maxGroup, int multiple, List<Integer> required, long localBytes, long privateBytes) {}

  /** A built kernel. To launch it, make it the receiver of a launch. */
  interface Entry {
    Signature signature();

    Limits limits();
  }

  /** A built program. The caller keeps {@link #release} from racing with the other methods. */
  interface Built {
    String log();

    /** What the driver was given, and needs again to load the binary. */
    String options();

    List<Entry> entries();

    default List<Signature> signatures() {
      return entries().stream().map(Entry::signature).toList();
    }

    byte[] binary();

    void release();
  }

  /** The handles that work on a queue needs. */
  record Handles(long platform, long context, long queue) {}

  /** Builds text that is {@linkplain dev.kiln.compiler.source.SourceText clean}. */
  Built compile(String source, List<String> options);

  /** Builds the files of a launcher's kernel, or finds them in the cache. Macros are primitives. */
  Built build(String name, SourceTree source, Map<String, Object> macros, boolean fast);

  /** Builds a binary that this device and driver made. A driver may crash on any other. */
  Built load(byte[] binary, String options, List<Signature> signatures);

  /** The {@code cl_device_id}. */
  long device();

  Handles handles(BackendQueue backendQueue);

  /** The {@code cl_mem} of an array or an image. */
  long handle(Storage storage);
}
