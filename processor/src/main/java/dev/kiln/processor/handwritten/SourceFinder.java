package dev.kiln.processor.handwritten;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.annotation.processing.Filer;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files of hand-written kernels for one compilation. The runtime reads them as resources,
 * so each must be one, or be made one here.
 */
public final class SourceFinder {
  private final Filer filer;
  private final Map<String, String> texts = new HashMap<>();

  public SourceFinder(Filer filer) {
    this.filer = filer;
  }

  /**
   * The text of a file.
   *
   * @param name as for {@code Class.getResource}
   * @param java where the source of the kernel's class is
   */
  String read(String name, String packageName, URI java) throws Unfit, IOException {
    if (!name.matches("/?([^/\\\\:]+/)*[^/\\\\:]+") || name.matches("(.*/)?\\.\\.?(/.*)?")) {
      throw Unfit.missing(
          name, "Name it from its class's package, or with / from the root, without '..'");
    }
    String path =
        name.startsWith("/")
            ? name.substring(1)
            : packageName.replace('.', '/') + (packageName.isEmpty() ? "" : "/") + name;
    String text = texts.get(path);
    if (text == null) {
      text = decode(find(name, path, java, packageName));
      texts.put(path, text);
    }
    return text;
  }

  private byte[] find(String name, String path, URI java, String packageName)
      throws Unfit, IOException {
    Path folder = "file".equals(java.getScheme()) ? Path.of(java).getParent() : null;
    Path root = root(folder, packageName);
    Path beside =
        name.startsWith("/")
            ? (root == null ? null : root.resolve(path))
            : (folder == null ? null : folder.resolve(name));
    if (root != null && root.toString().replace('\\', '/').matches(".*/src/[^/]+/java")) {
      return inProject(name, path, root, beside);
    }
    byte[] loose =
        beside != null && Files.isRegularFile(beside) ? Files.readAllBytes(beside) : null;
    loose = loose != null ? loose : resource(StandardLocation.SOURCE_PATH, path);
    byte[] packaged = packaged(path);
    if (loose == null && packaged == null) {
      throw Unfit.missing(
          name, "Put it beside the class's source, or on the class path as " + path);
    } else if (loose != null
        && !Arrays.equals(loose, resource(StandardLocation.CLASS_OUTPUT, path))) {
      try (OutputStream out =
          filer.createResource(StandardLocation.CLASS_OUTPUT, "", path).openOutputStream()) {
        out.write(loose);
      }
    }
    return loose != null ? loose : Objects.requireNonNull(packaged);
  }

  /**
   * Maven copies resources before it compiles, and may filter them; Gradle keeps them from javac.
   * Neither runs javac when a file beside the sources changes, so a copy of that would go stale.
   */
  private byte[] inProject(String name, String path, Path root, @Nullable Path beside)
      throws Unfit, IOException {
    Path resource = root.resolveSibling("resources").resolve(path);
    byte[] copied = resource(StandardLocation.CLASS_OUTPUT, path);
    if (copied == null && Files.isRegularFile(resource)) {
      return Files.readAllBytes(resource);
    }
    byte[] packaged = packaged(path);
    boolean misplaced = beside != null && Files.isRegularFile(beside) && !Files.exists(resource);
    // Maven leaves the copy of a resource in its output after the file has moved.
    if (packaged == null || (misplaced && !Arrays.equals(packaged, Files.readAllBytes(beside)))) {
      throw Unfit.missing(
          name,
          misplaced
              ? "The build would not notice changes to it among the Java sources, so move it to "
                  + resource
              : "Put it at " + resource);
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

  /** As the runtime does. */
  private static String decode(byte[] file) {
    boolean wide = file.length > 1 && (file[0] & file[1]) == (byte) 0xfe && file[0] != file[1];
    return new String(file, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
  }
}
