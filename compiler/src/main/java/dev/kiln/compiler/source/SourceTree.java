package dev.kiln.compiler.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The resources that a kernel names, and all that they may include under any condition. */
public final class SourceTree {
  /** An include, with the name of its file as the first group. */
  public static final Pattern INCLUDE =
      Pattern.compile("(?m)^[ \\t]*+#[ \\t]*+include[ \\t]*+[\"<]([^\">\\n]++)[\">]");

  /** A macro that an {@code #include} may use in place of a name. */
  private static final Pattern FILE_MACRO =
      Pattern.compile("(?m)^[ \\t]*+#[ \\t]*+define[ \\t]++\\w++[ \\t]++\"([\\w ./-]+\\.\\w+)\"");

  /** Gives the bytes of the resource at a path from the root, or null if there is none. */
  public interface Reader<E extends Exception> {
    byte @Nullable [] read(String path) throws E, IOException;
  }

  private final String home;
  private final List<String> roots;
  private final Map<String, String> texts = new LinkedHashMap<>();

  private SourceTree(String packageName, List<String> names) {
    home = packageName.replace('.', '/') + "/";
    roots = names.stream().map(name -> path(home, name)).toList();
  }

  /** Reads files that are named as for {@link Class#getResource} of a class in the package. */
  public static <E extends Exception> SourceTree read(
      String packageName, List<String> names, Reader<E> reader) throws E, IOException {
    var tree = new SourceTree(packageName, names);
    Deque<List<String>> wanted = new ArrayDeque<>();
    tree.roots.forEach(root -> wanted.add(List.of(root)));
    while (!wanted.isEmpty()) {
      for (String path : wanted.remove()) {
        byte[] file = tree.texts.containsKey(path) ? null : reader.read(path);
        if (file != null) {
          String text = SourceText.clean(SourceText.decode(file));
          tree.texts.put(path, text);
          for (Pattern naming : List.of(INCLUDE, FILE_MACRO)) {
            naming.matcher(text).results().forEach(m -> wanted.add(tree.places(path, m.group(1))));
          }
        }
        if (tree.texts.containsKey(path)) {
          break;
        }
      }
    }
    return tree;
  }

  /** The path of each named file, whether or not it is there. */
  public List<String> roots() {
    return roots;
  }

  /** The text of each file that is there, by its path. */
  public Map<String, String> texts() {
    return Collections.unmodifiableMap(texts);
  }

  /** The file that an include in another file stands for. */
  public Optional<String> find(String includer, String name) {
    return places(includer, name).stream().filter(texts::containsKey).findFirst();
  }

  /** Whether a driver needs a folder for it, since none can read resources. */
  public boolean hasIncludes() {
    return texts.values().stream().anyMatch(SourceText::mayInclude);
  }

  /** The program, if it has no includes. */
  public String joined() {
    return roots.stream()
        .map(root -> SourceText.part(root, texts.getOrDefault(root, "")))
        .collect(Collectors.joining());
  }

  /**
   * Writes the files to an empty folder, and gives the program. Each include gets a whole path, so
   * the driver searches nowhere, and finds nothing that {@link #texts} lacks.
   */
  public String writeTo(Path folder) throws IOException {
    for (Map.Entry<String, String> file : texts.entrySet()) {
      Path target = folder.resolve(file.getKey());
      Files.createDirectories(target.getParent());
      Matcher includes = INCLUDE.matcher(file.getValue());
      Files.writeString(target, includes.replaceAll(line -> pinned(folder, file.getKey(), line)));
    }
    return roots.stream().map(root -> include(folder, root) + "\n").collect(Collectors.joining());
  }

  private String pinned(Path folder, String includer, MatchResult line) {
    return Matcher.quoteReplacement(
        find(includer, line.group(1))
            .map(path -> include(folder, path))
            .orElse("#error \"" + line.group(1) + " is not among the resources\""));
  }

  private static String include(Path folder, String path) {
    return "#include \"" + folder.resolve(path) + "\"";
  }

  /** Beside the file that includes it, in the class's package, or at the root. */
  private List<String> places(String includer, String name) {
    List<String> places = new ArrayList<>();
    for (String folder : List.of(includer.substring(0, includer.lastIndexOf('/') + 1), home, "")) {
      places.add(path(folder, name.replace('\\', '/')));
    }
    places.removeIf(path -> path.isEmpty() || path.startsWith("../") || path.contains(":"));
    return places;
  }

  /** A jar knows neither "." nor "..". */
  private static String path(String folder, String name) {
    Deque<String> parts = new ArrayDeque<>();
    for (String part : (name.startsWith("/") ? name : folder + name).split("/", 0)) {
      if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return String.join("/", parts);
  }
}
