package dev.kiln.runtime.launch;

import dev.kiln.runtime.backend.Resource;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/**
 * What the processor would have put in a class file that it could not reach. IntelliJ IDEA keeps
 * classes in memory until its build ends.
 *
 * @param entries each has a key, a space and its text
 */
public record Unlinked(CompiledClass kernels, List<String> entries) {
  private static final ClassValue<Optional<Unlinked>> READ =
      new ClassValue<>() {
        @Override
        protected Optional<Unlinked> computeValue(Class<?> owner) {
          String stem = Resources.stem(owner.getName());
          byte[] file = Resource.read(owner, stem + ".sites");
          if (file == null) {
            return Optional.empty();
          }
          List<String> lines = new String(file, StandardCharsets.UTF_8).lines().toList();
          Unlinked.class.getModule().addReads(owner.getModule());
          int version = Integer.parseInt(lines.get(0));
          var kernels =
              new CompiledClass(version, MethodHandles.lookup(), owner, stem, lines.get(1));
          return Optional.of(new Unlinked(kernels, lines.subList(2, lines.size())));
        }
      };

  /** Empty if the class was linked, or was compiled without the processor. */
  public static Optional<Unlinked> of(Class<?> owner) {
    return READ.get(owner);
  }

  public Optional<String> entry(String key) {
    return entries.stream()
        .filter(entry -> entry.startsWith(key + " "))
        .map(entry -> entry.substring(key.length() + 1))
        .findFirst();
  }
}
