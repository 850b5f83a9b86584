package dev.kiln.runtime.opencl;

import dev.kiln.compiler.source.SourceTree;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.backend.Storage;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What an OpenCL device offers to code that was written for OpenCL. */
record ClNative(ClDevice id, Supplier<ClContext> context) implements OpenClC {
  @Override
  public Built compile(String source, List<String> options) {
    return context.get().examined(open -> ClProgram.compile(open, source, options));
  }

  @Override
  public Built build(String name, SourceTree source, Map<String, Object> macros, boolean fast) {
    String flags = BuildOptions.flags(macros, fast);
    return context.get().examined(open -> ClProgram.build(open, name, source, flags));
  }

  @Override
  public Built load(byte[] binary, String options, List<Signature> signatures) {
    return context
        .get()
        .examined(open -> ClProgram.load(open, "the binary", binary, options, signatures));
  }

  @Override
  public long device() {
    return id.id.getNativePointer();
  }

  @Override
  public Handles handles(BackendQueue queue) {
    return new Handles(
        id.platform.getNativePointer(),
        context.get().handle.getNativePointer(),
        ((ClQueue) queue).handle.getNativePointer());
  }

  @Override
  public long handle(Storage storage) {
    ClBuffer object =
        storage instanceof ClImages.Image image ? image.object() : ((ClStorage) storage).buffer;
    return object.handle.getNativePointer();
  }
}
