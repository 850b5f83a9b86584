package dev.kiln.processor.front;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Says what to do when kernels are compiled without the processor. Otherwise javac would say only
 * that it cannot find a launcher, or would leave an old one beside a changed kernel. Kernels whose
 * launcher neither exists nor is used are plain Java, and pass.
 *
 * <p>javac starts a plugin even with processing off, from the processor path or, without one, from
 * the class path. So the runtime's build copies this file, which must use nothing else of Kiln's.
 */
public final class MissingProcessor implements Plugin {
  private static final String PROCESSOR = "dev/kiln/processor/KilnProcessor.class";

  /** For javac. */
  public MissingProcessor() {}

  @Override
  public String getName() {
    return getClass().getName();
  }

  @Override
  public boolean autoStart() {
    return true;
  }

  @Override
  public void init(JavacTask task, String... arguments) {
    boolean onPath = getClass().getClassLoader().getResource(PROCESSOR) != null;
    // With both jars on the path, the processor's own copy speaks.
    if (!onPath || getClass().getPackageName().endsWith(".processor.front")) {
      task.addTaskListener(new Watch(task, onPath));
    }
  }

  private static final class Watch implements TaskListener {
    private final JavacTask task;
    private final boolean onPath;
    private final List<CompilationUnitTree> files = new ArrayList<>();
    private boolean processing;
    private boolean checked;

    Watch(JavacTask task, boolean onPath) {
      this.task = task;
      this.onPath = onPath;
    }

    @Override
    public void finished(TaskEvent event) {
      if (event.getKind() == TaskEvent.Kind.PARSE && !checked && !(processing && onPath)) {
        files.add(event.getCompilationUnit());
      }
    }

    @Override
    public void started(TaskEvent event) {
      processing |= event.getKind() == TaskEvent.Kind.ANNOTATION_PROCESSING;
      // No class is written yet, so a failed Maven build stays failed.
      if (event.getKind() == TaskEvent.Kind.ANALYZE && !checked) {
        checked = true;
        var launchers = new Launchers();
        files.forEach(file -> launchers.scan(file, null));
        files.clear();
        launchers.needed.entrySet().stream()
            .filter(launcher -> isWrong(launcher.getKey(), launchers.mentioned))
            .findFirst()
            .ifPresent(launcher -> report(launcher.getValue()));
      }
    }

    private boolean isWrong(String launcher, Set<String> mentioned) {
      // A tool can hand javac a processor that is on no path, so a launcher may well be new.
      return task.getElements().getTypeElement(launcher) != null
          ? !processing
          : mentioned.contains(launcher.substring(launcher.lastIndexOf('.') + 1));
    }

    private void report(TreePath annotation) {
      String advice =
          onPath
              ? "annotation processing is off. Remove -proc:none (Maven's <proc>), or put"
                  + " kiln-processor on the processor path instead of the class path."
              : "its processor did not run. Add dev.kiln:kiln-processor to Maven's"
                  + " annotationProcessorPaths or as Gradle's annotationProcessor, and enable"
                  + " annotation processing in your IDE.";
      Trees.instance(task)
          .printMessage(
              Diagnostic.Kind.ERROR,
              "[KILN029] Kiln cannot compile this kernel or write its launcher, because " + advice,
              annotation.getLeaf(),
              annotation.getCompilationUnit());
    }
  }

  /** Reads the syntax alone, since nothing is typed yet. */
  private static final class Launchers extends TreePathScanner<@Nullable Void, @Nullable Void> {
    /** The first {@code @Kernel} of each class, by the qualified name of its launcher. */
    final Map<String, TreePath> needed = new LinkedHashMap<>();

    final Set<String> mentioned = new HashSet<>();

    @Override
    public @Nullable Void visitIdentifier(IdentifierTree tree, @Nullable Void unused) {
      mentioned.add(tree.getName().toString());
      return null;
    }

    @Override
    public @Nullable Void visitMemberSelect(MemberSelectTree tree, @Nullable Void unused) {
      mentioned.add(tree.getIdentifier().toString());
      return super.visitMemberSelect(tree, null);
    }

    @Override
    public @Nullable Void visitMethod(MethodTree tree, @Nullable Void unused) {
      for (AnnotationTree annotation : tree.getModifiers().getAnnotations()) {
        if (isKernel(annotation.getAnnotationType().toString())) {
          needed.putIfAbsent(launcher(), new TreePath(getCurrentPath(), annotation));
        }
      }
      return super.visitMethod(tree, null);
    }

    private boolean isKernel(String annotation) {
      return annotation.equals("dev.kiln.Kernel")
          || (annotation.equals("Kernel")
              && getCurrentPath().getCompilationUnit().getImports().stream()
                  .map(imported -> imported.getQualifiedIdentifier().toString())
                  .anyMatch(Set.of("dev.kiln.Kernel", "dev.kiln.*")::contains));
    }

    private String launcher() {
      var classes = new ArrayList<CharSequence>();
      for (var around : getCurrentPath()) {
        if (around instanceof ClassTree type) {
          classes.add(0, type.getSimpleName());
        }
      }
      var home = getCurrentPath().getCompilationUnit().getPackageName();
      return (home == null ? "" : home + ".") + String.join("_", classes) + "Launcher";
    }
  }
}
