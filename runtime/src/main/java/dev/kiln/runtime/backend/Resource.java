package dev.kiln.runtime.backend;

import dev.kiln.KilnException;
import java.io.IOException;
import java.io.InputStream;
import java.security.CodeSource;
import org.jspecify.annotations.Nullable;

/** Reads what the processor left beside a class. */
public final class Resource {
  private Resource() {}

  public static byte[] required(Class<?> owner, String path) {
    byte[] content = read(owner, path);
    if (content == null) {
      throw new KilnException(
          "%s is missing. Compile %s with Kiln's processor, and package META-INF/kiln with the classes."
              .formatted(path, owner.getName()));
    }
    return content;
  }

  public static byte @Nullable [] read(Class<?> owner, String path) {
    // A class in a named module searches only that module.
    try (InputStream own = owner.getResourceAsStream("/" + path);
        InputStream in =
            own != null || owner.getClassLoader() == null
                ? own
                : owner.getClassLoader().getResourceAsStream(path)) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new KilnException("Cannot read " + path, e);
    }
  }

  public static KilnException unusable(Class<?> owner, String path, @Nullable String reason) {
    CodeSource jar = owner.getProtectionDomain().getCodeSource();
    return new KilnException(
        "%s in %s cannot be used: %s. Rebuild it, and do not filter META-INF/kiln."
            .formatted(path, jar == null ? owner.getClassLoader() : jar.getLocation(), reason));
  }
}
