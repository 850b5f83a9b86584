package dev.kiln.processor.front;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnionTypeTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;

/** Translates a try statement, and writes out its resources as the language defines them. */
final class TryTranslator {
  private static final String THROWABLE = "java.lang.Throwable";
  private static final MethodRef CLOSE =
      new MethodRef("java.lang.AutoCloseable", "close", List.of());
  private static final MethodRef SUPPRESS =
      new MethodRef(THROWABLE, "addSuppressed", List.of(THROWABLE));

  private final MethodScope scope;
  private final TryTree tree;
  private final TreePath path;

  TryTranslator(MethodScope scope, TryTree tree, TreePath path) {
    this.scope = scope;
    this.tree = tree;
    this.path = path;
  }

  Node translate() {
    Node body = from(0);
    List<Node.Catch> catches = new ArrayList<>();
    for (CatchTree clause : tree.getCatches()) {
      var clausePath = new TreePath(path, clause);
      var parameter = new TreePath(clausePath, clause.getParameter());
      Element variable = scope.element(parameter);
      if (variable == null) {
        return new Node.Erroneous();
      }
      Tree type = clause.getParameter().getType();
      List<? extends Tree> types =
          type instanceof UnionTypeTree union ? union.getTypeAlternatives() : List.of(type);
      catches.add(
          new Node.Catch(
              types.stream()
                  .map(one -> scope.type(new TreePath(parameter, one)).javaName())
                  .toList(),
              scope.declare(variable),
              scope.statement(clausePath, clause.getBlock())));
    }
    Tree finalizer = tree.getFinallyBlock();
    return new Node.Try(
        body, catches, finalizer == null ? null : scope.statement(path, finalizer), scope.at(path));
  }

  /** The block, inside the resources from that position on. */
  private Node from(int position) {
    if (position == tree.getResources().size()) {
      return scope.statement(path, tree.getBlock());
    }
    Tree resource = tree.getResources().get(position);
    var resourcePath = new TreePath(path, resource);
    Position at = scope.at(resourcePath);
    Node opening =
        resource instanceof VariableTree
            ? scope.statement(path, resource)
            : new Node.Declare(
                scope.temporary("resource", ClassType.OBJECT),
                scope.expression(path, resource),
                at);
    if (!(opening instanceof Node.Declare opened)) {
      return opening;
    }
    Local failure = scope.temporary("failure", ClassType.OBJECT);
    scope.reassigned.add(failure.number());
    Local caught = scope.temporary("caught", ClassType.OBJECT);
    Node noting =
        new Node.Block(
            List.of(
                new Node.Assign(new Node.Name(failure), new Node.Name(caught), at),
                new Node.Raise(new Node.Name(caught), at)));
    Node close =
        new Node.Call(CLOSE, CLOSE.owner(), new Node.Name(opened.local()), List.of(), true, at);
    Node suppress =
        new Node.Call(
            SUPPRESS, THROWABLE, new Node.Name(failure), List.of(new Node.Name(caught)), true, at);
    Node closing =
        new Node.If(
            isNull(failure, at),
            close,
            new Node.Try(close, catchingAll(caught, suppress), null, at));
    return new Node.Block(
        List.of(
            opened,
            new Node.Declare(failure, new Node.Null(), at),
            new Node.Try(
                from(position + 1),
                catchingAll(caught, noting),
                new Node.If(isNull(opened.local(), at), new Node.Block(List.of()), closing),
                at)));
  }

  private static List<Node.Catch> catchingAll(Local exception, Node body) {
    return List.of(new Node.Catch(List.of(THROWABLE), exception, body));
  }

  private static Node isNull(Local local, Position at) {
    return new Node.Same(new Node.Name(local), new Node.Null(), at);
  }
}
