package dev.kiln.processor.front;

import com.sun.source.tree.AssertTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.tree.YieldTree;
import com.sun.source.util.SimpleTreeVisitor;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;

/** Translates statements. Every jump gets the number of its target. */
final class StatementTranslator extends SimpleTreeVisitor<Node, TreePath> {
  private static final Node NOTHING = new Node.Block(List.of());

  private final MethodScope scope;
  private final IdentityHashMap<Tree, Integer> labels = new IdentityHashMap<>();

  StatementTranslator(MethodScope scope) {
    this.scope = scope;
  }

  Node translate(TreePath path) {
    return path.getLeaf().accept(this, path);
  }

  @Override
  protected Node defaultAction(Tree tree, TreePath path) {
    return switch (tree.getKind()) {
      case EMPTY_STATEMENT, CLASS, RECORD, ENUM, INTERFACE -> NOTHING;
      case TRY -> new TryTranslator(scope, (TryTree) tree, path).translate();
      case SYNCHRONIZED ->
          scope.refuse(path, Problem.CONSTRUCT, "a lock", "Use Atomics or a barrier.");
      case ERRONEOUS -> new Node.Erroneous();
      default ->
          scope.refuse(
              path,
              Problem.CONSTRUCT,
              "this kind of statement",
              "Write it with the statements of Java 17.");
    };
  }

  @Override
  public Node visitBlock(BlockTree tree, TreePath path) {
    return new Node.Block(scope.statements(path, tree.getStatements()));
  }

  @Override
  public Node visitExpressionStatement(ExpressionStatementTree tree, TreePath path) {
    return scope.expression(path, tree.getExpression());
  }

  @Override
  public Node visitVariable(VariableTree tree, TreePath path) {
    if (!(scope.element(path) instanceof VariableElement variable)) {
      return new Node.Erroneous();
    }
    Local local = scope.declare(variable);
    Optional<String> mistake = Unrolls.mistake(variable, path);
    if (mistake.isPresent()) {
      return scope.refuse(path, Problem.UNROLL, mistake.get());
    } else if (variable.getConstantValue() != null) {
      return NOTHING;
    }
    Node value =
        tree.getInitializer() == null ? null : scope.expression(path, tree.getInitializer());
    Position at = scope.at(path);
    if (value != null && scope.reassigned.contains(local.number())) {
      // The variable is assigned inside its own initialiser.
      return new Node.Block(
          List.of(
              new Node.Declare(local, null, at), new Node.Assign(new Node.Name(local), value, at)));
    }
    return new Node.Declare(local, value, at);
  }

  @Override
  public Node visitIf(IfTree tree, TreePath path) {
    return new Node.If(
        scope.expression(path, tree.getCondition()),
        scope.statement(path, tree.getThenStatement()),
        scope.statement(path, tree.getElseStatement()));
  }

  @Override
  public Node visitWhileLoop(WhileLoopTree tree, TreePath path) {
    return new Node.Loop(
        label(tree),
        true,
        scope.expression(path, tree.getCondition()),
        scope.statement(path, tree.getStatement()),
        NOTHING,
        0);
  }

  @Override
  public Node visitDoWhileLoop(DoWhileLoopTree tree, TreePath path) {
    return new Node.Loop(
        label(tree),
        false,
        scope.expression(path, tree.getCondition()),
        scope.statement(path, tree.getStatement()),
        NOTHING,
        0);
  }

  @Override
  public Node visitForLoop(ForLoopTree tree, TreePath path) {
    List<Node> statements = new ArrayList<>(scope.statements(path, tree.getInitializer()));
    Node test =
        tree.getCondition() == null
            ? new Node.Literal(Constant.of(true))
            : scope.expression(path, tree.getCondition());
    statements.add(
        new Node.Loop(
            label(tree),
            true,
            test,
            scope.statement(path, tree.getStatement()),
            new Node.Block(scope.statements(path, tree.getUpdate())),
            Unrolls.of(scope, path, tree.getInitializer())));
    return new Node.Block(statements);
  }

  @Override
  public Node visitEnhancedForLoop(EnhancedForLoopTree tree, TreePath path) {
    Position at = scope.at(path);
    Local array = scope.temporary("items", scope.type(new TreePath(path, tree.getExpression())));
    Node source = scope.expression(path, tree.getExpression());
    var variablePath = new TreePath(path, tree.getVariable());
    Element variable = scope.element(variablePath);
    if (variable == null || source instanceof Node.Refused || source instanceof Node.Erroneous) {
      return source;
    } else if (!(array.type() instanceof ArrayType)) {
      return iteration(tree, path, source, scope.declare(variable));
    }
    Local index = scope.temporary("at", Primitive.INT);
    scope.reassigned.add(index.number());
    Node items = new Node.Name(array);
    Node position = new Node.Name(index);
    Node next =
        new Node.Declare(scope.declare(variable), new Node.Element(items, position, at), at);
    return new Node.Block(
        List.of(
            new Node.Declare(array, source, at),
            new Node.Declare(index, new Node.Literal(Constant.of(0)), at),
            new Node.Loop(
                label(tree),
                true,
                new Node.Binary(Operator.LESS, position, new Node.Length(items, at), at),
                new Node.Block(List.of(next, scope.statement(path, tree.getStatement()))),
                new Node.Update(
                    Primitive.INT,
                    position,
                    Operator.ADD,
                    new Node.Literal(Constant.of(1)),
                    false,
                    at),
                Unrolls.of(scope, path, List.of(tree.getVariable())))));
  }

  /** A for-each statement over an {@code Iterable}. */
  private Node iteration(EnhancedForLoopTree tree, TreePath path, Node source, Local variable) {
    Position at = scope.at(path);
    Local iterator = scope.temporary("iterator", ClassType.OBJECT);
    Node next = call("java.util.Iterator", "next", new Node.Name(iterator), at);
    return new Node.Block(
        List.of(
            new Node.Declare(iterator, call("java.lang.Iterable", "iterator", source, at), at),
            new Node.Loop(
                label(tree),
                true,
                call("java.util.Iterator", "hasNext", new Node.Name(iterator), at),
                new Node.Block(
                    List.of(
                        new Node.Declare(
                            variable,
                            new Node.Downcast(
                                variable.type() instanceof Primitive
                                    ? elementType(new TreePath(path, tree.getExpression()))
                                    : variable.type(),
                                next,
                                at),
                            at),
                        scope.statement(path, tree.getStatement()))),
                NOTHING,
                0)));
  }

  /** The erased type of what an {@code Iterable} gives. */
  private Type elementType(TreePath iterable) {
    var types = scope.javac.types;
    TypeMirror type = types.capture(scope.javac.trees.getTypeMirror(iterable));
    while (type instanceof TypeVariable variable) {
      type = types.capture(variable.getUpperBound());
    }
    Element parameter =
        scope.javac.elements.getTypeElement("java.lang.Iterable").getTypeParameters().get(0);
    return type instanceof DeclaredType declared
        ? scope.type(types.asMemberOf(declared, parameter))
        : ClassType.OBJECT;
  }

  private Node call(String owner, String name, Node receiver, Position at) {
    var ref = new MethodRef(owner, name, List.of());
    scope.callees.add(ref);
    return new Node.Call(ref, owner, receiver, List.of(), true, at);
  }

  @Override
  public Node visitLabeledStatement(LabeledStatementTree tree, TreePath path) {
    return new Node.Labelled(
        label(tree), tree.getLabel().toString(), scope.statement(path, tree.getStatement()));
  }

  @Override
  public Node visitBreak(BreakTree tree, TreePath path) {
    return enclosing(
            path,
            around ->
                tree.getLabel() == null
                    ? isLoop(around) || around instanceof SwitchTree
                    : hasLabel(around, tree.getLabel()))
        .<Node>map(target -> new Node.Break(label(target), null, scope.at(path)))
        .orElseGet(Node.Erroneous::new);
  }

  @Override
  public Node visitContinue(ContinueTree tree, TreePath path) {
    return enclosing(
            path,
            around -> tree.getLabel() == null ? isLoop(around) : hasLabel(around, tree.getLabel()))
        .<Node>map(target -> new Node.Continue(label(unlabelled(target))))
        .orElseGet(Node.Erroneous::new);
  }

  @Override
  public Node visitYield(YieldTree tree, TreePath path) {
    return enclosing(path, around -> around instanceof SwitchExpressionTree)
        .<Node>map(
            target ->
                new Node.Break(
                    label(target), scope.expression(path, tree.getValue()), scope.at(path)))
        .orElseGet(Node.Erroneous::new);
  }

  @Override
  public Node visitReturn(ReturnTree tree, TreePath path) {
    return new Node.Return(
        tree.getExpression() == null ? null : scope.expression(path, tree.getExpression()),
        scope.at(path));
  }

  @Override
  public Node visitSwitch(SwitchTree tree, TreePath path) {
    return switchOf(path, tree.getExpression(), tree.getCases(), Marker.VOID);
  }

  Node switchOf(TreePath path, ExpressionTree selector, List<? extends CaseTree> trees, Type type) {
    int label = label(path.getLeaf());
    Node value = scope.expression(path, selector);
    if (value instanceof Node.Refused) {
      return value;
    }
    var patterns = new Patterns(scope);
    boolean numbered = patterns.areNeeded(new TreePath(path, selector), trees);
    value =
        numbered
            ? patterns.choose(path, value, scope.unboxed(new TreePath(path, selector)), trees)
            : value;
    List<Node.Case> cases = new ArrayList<>();
    for (CaseTree tree : trees) {
      var casePath = new TreePath(path, tree);

      List<Node> statements;
      if (tree.getCaseKind() == CaseTree.CaseKind.STATEMENT) {
        statements = scope.statements(casePath, tree.getStatements());
      } else if (tree.getBody() instanceof ExpressionTree result
          && path.getLeaf() instanceof SwitchExpressionTree) {
        statements =
            List.of(new Node.Break(label, scope.expression(casePath, result), scope.at(casePath)));
      } else {
        Node body =
            tree.getBody() instanceof ExpressionTree effect
                ? scope.expression(casePath, effect)
                : scope.statement(casePath, tree.getBody());
        statements = List.of(body, new Node.Break(label, null, scope.at(casePath)));
      }
      cases.add(
          new Node.Case(
              numbered
                  ? List.of(new Node.Literal(Constant.of(cases.size())))
                  : scope.expressions(casePath, tree.getExpressions()),
              Patterns.isDefault(tree),
              statements));
    }
    return new Node.Switch(label, type, value, cases, scope.at(path));
  }

  @Override
  public Node visitThrow(ThrowTree tree, TreePath path) {
    return new Node.Raise(scope.expression(path, tree.getExpression()), scope.at(path));
  }

  @Override
  public Node visitAssert(AssertTree tree, TreePath path) {
    Node failed = new Node.Invert(scope.expression(path, tree.getCondition()));
    Position at = scope.at(path);
    List<Node> detail =
        tree.getDetail() == null ? List.of() : List.of(scope.expression(path, tree.getDetail()));
    var constructor =
        new MethodRef(
            "java.lang.AssertionError",
            "<init>",
            Collections.nCopies(detail.size(), ClassType.OBJECT.javaName()));
    return new Node.If(
        new Node.Asserting(scope.members.name(Members.topLevel(scope.owner))),
        new Node.If(
            failed, new Node.Raise(new Node.New(constructor, detail, Map.of(), at), at), NOTHING),
        NOTHING);
  }

  private int label(Tree target) {
    return labels.computeIfAbsent(target, unused -> scope.nextNumber());
  }

  private static Optional<Tree> enclosing(TreePath path, Predicate<Tree> wanted) {
    return java.util.stream.StreamSupport.stream(path.spliterator(), false)
        .filter(wanted)
        .findFirst();
  }

  private static boolean isLoop(Tree tree) {
    return tree instanceof ForLoopTree
        || tree instanceof EnhancedForLoopTree
        || tree instanceof WhileLoopTree
        || tree instanceof DoWhileLoopTree;
  }

  private static boolean hasLabel(Tree tree, CharSequence label) {
    return tree instanceof LabeledStatementTree labelled
        && labelled.getLabel().contentEquals(label);
  }

  private static Tree unlabelled(Tree tree) {
    return tree instanceof LabeledStatementTree labelled
        ? unlabelled(labelled.getStatement())
        : tree;
  }
}
