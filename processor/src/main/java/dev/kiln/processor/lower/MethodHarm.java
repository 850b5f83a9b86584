package dev.kiln.processor.lower;

import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.lower.TextMethods.Operand;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import dev.kiln.processor.tree.Nodes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one method for {@link Harms}. It knows no values, and errs towards harm: a device then runs
 * the method, with all that it knows.
 */
final class MethodHarm {
  private final Harms harms;
  private final Method method;
  private final Harms.Call call;
  private final List<Node> nodes;

  /** The variables whose values are being looked at, which may be made from their own. */
  private final Set<Integer> assumed = new HashSet<>();

  MethodHarm(Harms harms, Method method, Harms.Call call) {
    this.harms = harms;
    this.method = method;
    this.call = call;
    nodes = Nodes.within(method.body());
  }

  Harm find() {
    return Harm.worst(nodes.stream().map(node -> effects(node).or(faults(node))));
  }

  private Harm effects(Node node) {
    if (node instanceof Node.Assign assign) {
      return ofWrite(assign.target());
    } else if (node instanceof Node.Update update) {
      return ofWrite(update.target());
    } else if (node instanceof Node.Field field) {
      return harms.ofType(field.field().type());
    } else if (node instanceof Node.Ordinal constant) {
      return harms.ofType(constant.type());
    } else if (node instanceof Node.New made) {
      String type = made.constructor().owner();
      return ofCall(made.constructor(), made, made.arguments(), false)
          .or(harms.isThrowable(type) ? Harm.NONE : harms.ofType(type, true));
    } else if (node instanceof Node.Call inner) {
      return ofCall(inner.method(), inner.receiver(), inner.arguments(), inner.virtual());
    }
    return node instanceof Node.Refused ? Harm.EFFECTS : Harm.NONE;
  }

  private Harm ofWrite(Node target) {
    boolean unseen =
        target instanceof Node.Field field
            ? isOwn(field.receiver())
            : !(target instanceof Node.Element element) || isOwn(element.array());
    if (!unseen && target instanceof Node.Field field && field.field().type().isValue()) {
      harms.assigned.add(field.field().owner());
    } else if (!unseen
        && target instanceof Node.Element element
        && element.array() instanceof Node.Name array
        && method.parameters().contains(array.local())
        && !HostAccess.isObject(array.local().type())) {
      harms.assigned.add(array.local().type().javaName());
    }
    return unseen ? Harm.NONE : Harm.EFFECTS;
  }

  private Harm ofCall(MethodRef ref, @Nullable Node receiver, List<Node> given, boolean virtual) {
    boolean unboxes =
        IntStream.range(0, given.size())
            .anyMatch(i -> Boxes.primitive(ref.parameters().get(i)) != null && isBox(given.get(i)));
    if (TextMethods.isHarmlessLibrary(ref) || setsItsFirstCause(ref, receiver, given)) {
      return Harm.NONE;
    }
    Harm before = unboxes || (receiver != null && !isPresent(receiver)) ? Harm.FAULTS : Harm.NONE;
    boolean ofSelf = receiver instanceof Node.Self && virtual && !call.self().isEmpty();
    if (Deferred.isJdk(ref.owner())) {
      Node changed = receiver != null || given.isEmpty() ? receiver : changedBy(ref, given);
      if (TextMethods.changes(ref, receiver == null) && !isOwn(changed)) {
        return Harm.EFFECTS;
      }
      List<Operand> operands =
          Stream.concat(
                  Stream.ofNullable(ref.name().equals("<init>") ? null : receiver), given.stream())
              .map(this::operand)
              .toList();
      Harm overriding =
          ofSelf ? harms.ofVirtual(new Harms.Call(ref, call.self(), Set.of())) : before;
      return before
          .or(overriding)
          .or(TextMethods.thrown(ref, operands).isPresent() ? Harm.FAULTS : Harm.NONE);
    }
    Set<Integer> own = new HashSet<>();
    IntStream.range(-1, given.size())
        .filter(i -> isOwn(i < 0 ? receiver : given.get(i)))
        .forEach(own::add);
    String self =
        receiver instanceof Node.Self
            ? call.self()
            : receiver instanceof Node.New made ? made.constructor().owner() : "";
    var inner = new Harms.Call(ref, self, own);
    return before.or(virtual ? harms.ofVirtual(inner) : harms.of(inner));
  }

  /** As in a constructor that has {@code super(message); initCause(cause);}. */
  private boolean setsItsFirstCause(MethodRef ref, @Nullable Node receiver, List<Node> given) {
    if (!ref.name().equals("initCause")
        || !Deferred.isJdk(ref.owner())
        || !(receiver instanceof Node.Self)
        || !(given.get(0) instanceof Node.Name cause)
        || !method.parameters().contains(cause.local())) {
      return false;
    }
    List<MethodRef> own =
        nodes.stream()
            .flatMap(
                node ->
                    node instanceof Node.Call inner && inner.receiver() instanceof Node.Self
                        ? Stream.of(inner.method())
                        : Stream.empty())
            .filter(other -> !other.name().equals("<init>") || !harms.leavesTheCause(other))
            .toList();
    return method.ref().name().equals("<init>")
        && own.size() == 1
        && nodes.stream().noneMatch(Node.Loop.class::isInstance);
  }

  private static Node changedBy(MethodRef ref, List<Node> arguments) {
    return arguments.get(ref.name().equals("arraycopy") ? 2 : 0);
  }

  private Harm faults(Node node) {
    boolean may;
    if (node instanceof Node.Binary binary) {
      may =
          (binary.operator().isDivision() && !isSafeDivision(binary.left(), binary.right()))
              || isBox(binary.left())
              || isBox(binary.right());
    } else if (node instanceof Node.Update update) {
      may =
          (update.operator().isDivision() && !isSafeDivision(update.target(), update.value()))
              || isBox(update.target())
              || isBox(update.value());
    } else if (node instanceof Node.Field field) {
      may = field.receiver() != null && !isPresent(field.receiver());
    } else if (node instanceof Node.Length length) {
      may = !isPresent(length.array());
    } else if (node instanceof Node.NewArray array) {
      may = !array.lengths().stream().allMatch(length -> sign(length) >= 0);
    } else {
      may =
          node instanceof Node.Element
              || node instanceof Node.Raise
              || node instanceof Node.Downcast
              || node instanceof Node.NonNull
              || node instanceof Node.Switch
              || usedAsNumbers(node).anyMatch(this::isBox);
    }
    return may ? Harm.FAULTS : Harm.NONE;
  }

  /** Trees do not say where a box is opened. */
  private Stream<Node> usedAsNumbers(Node node) {
    if (node instanceof Node.Declare declare && declare.local().type() instanceof Primitive) {
      return Stream.ofNullable(declare.value());
    } else if (node instanceof Node.Assign assign && type(assign.target()) instanceof Primitive) {
      return Stream.of(assign.value());
    } else if (node instanceof Node.Return end && method.result() instanceof Primitive) {
      return Stream.ofNullable(end.value());
    } else if (node instanceof Node.Conditional choice) {
      return choice.type() instanceof Primitive
          ? Stream.of(choice.test(), choice.then(), choice.otherwise())
          : Stream.of(choice.test());
    } else if (node instanceof Node.If branch) {
      return Stream.of(branch.test());
    } else if (node instanceof Node.Cast cast) {
      return Stream.of(cast.operand());
    } else if (node instanceof Node.Negate negate) {
      return Stream.of(negate.operand());
    }
    return node instanceof Node.Invert invert ? Stream.of(invert.operand()) : Stream.empty();
  }

  private boolean isBox(Node node) {
    Type type = type(node);
    return type != null && !(type instanceof Primitive) && !isPresent(node);
  }

  private static boolean isSafeDivision(Node left, Node right) {
    return sign(right) > 0
        || Stream.of(left, right)
            .anyMatch(side -> type(side) instanceof Primitive type && type.isFloating());
  }

  /** That of a constant, and otherwise -1. */
  private static int sign(Node node) {
    return node instanceof Node.Literal literal ? Long.signum(literal.value().bits()) : -1;
  }

  /** Its type, where the node says it. */
  static @Nullable Type type(Node node) {
    if (node instanceof Node.Name name) {
      return name.local().type();
    } else if (node instanceof Node.Field field) {
      return field.field().type();
    } else if (node instanceof Node.Literal literal) {
      return literal.value().type();
    }
    return node instanceof Node.Cast cast ? cast.type() : null;
  }

  private Operand operand(Node node) {
    if (node instanceof Node.Text text) {
      return Operand.constant(text.value());
    } else if (node instanceof Node.Literal literal) {
      return Operand.constant(literal.value());
    } else if (node instanceof Node.ArrayLiteral array) {
      return Operand.array(array.elements().stream().map(this::operand).toList());
    }
    Type type = type(node);
    return Operand.of(type == null ? "" : type.javaName(), isPresent(node));
  }

  /** Whether it is an object that was made for this call, so that no one else sees it change. */
  private boolean isOwn(@Nullable Node node) {
    if (node instanceof Node.Name name) {
      int position = method.parameters().indexOf(name.local());
      return (position < 0 || call.own().contains(position)) && always(name.local(), this::isOwn);
    } else if (node instanceof Node.Call inner) {
      return TextMethods.givesItsReceiver(inner.method())
          ? isOwn(inner.receiver())
          : TextMethods.givesANewObject(inner.method());
    } else if (node instanceof Node.Downcast cast) {
      return isOwn(cast.value());
    }
    return node instanceof Node.Self ? call.own().contains(-1) : isNew(node);
  }

  private static boolean isNew(@Nullable Node node) {
    return node instanceof Node.New
        || node instanceof Node.NewArray
        || node instanceof Node.ArrayLiteral;
  }

  private boolean isPresent(Node node) {
    if (type(node) instanceof Primitive) {
      return true;
    } else if (node instanceof Node.Name name) {
      return !method.parameters().contains(name.local()) && always(name.local(), this::isPresent);
    } else if (node instanceof Node.Call inner) {
      return TextMethods.neverGivesNull(inner.method());
    } else if (node instanceof Node.Field field) {
      return field.receiver() == null
          && field.field().isFinal()
          && Deferred.isJdk(field.field().owner())
          && !(field.field().type() instanceof ArrayType);
    }
    return isNew(node)
        || node instanceof Node.Self
        || node instanceof Node.Text
        || node instanceof Node.Concat
        || node instanceof Node.Ordinal
        || node instanceof Node.ClassLiteral;
  }

  /** Whether all that the method itself assigns to a variable passes a test. */
  private boolean always(Local local, Predicate<Node> test) {
    if (!assumed.add(local.number())) {
      return true;
    }
    List<Node> values = nodes.stream().flatMap(node -> assigned(node, local)).toList();
    // A lambda's parameter and a caught exception get no value here.
    boolean all =
        (!values.isEmpty() || method.parameters().contains(local))
            && values.stream().allMatch(test);
    assumed.remove(local.number());
    return all;
  }

  private static Stream<Node> assigned(Node node, Local local) {
    if (node instanceof Node.Declare declare && declare.local().number() == local.number()) {
      return Stream.ofNullable(declare.value());
    }
    return node instanceof Node.Assign assign
            && assign.target() instanceof Node.Name name
            && name.local().number() == local.number()
        ? Stream.of(assign.value())
        : Stream.empty();
  }
}
