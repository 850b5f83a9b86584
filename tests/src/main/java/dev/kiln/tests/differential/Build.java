package dev.kiln.tests.differential;

import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.util.List;

/** Sources compiled with Kiln, and the kernels in them. */
public final class Build implements AutoCloseable {
  private final Compiled compiled;
  private final List<Signature> signatures;

  /** Compiles the sources. */
  public Build(Javac javac, List<Source> sources) {
    var reader = new SignatureReader();
    compiled = javac.compile(sources, List.of(reader));
    signatures = reader.signatures;
  }

  /** What javac said and wrote. */
  public Compiled compiled() {
    return compiled;
  }

  /** The kernels in source order. This throws if the sources did not compile. */
  public List<Subject> kernels() {
    compiled.orThrow();
    return signatures.stream().map(signature -> new Subject(compiled, signature)).toList();
  }

  @Override
  public void close() {
    compiled.close();
  }
}
