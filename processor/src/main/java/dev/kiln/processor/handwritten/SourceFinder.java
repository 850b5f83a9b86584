package dev.kiln.processor.handwritten;

import dev.kiln.compiler.source.SourceText;
import dev.kiln.compiler.source.SourceTree;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.processing.Filer;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files of hand-written kernels for one compilation. The runtime reads them as resources,
 * so each must be one, or be made one here.
 */
public final class SourceFinder {
  private static final Pattern GUARD =
      Pattern.compile("\\s*+#\\s*+ifndef\\s++(\\w++)\\s++#\\s*+define\\s++\\1\\b");

  private final Filer filer;
  private final Map<String, byte[]> files = new HashMap<>();

  public SourceFinder(Filer filer) {
    this.filer = filer;
  }

  /**
   * The files of a kernel.
   *
   * @param names as for {@code Class.getResource}
   * @param java where the source of the kernel's class is
   */
  SourceTree read(List<String> names, String packageName, URI java) throws Unfit, IOException {
    for (String name : names) {
      if (!name.matches("/?([^/\\\\:]+/)*[^/\\\\:]+") || name.matches("(.*/)?\\.\\.?(/.*)?")) {
        throw Unfit.missing(
            name, "Name it from its class's package, or with / from the root, without '..'");
      }
    }
    Path folder = "file".equals(java.getScheme()) ? Path.of(java).getParent() : null;
    Path root = root(folder, packageName);
    Path resources =
        root != null && root.toString().replace('\\', '/').matches(".*/src/[^/]+/java")
            ? root.resolveSibling("resources")
            : null;
    Path home = Path.of(packageName.replace('.', '/'));
    SourceTree tree =
        SourceTree.<Unfit>read(
            packageName,
            names,
            path -> {
              if (!files.containsKey(path)) {
                Path beside =
                    folder == null ? null : folder.resolve(home.relativize(Path.of(path)));
                byte[] loose =
                    beside != null && Files.isRegularFile(beside)
                        ? Files.readAllBytes(beside)
                        : null;
                files.put(
                    path,
                    resources == null ? copied(path, loose) : inProject(path, resources, loose));
              }
              return files.get(path);
            });
    for (String path : tree.roots()) {
      if (!tree.texts().containsKey(path)) {
        throw Unfit.missing(
            path,
            resources == null
                ? "Put it beside the class's source, or on the class path"
                : "Put it at " + resources.resolve(path));
      }
    }
    checkIncludes(tree);
    return tree;
  }

  /** An include under a condition is often for an IDE or a host compiler, so it may be missing. */
  private static void checkIncludes(SourceTree tree) throws Unfit {
    Set<String> seen = new HashSet<>(tree.roots());
    for (var pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      String path = pending.remove();
      String code = SourceText.code(tree.texts().getOrDefault(path, ""));
      int conditions = GUARD.matcher(code).lookingAt() ? -1 : 0;
      for (String line : code.lines().map(String::strip).toList()) {
        conditions += line.matches("#\\s*if.*") ? 1 : line.matches("#\\s*endif.*") ? -1 : 0;
        Matcher include = SourceTree.INCLUDE.matcher(line);
        if (conditions <= 0 && include.find()) {
          String name = include.group(1);
          String advice = "Put it beside " + path + ", which includes it";
          String found = tree.find(path, name).orElseThrow(() -> Unfit.missing(name, advice));
          if (seen.add(found)) {
            pending.add(found);
          }
        }
      }
    }
  }

  /** Plain javac packages no resources, so a file beside the sources is copied to its output. */
  private byte @Nullable [] copied(String path, byte @Nullable [] beside)
      throws Unfit, IOException {
    byte[] loose = beside != null ? beside : resource(StandardLocation.SOURCE_PATH, path);
    if (loose != null && !Arrays.equals(loose, resource(StandardLocation.CLASS_OUTPUT, path))) {
      try (OutputStream out =
          filer.createResource(StandardLocation.CLASS_OUTPUT, "", path).openOutputStream()) {
        out.write(loose);
      } catch (IllegalArgumentException e) {
        throw Unfit.missing(path, "Give it a name without spaces, which javac cannot package");
      }
    }
    return loose != null ? loose : packaged(path);
  }

  /**
   * Maven copies resources before it compiles, and may filter them; Gradle keeps them from javac.
   * Neither runs javac when a file beside the sources changes, so a copy of that would go stale.
   */
  private byte @Nullable [] inProject(String path, Path resources, byte @Nullable [] beside)
      throws Unfit, IOException {
    Path resource = resources.resolve(path);
    if (resource(StandardLocation.CLASS_OUTPUT, path) == null && Files.isRegularFile(resource)) {
      return Files.readAllBytes(resource);
    }
    byte[] packaged = packaged(path);
    // Maven leaves the copy of a resource in its output after the file has moved.
    if (beside != null && !Files.exists(resource) && !Arrays.equals(packaged, beside)) {
      throw Unfit.missing(
          path,
          "The build would not notice changes to it among the Java sources, so move it to "
              + resource);
    }
    return packaged;
  }

  /** The folder that the package's folders start in, if they are there. */
  private static @Nullable Path root(@Nullable Path folder, String packageName) {
    if (folder == null || packageName.isEmpty()) {
      return folder;
    }
    String suffix = packageName.replace(".", File.separator);
    String whole = folder.toString();
    return whole.endsWith(File.separator + suffix)
        ? Path.of(whole.substring(0, whole.length() - suffix.length()))
        : null;
  }

  private byte @Nullable [] packaged(String path) throws IOException {
    byte[] own = resource(StandardLocation.CLASS_OUTPUT, path);
    return own != null ? own : resource(StandardLocation.CLASS_PATH, path);
  }

  private byte @Nullable [] resource(StandardLocation location, String path) throws IOException {
    InputStream in;
    try {
      in = filer.getResource(location, "", path).openInputStream();
    } catch (IOException | IllegalArgumentException | NullPointerException absent) {
      return null; // javac has no one way to say that a location or a file is not there.
    }
    try (in) {
      return in.readAllBytes();
    }
  }
}
