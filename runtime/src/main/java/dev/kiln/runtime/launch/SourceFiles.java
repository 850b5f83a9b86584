package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.runtime.description.SourceText;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Reads a class's hand-written OpenCL C, each file once. The files are resources, and no copy is
 * compiled in, because Maven and Gradle do not run javac when only a resource has changed.
 */
final class SourceFiles implements Function<String, String> {
  private final MethodHandles.Lookup lookup;
  private final Class<?> owner;
  private final Map<String, String> texts = new ConcurrentHashMap<>();

  SourceFiles(MethodHandles.Lookup lookup, Class<?> owner) {
    this.lookup = lookup;
    this.owner = owner;
  }

  @Override
  public String apply(String name) {
    return texts.computeIfAbsent(name, this::read);
  }

  /**
   * The program, from the files as they are now. It ends in the prototype, so the driver refuses a
   * file whose parameters have changed since the class was compiled.
   */
  String program(KernelSpec.HandWritten written) {
    var text = new StringBuilder();
    written.files().forEach(file -> text.append(SourceText.part(file, apply(file))));
    return text
        + SourceText.part(
            "the signature that the Java method was compiled against; if it changed, recompile the class",
            written.prototype());
  }

  private String read(String name) {
    // A named module shows the resources in its packages only to its own code, such as a launcher.
    var type = MethodType.methodType(InputStream.class, String.class);
    try (var in =
        (InputStream)
            lookup.findVirtual(Class.class, "getResourceAsStream", type).invoke(owner, name)) {
      if (in != null) {
        return SourceText.decode(in.readAllBytes());
      }
    } catch (Throwable e) {
      throw new KilnException("Cannot read " + name + " for " + owner.getName(), e);
    }
    throw new KilnException(
        "%s is missing. Package it as a resource of %s.".formatted(name, owner.getName()));
  }
}
