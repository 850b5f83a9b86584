package dev.kiln.processor.front;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** The classes that the initialisers of fields make, noted before javac lowers their trees. */
public final class FieldInitialisers {
  private final Javac javac;
  private final Map<List<String>, List<String>> made = new HashMap<>();

  /** By top-level class, those that any of its code makes. */
  private final Map<String, List<String>> anywhere = new HashMap<>();

  private final Map<List<String>, List<MethodRef>> factories = new HashMap<>();

  public FieldInitialisers(Javac javac) {
    this.javac = javac;
  }

  public List<String> madeFor(FieldRef field) {
    return made.getOrDefault(List.of(field.owner(), field.name()), List.of());
  }

  public List<String> madeIn(String unit) {
    return anywhere.getOrDefault(unit, List.of());
  }

  /** Notes all the code of a top-level class with kernels, whose arguments it may make. */
  public void noteWhole(TypeElement type) {
    TreePath path = javac.trees.getPath(type);
    if (path != null) {
      anywhere.put(name(type), classes(path, new ArrayList<>()).stream().distinct().toList());
    }
  }

  /** The static methods of libraries that a field's initialisers call for an object. */
  public List<MethodRef> factoriesOf(FieldRef field) {
    return factories.getOrDefault(List.of(field.owner(), field.name()), List.of());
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
      } else if (member instanceof VariableTree field) {
        note(path, field.getInitializer());
      } else if (!(member instanceof MethodTree method)
          || method.getName().contentEquals("<init>")) {
        new TreePathScanner<@Nullable Void, @Nullable Void>() {
          @Override
          public @Nullable Void visitAssignment(AssignmentTree tree, @Nullable Void unused) {
            note(new TreePath(getCurrentPath(), tree.getVariable()), tree.getExpression());
            return null;
          }
        }.scan(path, null);
      }
    }
  }

  private void note(TreePath target, @Nullable Tree value) {
    if (javac.trees.getElement(target) instanceof VariableElement field
        && field.getEnclosingElement() instanceof TypeElement owner) {
      List<String> key = List.of(name(owner), field.getSimpleName().toString());
      List<MethodRef> called = factories.computeIfAbsent(key, unused -> new ArrayList<>());
      made.computeIfAbsent(key, unused -> new ArrayList<>())
          .addAll(value == null ? List.of() : classes(new TreePath(target, value), called));
    }
  }

  /**
   * What follows a {@code new}, and the result of a factory method. It adds libraries' factories to
   * a list.
   */
  private List<String> classes(TreePath initialiser, List<MethodRef> called) {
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
        if (javac.trees.getElement(getCurrentPath()) instanceof ExecutableElement method
            && method.getModifiers().contains(Modifier.STATIC)
            && method.getReturnType().getKind() == TypeKind.DECLARED
            && method.getEnclosingElement() instanceof TypeElement owner
            && !name(owner).startsWith("java.")
            && !javac.hasSource(owner)) {
          called.add(new Members(javac).ref(method));
        }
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
