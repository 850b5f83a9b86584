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
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** What the translators of one method share: its variables, its positions and its errors. */
final class MethodScope {
  final Javac javac;
  final TypeReader types;
  final Members members;

  /** The method, or for an initialiser its field or its class. */
  final Element member;

  final TypeElement owner;
  final Set<MethodRef> callees = new HashSet<>();
  final List<Node.Refused> refusals = new ArrayList<>();
  final SortedSet<Integer> reassigned = new TreeSet<>();
  final ExpressionTranslator expressions = new ExpressionTranslator(this);
  final StatementTranslator statements = new StatementTranslator(this);
  final CallTranslator calls = new CallTranslator(this);
  final Erasure erasure = new Erasure(this);

  /** Whether it uses {@code this}. */
  boolean usesSelf;

  /** The variable that stands for {@code this}, in code that is taken out of its method. */
  @Nullable Local receiver;

  final Captures captures;

  /** Whether it assigns a field of its own object. */
  boolean setsFields;

  /** For each lambda being translated, the variables that are used in it. */
  final Deque<Set<Local>> lambdas = new ArrayDeque<>();

  private final java.util.function.IntSupplier serials;
  private final Map<Element, Local> locals = new HashMap<>();
  private int numbers;

  MethodScope(
      Javac javac,
      TypeReader types,
      Members members,
      Captures captures,
      Element member,
      java.util.function.IntSupplier serials) {
    this.javac = javac;
    this.types = types;
    this.members = members;
    this.captures = captures;
    this.member = member;
    this.serials = serials;
    owner = member instanceof TypeElement type ? type : TypeReader.ownerOf(member);
  }

  /** A number for a variable or a label. */
  int nextNumber() {
    return numbers++;
  }

  Position at(TreePath path) {
    return javac.position(
        path, members.name(owner), member.getSimpleName().toString(), serials.getAsInt());
  }

  Node refuse(TreePath path, Problem problem, String... details) {
    var refused = new Node.Refused(problem, List.of(details), at(path));
    refusals.add(refused);
    return refused;
  }

  @Nullable Element element(TreePath path) {
    return javac.trees.getElement(path);
  }

  /** The erased type of a tree; void if it has none. */
  Type type(TreePath path) {
    TypeMirror mirror = javac.trees.getTypeMirror(path);
    return mirror == null ? Marker.VOID : type(mirror);
  }

  Type type(TypeMirror mirror) {
    return mirror.getKind().isPrimitive() || mirror.getKind() == TypeKind.VOID
        ? types.any(mirror)
        : mirror.getKind() == TypeKind.PACKAGE || mirror.getKind() == TypeKind.EXECUTABLE
            ? Marker.VOID
            : types.any(javac.types.erasure(mirror));
  }

  /** The primitive that an expression is, or that is in its box. */
  Optional<Primitive> unboxed(TreePath path) {
    Type type = type(path);
    return Stream.of(Primitive.values())
        .filter(
            primitive ->
                primitive.equals(type)
                    || members
                        .name(
                            javac.types.boxedClass(
                                javac.types.getPrimitiveType(TypeKind.valueOf(primitive.name()))))
                        .equals(type.javaName()))
        .findFirst();
  }

  Local declare(Element variable) {
    Local local = temporary(variable.getSimpleName().toString(), type(variable.asType()));
    locals.put(variable, local);
    return local;
  }

  Local temporary(String name, Type type) {
    return new Local(nextNumber(), name, type);
  }

  /** A variable of this method, or one that its class has captured. */
  Node variable(TreePath path, VariableElement variable) {
    Local local = locals.get(variable);
    if (local != null) {
      return use(local);
    }
    // The field is known by the variable's name.
    return Captures.hasNamesake(variable, captures.of(owner))
        ? refuse(
            path,
            Problem.CONSTRUCT,
            "a class that captures two variables named " + variable.getSimpleName(),
            "Rename one.")
        : new Node.Field(captured(owner, variable), self(), at(path));
  }

  Node use(Local local) {
    lambdas.forEach(used -> used.add(local));
    return new Node.Name(local);
  }

  FieldRef captured(TypeElement type, VariableElement variable) {
    return members.captured(type, variable, type(variable.asType()));
  }

  Node self() {
    usesSelf = true;
    return receiver == null ? new Node.Self() : use(receiver);
  }

  /** The receiver of a member that is named without one. */
  Node implicitReceiver(TreePath path, Element member) {
    TypeElement declaring = TypeReader.ownerOf(member);
    return instance(
        path,
        type ->
            type.equals(declaring)
                || (!member.getModifiers().contains(Modifier.PRIVATE)
                    && javac.types.isSubtype(
                        javac.types.erasure(type.asType()),
                        javac.types.erasure(declaring.asType()))));
  }

  /** {@code this}, or the nearest instance round it, whose class is wanted. */
  Node instance(TreePath path, Predicate<TypeElement> wanted) {
    Node instance = self();
    for (TypeElement type = owner; !wanted.test(type); type = Members.outer(type)) {
      if (!Members.hasOuter(type)) {
        return new Node.Erroneous();
      }
      instance = new Node.Field(members.outerField(type), instance, at(path));
    }
    return instance;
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
