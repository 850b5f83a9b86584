package dev.kiln.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.kiln.processor.model.ClassReader;
import dev.kiln.processor.model.TypeReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * Finds the chains of a top-level class and its launches that can take functions, in the order in
 * which javac writes them. Every class of a project comes through here, so it asks javac only for
 * what is already in the tree.
 */
final class SiteCalls extends TreePathScanner<@Nullable Void, @Nullable Void> {
  final List<Call> calls = new ArrayList<>();

  /** The chains that do not end in the expression that starts them. */
  final List<TreePath> unfinished = new ArrayList<>();

  private final Javac javac;
  private final Map<Tree, List<TreePath>> chains = new HashMap<>();
  private List<Tree> made = new ArrayList<>();

  /**
   * A launch, or the last step of a chain.
   *
   * @param chain its calls from the range on; empty for a launch
   * @param made the lambdas and method references of its method or lambda, up to the call
   */
  record Call(TreePath path, List<TreePath> chain, List<Tree> made) {}

  SiteCalls(Javac javac, TypeElement top) {
    this.javac = javac;
    TreePath root = javac.trees.getPath(top);
    if (root != null) {
      scan(root, null);
    }
  }

  boolean isEmpty() {
    return calls.isEmpty() && unfinished.isEmpty();
  }

  @Override
  public @Nullable Void visitClass(ClassTree tree, @Nullable Void unused) {
    // An unattributed class has no element, and asking for one would attribute it.
    if (javac.trees.getTypeMirror(getCurrentPath()) != null) {
      // Initialisers run before the body of a constructor.
      tree.getMembers().stream()
          .filter(member -> !(member instanceof MethodTree))
          .forEach(this::apart);
      tree.getMembers().stream().filter(MethodTree.class::isInstance).forEach(this::apart);
    }
    return null;
  }

  @Override
  public @Nullable Void visitForLoop(ForLoopTree tree, @Nullable Void unused) {
    scan(tree.getInitializer(), null);
    scan(tree.getCondition(), null);
    scan(tree.getStatement(), null);
    return scan(tree.getUpdate(), null);
  }

  @Override
  public @Nullable Void visitLambdaExpression(LambdaExpressionTree tree, @Nullable Void unused) {
    made.add(tree);
    apart(tree.getBody());
    return null;
  }

  @Override
  public @Nullable Void visitMemberReference(MemberReferenceTree tree, @Nullable Void unused) {
    super.visitMemberReference(tree, null);
    made.add(tree);
    if (tree.getName().contentEquals("range") && isRange(getCurrentPath())) {
      unfinished.add(getCurrentPath());
    }
    return null;
  }

  @Override
  public @Nullable Void visitMethodInvocation(MethodInvocationTree tree, @Nullable Void unused) {
    super.visitMethodInvocation(tree, null);
    TreePath path = getCurrentPath();
    List<TreePath> chain = chains.remove(tree);
    if (chain != null) {
      calls.add(new Call(path, chain, List.copyOf(made)));
    } else if (tree.getArguments().size() >= 2
        && tree.getMethodSelect() instanceof MemberSelectTree select) {
      var member = new TreePath(path, select);
      if (select.getIdentifier().contentEquals("range") && isRange(member)) {
        follow(path);
      } else if (javac.trees.getElement(member) instanceof ExecutableElement method
          && ClassReader.takesFunctions(method)) {
        calls.add(new Call(path, List.of(), List.copyOf(made)));
      }
    }
    return null;
  }

  private void apart(Tree code) {
    List<Tree> outer = made;
    made = new ArrayList<>();
    scan(code, null);
    made = outer;
  }

  private void follow(TreePath range) {
    List<TreePath> chain = new ArrayList<>(List.of(range));
    for (TreePath last = range; isChain(javac.trees.getTypeMirror(last)); chain.add(last)) {
      TreePath parent = last.getParentPath();
      while (parent.getLeaf() instanceof ParenthesizedTree) {
        parent = parent.getParentPath();
      }
      if (!(parent.getLeaf() instanceof MemberSelectTree)) {
        unfinished.add(last);
        return;
      } else if (!(javac.trees.getElement(parent) instanceof ExecutableElement step)) {
        return; // There is no such step, which javac reports.
      } else if (!isChain(TypeReader.ownerOf(step).asType())) {
        unfinished.add(last);
        return;
      }
      last = parent.getParentPath();
    }
    chains.put(chain.get(chain.size() - 1).getLeaf(), chain);
  }

  private boolean isRange(TreePath member) {
    return javac.trees.getElement(member) instanceof ExecutableElement method
        && TypeReader.ownerOf(method).getQualifiedName().contentEquals("dev.kiln.Device");
  }

  private static boolean isChain(@Nullable TypeMirror type) {
    return type instanceof DeclaredType declared
        && declared.asElement() instanceof TypeElement named
        && (named.getQualifiedName().contentEquals("dev.kiln.Chain")
            || isChain(named.getSuperclass()));
  }
}
