package dev.kiln.processor.front;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.processor.tree.Hashes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** The running compiler. */
public final class Javac {
  private static final Pattern LINE_END = Pattern.compile("\\r\\n?|\\n");

  final Trees trees;
  final Elements elements;
  final Types types;
  private final JavacTask task;
  private final Map<CompilationUnitTree, int[]> lineStarts = new HashMap<>();
  private final Map<Position, TreePath> places = new HashMap<>();
  private final Set<String> analysed = new HashSet<>();

  /** What the processor wants to hear from javac. */
  public interface Listener {
    /** A top-level class has its types, and is not yet written. */
    void analysed(TypeElement type);

    /** javac starts to write a class, so it has found no error so far. */
    void generating();

    /** javac has written the class of that binary name. */
    void generated(String name);

    void finished();
  }

  private Javac(ProcessingEnvironment environment) {
    trees = Trees.instance(environment);
    task = JavacTask.instance(environment);
    elements = environment.getElementUtils();
    types = environment.getTypeUtils();
  }

  /** Empty if the compiler is not javac. */
  public static Optional<Javac> of(ProcessingEnvironment environment) {
    for (ProcessingEnvironment candidate : Wrappers.layers(environment)) {
      try {
        return Optional.of(new Javac(candidate));
      } catch (IllegalArgumentException notJavacs) {
        // Try what it wraps.
      }
    }
    return Optional.empty();
  }

  public void listen(Listener listener) {
    task.addTaskListener(
        new TaskListener() {
          @Override
          public void started(TaskEvent event) {
            if (event.getKind() == TaskEvent.Kind.GENERATE) {
              listener.generating();
            }
          }

          @Override
          public void finished(TaskEvent event) {
            if (event.getKind() == TaskEvent.Kind.COMPILATION) {
              listener.finished();
            } else if (event.getKind() == TaskEvent.Kind.GENERATE) {
              listener.generated(elements.getBinaryName(event.getTypeElement()).toString());
            } else if (event.getKind() == TaskEvent.Kind.ANALYZE
                && isClass(event.getTypeElement())) {
              analysed.add(event.getTypeElement().getQualifiedName().toString());
              listener.analysed(event.getTypeElement());
            }
          }
        });
  }

  private static boolean isClass(@Nullable TypeElement type) {
    return type != null
        && !type.getSimpleName().isEmpty()
        && !type.getSimpleName().toString().endsWith("-info");
  }

  /** Whether a class has that name. javac finds none by the name of a compact source file. */
  boolean hasClass(String name) {
    return analysed.contains(name) || !elements.getAllTypeElements(name).isEmpty();
  }

  /** Whether this compilation has the source of a class and has not yet written it. */
  public boolean hasSource(TypeElement type) {
    return trees.getPath(type) != null;
  }

  /** Where the source of a class of this compilation is. */
  public URI sourceOf(TypeElement type) {
    return Objects.requireNonNull(trees.getPath(type)).getCompilationUnit().getSourceFile().toUri();
  }

  /** A hash of the source file of a class that does not depend on its line endings. */
  public String fingerprint(TypeElement type) {
    TreePath path = trees.getPath(type);
    String source = path == null ? "" : text(path.getCompilationUnit()).toString();
    return Hashes.of(source.replace("\r\n", "\n").getBytes(StandardCharsets.UTF_8));
  }

  public boolean isInSource(Position at) {
    return places.containsKey(at);
  }

  /** Prints at the first place of a trail whose source is in this compilation. */
  public void print(javax.tools.Diagnostic.Kind kind, String message, List<Position> trail) {
    TreePath path =
        trail.stream().map(places::get).filter(Objects::nonNull).findFirst().orElseThrow();
    trees.printMessage(kind, message, path.getLeaf(), path.getCompilationUnit());
  }

  int lastLine(TreePath path) {
    CompilationUnitTree file = path.getCompilationUnit();
    return line(file, trees.getSourcePositions().getEndPosition(file, path.getLeaf()));
  }

  /** javac has no map of lines under {@code -g:none}. */
  private int line(CompilationUnitTree file, long offset) {
    int[] starts =
        lineStarts.computeIfAbsent(
            file,
            unused -> LINE_END.matcher(text(file)).results().mapToInt(MatchResult::end).toArray());
    return Math.abs(Arrays.binarySearch(starts, (int) offset) + 1) + 1;
  }

  private static CharSequence text(CompilationUnitTree file) {
    try {
      return file.getSourceFile().getCharContent(true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Position position(TreePath path, String owner, String method, int serial) {
    CompilationUnitTree file = path.getCompilationUnit();
    var positions = trees.getSourcePositions();
    long offset = -1;
    for (TreePath around = path; offset < 0 && around != null; around = around.getParentPath()) {
      offset = positions.getStartPosition(file, around.getLeaf());
    }
    if (path.getLeaf() instanceof MethodTree declared && declared.getReturnType() != null) {
      offset = Math.max(offset, positions.getStartPosition(file, declared.getReturnType()));
    }
    String name = file.getSourceFile().getName();
    name = name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
    var position = new Position(owner, method, name, line(file, Math.max(offset, 0)), serial);
    places.put(position, path);
    return position;
  }
}
