package dev.kiln.processor.bytecode;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.Node;

/** The JVM has only ints where Java has booleans, and jumps where it has their operators. */
final class Booleans {
  static final Node TRUE = new Node.Literal(Constant.of(true));
  static final Node FALSE = new Node.Literal(Constant.of(false));
  static final Node ONE = new Node.Literal(Constant.of(1));
  static final Node ZERO = new Node.Literal(Constant.of(0));

  private Booleans() {}

  static Node not(Node test) {
    if (test instanceof Node.Invert inverted) {
      return inverted.operand();
    } else if (test instanceof Node.Literal) {
      return test.equals(TRUE) ? FALSE : TRUE;
    } else if (test instanceof Node.Binary lazy && lazy.operator().isLazy()) {
      Operator dual = lazy.operator() == Operator.AND_THEN ? Operator.OR_ELSE : Operator.AND_THEN;
      return new Node.Binary(dual, not(lazy.left()), not(lazy.right()), lazy.at());
    }
    return new Node.Invert(test);
  }

  /** {@code test ? then : otherwise} on booleans. */
  static Node choose(Node test, Node then, Node otherwise, Position at) {
    if (then instanceof Node.Literal && otherwise.equals(not(then))) {
      return then.equals(TRUE) ? test : not(test);
    } else if (otherwise.equals(FALSE)) {
      return new Node.Binary(Operator.AND_THEN, test, then, at);
    } else if (then.equals(TRUE)) {
      return new Node.Binary(Operator.OR_ELSE, test, otherwise, at);
    } else if (then instanceof Node.Literal || otherwise instanceof Node.Literal) {
      return choose(not(test), otherwise, then, at);
    }
    return new Node.Conditional(Primitive.BOOLEAN, test, then, otherwise, at);
  }

  static Node toInt(Node test, Position at) {
    return new Node.Conditional(Primitive.INT, test, ONE, ZERO, at);
  }

  static Node fromInt(Node value, Position at) {
    if (value instanceof Node.Literal) {
      return value.equals(ZERO) ? FALSE : TRUE;
    } else if (value instanceof Node.Conditional choice && isBit(choice)) {
      return choose(choice.test(), fromInt(choice.then(), at), fromInt(choice.otherwise(), at), at);
    }
    return new Node.Binary(Operator.NOT_EQUAL, value, ZERO, at);
  }

  /** Whether an int is plainly 0 or 1. */
  static boolean isBit(Node value) {
    return value instanceof Node.Conditional choice
        ? isBit(choice.then()) && isBit(choice.otherwise())
        : value.equals(ZERO) || value.equals(ONE);
  }
}
