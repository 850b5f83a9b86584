package dev.kiln.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.kiln.processor.tree.FieldRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** The classes that the initialisers of fields make, noted before javac lowers their trees. */
public final class FieldInitialisers {
  private final Javac javac;
  private final Map<List<String>, List<String>> made = new HashMap<>();

  public FieldInitialisers(Javac javac) {
    this.javac = javac;
  }

  /** Empty if the field's class is not of this compilation. */
  public Optional<List<String>> madeFor(FieldRef field) {
    return Optional.ofNullable(made.get(List.of(field.owner(), field.name())));
  }

  /** Notes the fields of a class that has been analysed, and of its member classes. */
  public void note(TypeElement type) {
    TreePath path = javac.trees.getPath(type);
    if (path != null) {
      note(path);
    }
  }

  private void note(TreePath type) {
    for (Tree member : ((ClassTree) type.getLeaf()).getMembers()) {
      var path = new TreePath(type, member);
      if (member instanceof ClassTree) {
        note(path);
      } else if (member instanceof VariableTree field
          && field.getInitializer() != null
          && javac.trees.getElement(type) instanceof TypeElement owner) {
        made.put(
            List.of(name(owner), field.getName().toString()),
            classes(new TreePath(path, field.getInitializer())));
      }
    }
  }

  /** What follows a {@code new}, and the result of a factory method. */
  private List<String> classes(TreePath initialiser) {
    List<String> found = new ArrayList<>();
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void visitNewClass(NewClassTree tree, @Nullable Void unused) {
        add();
        return super.visitNewClass(tree, null);
      }

      @Override
      public @Nullable Void visitMethodInvocation(
          MethodInvocationTree tree, @Nullable Void unused) {
        add();
        return super.visitMethodInvocation(tree, null);
      }

      private void add() {
        if (javac.trees.getTypeMirror(getCurrentPath()) instanceof DeclaredType type
            && type.getKind() == TypeKind.DECLARED) {
          found.add(name((TypeElement) type.asElement()));
        }
      }
    }.scan(initialiser, null);
    return found;
  }

  private String name(TypeElement type) {
    return javac.elements.getBinaryName(type).toString();
  }
}
