package dev.kiln.examples.harness;

import java.io.IOException;

/** A lesson or an application. Its class has {@link About}, and may have picocli options. */
public interface Example {
  /** Computes with Kiln and with plain Java, and checks that they agree. */
  void run(Run run) throws IOException;
}
