package dev.kiln.processor.front;

import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Finds the variables of the code round a local class or a lambda that it uses. */
final class Captures {
  private final Javac javac;
  private final Map<TypeElement, TreePath> paths;
  private final Map<TypeElement, List<VariableElement>> known = new HashMap<>();

  /** The paths are those of all classes of one top-level class. */
  Captures(Javac javac, Map<TypeElement, TreePath> paths) {
    this.javac = javac;
    this.paths = paths;
  }

  /** Those that a class keeps in fields. */
  List<VariableElement> of(TypeElement type) {
    TreePath path = paths.get(type);
    if (path == null
        || type.getNestingKind() == NestingKind.TOP_LEVEL
        || (type.getNestingKind() == NestingKind.MEMBER && !Members.hasOuter(type))) {
      return List.of();
    } else if (!known.containsKey(type)) {
      known.put(type, List.of());
      known.put(type, free(path));
    }
    return known.getOrDefault(type, List.of());
  }

  /** One of the two is then hidden, and is there for a local class that the code creates. */
  static boolean hasNamesake(VariableElement variable, List<VariableElement> all) {
    return all.stream()
        .anyMatch(
            other ->
                !other.equals(variable) && other.getSimpleName().equals(variable.getSimpleName()));
  }

  /** A class and those of its superclasses that are in this source. */
  List<TypeElement> lineage(TypeElement type) {
    List<TypeElement> all = new ArrayList<>();
    for (Element next = type;
        next instanceof TypeElement each && paths.containsKey(each);
        next = javac.types.asElement(each.getSuperclass())) {
      all.add(each);
    }
    return all;
  }

  /** Those that some code uses, in the order of their first use. */
  List<VariableElement> free(TreePath root) {
    Set<VariableElement> used = new LinkedHashSet<>();
    Set<Element> declared = new HashSet<>();
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void visitVariable(VariableTree tree, @Nullable Void unused) {
        declared.add(javac.trees.getElement(getCurrentPath()));
        return super.visitVariable(tree, null);
      }

      @Override
      public @Nullable Void visitIdentifier(IdentifierTree tree, @Nullable Void unused) {
        Element named = javac.trees.getElement(getCurrentPath());
        if (named instanceof VariableElement variable
            && !variable.getKind().isField()
            && variable.getConstantValue() == null) {
          used.add(variable);
        } else if (named instanceof TypeElement type) {
          lineage(type).forEach(each -> used.addAll(of(each)));
        }
        return null;
      }
    }.scan(root, null);
    used.removeAll(declared);
    return List.copyOf(used);
  }
}
