package dev.kiln.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** What the translators of one method share: its variables, its positions and its errors. */
final class MethodScope {
  final Javac javac;
  final TypeReader types;
  final Members members;
  final ExecutableElement method;
  final TypeElement owner;
  final Set<MethodRef> callees = new HashSet<>();
  final List<Node.Refused> refusals = new ArrayList<>();
  final SortedSet<Integer> reassigned = new TreeSet<>();
  final ExpressionTranslator expressions = new ExpressionTranslator(this);
  final StatementTranslator statements = new StatementTranslator(this);
  final CallTranslator calls = new CallTranslator(this);

  /** In a record's constructor, the variables that stand for its fields. */
  final Map<String, Local> fields = new LinkedHashMap<>();

  private final java.util.function.IntSupplier serials;
  private final Map<Element, Local> locals = new HashMap<>();
  private int numbers;

  MethodScope(
      Javac javac,
      TypeReader types,
      Members members,
      ExecutableElement method,
      java.util.function.IntSupplier serials) {
    this.javac = javac;
    this.types = types;
    this.members = members;
    this.method = method;
    this.serials = serials;
    owner = TypeReader.ownerOf(method);
  }

  /** A number for a variable or a label. */
  int nextNumber() {
    return numbers++;
  }

  Position at(TreePath path) {
    return javac.position(
        path, members.name(owner), method.getSimpleName().toString(), serials.getAsInt());
  }

  Node refuse(TreePath path, Problem problem, String... details) {
    var refused = new Node.Refused(problem, List.of(details), at(path));
    refusals.add(refused);
    return refused;
  }

  /** Refuses a type that a device lacks, unless javac has an error of its own for it. */
  Node refuseType(TreePath path, TypeMirror type) {
    if (TypeReader.isErroneous(type)) {
      return new Node.Erroneous();
    }
    return refuse(path, Problem.TYPE, type.getKind() == TypeKind.NULL ? "null" : "type " + type);
  }

  @Nullable Element element(TreePath path) {
    return javac.trees.getElement(path);
  }

  /** The device type of a tree; void if it has none. */
  Type type(TreePath path) {
    TypeMirror mirror = javac.trees.getTypeMirror(path);
    return mirror == null ? Marker.VOID : type(mirror);
  }

  Type type(TypeMirror mirror) {
    return types.read(mirror).orElse(Marker.VOID);
  }

  /** Declares a variable. Its type is void if a device lacks the real one. */
  Local declare(Element variable) {
    Local local = temporary(variable.getSimpleName().toString(), type(variable.asType()));
    locals.put(variable, local);
    return local;
  }

  Local temporary(String name, Type type) {
    return new Local(nextNumber(), name, type);
  }

  @Nullable Local local(Element variable) {
    return locals.get(variable);
  }

  /** {@code this}, which in a constructor is made of the fields assigned so far. */
  Node self() {
    return fields.isEmpty()
        ? new Node.Self()
        : new Node.Construct(
            (RecordType) type(owner.asType()),
            fields.values().stream().<Node>map(Node.Name::new).toList());
  }

  /** The receiver of a member that is named without one. */
  Node implicitReceiver(TreePath path, Element member) {
    var javacTypes = javac.types;
    boolean inherited =
        member.getEnclosingElement() instanceof TypeElement declaring
            && javacTypes.isSubtype(
                javacTypes.erasure(owner.asType()), javacTypes.erasure(declaring.asType()))
            && (declaring.equals(owner) || !member.getModifiers().contains(Modifier.PRIVATE));
    return inherited ? self() : refuseOuter(path);
  }

  /** The class through which a name, a selection or a method reference reaches a member. */
  String via(TreePath use, Element member) {
    TypeElement declaring = TypeReader.ownerOf(member);
    Tree qualifier =
        use.getLeaf() instanceof MemberSelectTree select
            ? select.getExpression()
            : use.getLeaf() instanceof MemberReferenceTree reference
                ? reference.getQualifierExpression()
                : null;
    List<TreePath> candidates = new ArrayList<>();
    if (qualifier != null) {
      candidates.add(new TreePath(use, qualifier));
    } else {
      for (TreePath around = use; around != null; around = around.getParentPath()) {
        if (around.getLeaf() instanceof ClassTree) {
          candidates.add(around);
        }
      }
      var file = new TreePath(use.getCompilationUnit());
      for (ImportTree imported : use.getCompilationUnit().getImports()) {
        if (imported.isStatic()
            && imported.getQualifiedIdentifier() instanceof MemberSelectTree select
            && (select.getIdentifier().equals(member.getSimpleName())
                || select.getIdentifier().contentEquals("*"))) {
          candidates.add(new TreePath(file, select.getExpression()));
        }
      }
    }
    var javacTypes = javac.types;
    for (TreePath candidate : candidates) {
      TypeMirror type = javac.trees.getTypeMirror(candidate);
      if (type != null
          && !member.getModifiers().contains(Modifier.PRIVATE)
          && javacTypes.asElement(javacTypes.erasure(type)) instanceof TypeElement heir
          && javacTypes.isSubtype(
              javacTypes.erasure(type), javacTypes.erasure(declaring.asType()))) {
        return members.name(heir);
      }
    }
    return members.name(declaring);
  }

  Node refuseOuter(TreePath path) {
    return refuse(
        path, Problem.CONSTRUCT, "an enclosing instance", "Pass what it needs as arguments.");
  }

  Node expression(TreePath parent, Tree tree) {
    return expressions.translate(new TreePath(parent, tree));
  }

  List<Node> expressions(TreePath parent, List<? extends Tree> trees) {
    return trees.stream().map(tree -> expression(parent, tree)).toList();
  }

  Node statement(TreePath parent, @Nullable Tree tree) {
    return tree == null
        ? new Node.Block(List.of())
        : statements.translate(new TreePath(parent, tree));
  }

  List<Node> statements(TreePath parent, List<? extends Tree> trees) {
    return trees.stream().map(tree -> statement(parent, tree)).toList();
  }
}
