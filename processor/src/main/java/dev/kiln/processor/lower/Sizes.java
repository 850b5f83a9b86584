package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what a driver can know of the length of a private array when it builds a kernel. */
final class Sizes {
  private static final int MOST_PARTS = 4000;
  private static final int MOST_STEPS = 200;

  private final Lowering lowering;

  /** The variables that hold the length of an array, and where that may be. */
  private final Map<Expr, List<Place>> lengths = new HashMap<>();

  private int steps;

  Sizes(Lowering lowering) {
    this.lowering = lowering;
  }

  void note(Expr length, List<Place> places) {
    lengths.put(length, places);
  }

  /** The same value in terms of literals and specialised parameters alone. */
  Optional<Expr> constant(Expr value) {
    steps = 0;
    return exact(value, false);
  }

  /** The same, where each argument or length that it needs becomes specialised. */
  Optional<Expr> specialised(Expr value) {
    steps = 0;
    return exact(value, true);
  }

  /** A constant that the value is unlikely to exceed. The caller checks that it does not. */
  Optional<Expr> bound(Expr value) {
    steps = 0;
    return upper(value).filter(Sizes::isSmall);
  }

  /** Arrays that are sized by each other, as those of a growing table are, double their bounds. */
  private static boolean isSmall(Expr bound) {
    int[] parts = {0};
    return !bound.any(unused -> ++parts[0] > MOST_PARTS);
  }

  private Expr opened(Expr value) {
    if (value instanceof Expr.Get get && !lengths.containsKey(value)) {
      return lowering.out.definition(get.variable()).map(this::opened).orElse(value);
    } else if (value instanceof Expr.Convert widened
        && widened.type() == Primitive.INT
        && isInt(widened.operand())) {
      return opened(widened.operand());
    }
    return value instanceof Expr.Checked checked ? opened(checked.value()) : value;
  }

  private static boolean isInt(Expr value) {
    return value.type() instanceof Primitive type && type.fitsInt();
  }

  private Optional<Expr> exact(Expr given, boolean specialise) {
    Expr value = opened(given);
    if (++steps > MOST_STEPS || !isInt(value)) {
      return Optional.empty();
    } else if (value instanceof Expr.Binary binary
        && (!binary.operator().isDivision() || isPositive(binary.right()))) {
      return exact(binary.left(), specialise)
          .flatMap(
              a ->
                  exact(binary.right(), specialise)
                      .map(b -> Build.binary(binary.operator(), a, b)));
    } else if (value instanceof Expr.Host host && host.kind() != Expr.Host.Kind.SPECIAL) {
      return specialise ? ofHost(host, Input.Source.SIZE) : Optional.empty();
    }
    return Optional.of(Build.convert(Primitive.INT, value))
        .filter(unused -> value instanceof Expr.Literal || value instanceof Expr.Host);
  }

  private Optional<Expr> upper(Expr given) {
    Expr value = opened(given);
    List<Place> places = lengths.get(value);
    if (++steps > MOST_STEPS || !isInt(value)) {
      return Optional.empty();
    } else if (places != null) {
      return Optional.of(greatest(places.stream().map(this::capacity)));
    } else if (value instanceof Expr.Row row && row.length()) {
      return Optional.of(capacity(new Place(row.memory(), row.depth())));
    } else if (value instanceof Expr.Host host && host.kind() != Expr.Host.Kind.SPECIAL) {
      return ofHost(host, Input.Source.CAPACITY);
    } else if (value instanceof Expr.Select choice) {
      return both(choice.then(), choice.otherwise(), Sizes::max);
    } else if (value instanceof Expr.Intrinsic call && call.builtin().isMath("max")) {
      return both(call.operands().get(0), call.operands().get(1), Sizes::max);
    } else if (value instanceof Expr.Intrinsic call && call.builtin().isMath("min")) {
      return either(call.operands().get(0), call.operands().get(1));
    }
    return value instanceof Expr.Binary binary ? upper(binary) : exact(value, false);
  }

  private Optional<Expr> upper(Expr.Binary value) {
    Expr left = value.left();
    Expr right = opened(value.right());
    return switch (value.operator()) {
      case ADD, MULTIPLY -> both(left, right, (a, b) -> Build.binary(value.operator(), a, b));
      case AND -> either(left, right);
      case REMAINDER -> upper(right);
      case SUBTRACT -> difference(opened(left), right);
      case SHIFT_LEFT ->
          exact(right, true)
              .flatMap(by -> upper(left).map(most -> Build.binary(Operator.SHIFT_LEFT, most, by)));
      case DIVIDE, SHIFT_RIGHT, SHIFT_UNSIGNED ->
          upper(left)
              .map(most -> isPositive(right) ? Build.binary(value.operator(), most, right) : most);
      default -> Optional.empty();
    };
  }

  /** Such as {@code to - from}, where to is {@code from + width}. */
  private Optional<Expr> difference(Expr left, Expr right) {
    if (left instanceof Expr.Binary sum
        && sum.operator() == Operator.ADD
        && opened(sum.left()).equals(right)) {
      return upper(sum.right());
    }
    for (Expr width : left.operands()) {
      // This is width * (row + 1) - width * row.
      if (factor(left, width) instanceof Expr.Binary next
          && next.operator() == Operator.ADD
          && next.right().equals(Build.ONE)
          && opened(next.left()).equals(factor(right, width))) {
        return upper(width);
      }
    }
    return exact(right, true)
        .flatMap(
            less -> exact(left, true).map(whole -> Build.binary(Operator.SUBTRACT, whole, less)))
        .or(
            () ->
                upper(left)
                    .map(
                        most ->
                            right instanceof Expr.Literal
                                ? Build.binary(Operator.SUBTRACT, most, right)
                                : most));
  }

  /** What a product multiplies a value by; null if it is no such product. */
  private @Nullable Expr factor(Expr product, Expr value) {
    int side = product.operands().indexOf(value);
    return product instanceof Expr.Binary binary
            && binary.operator() == Operator.MULTIPLY
            && side >= 0
        ? opened(product.operands().get(1 - side))
        : null;
  }

  private Optional<Expr> both(Expr a, Expr b, BinaryOperator<Expr> join) {
    return upper(a).flatMap(first -> upper(b).map(second -> join.apply(first, second)));
  }

  private Optional<Expr> either(Expr a, Expr b) {
    return Stream.of(a, b)
        .map(this::opened)
        .filter(Sizes::isPositive)
        .findFirst()
        .or(() -> upper(a))
        .or(() -> upper(b));
  }

  private static boolean isPositive(Expr value) {
    return value instanceof Expr.Literal literal && literal.value().bits() > 0;
  }

  /** The same expression however it comes about, so that copying a copy needs no more room. */
  private Expr greatest(Stream<Expr> values) {
    List<Expr> all =
        values
            .flatMap(value -> maxima().getOrDefault(value, List.of(value)).stream())
            .distinct()
            .sorted(Comparator.comparing(Expr::toString))
            .toList();
    Expr greatest = max(all);
    maxima().put(greatest, all);
    return greatest;
  }

  private Map<Expr, List<Expr>> maxima() {
    return lowering.scope.attempts.maxima;
  }

  /** A length for memory that holds that many elements if it can. */
  Expr room(Expr bound, int most) {
    Expr fits =
        Build.binary(
            Operator.AND_THEN,
            Build.binary(Operator.GREATER_EQUAL, bound, Build.ZERO),
            Build.binary(Operator.LESS_EQUAL, bound, Build.integer(most)));
    Expr room = Build.select(fits, max(bound, Build.ONE), Build.integer(most));
    maxima().putIfAbsent(room, maxima().getOrDefault(bound, List.of(bound)));
    return room;
  }

  /** Each step names its operands twice, so a chain would grow exponentially. */
  private static Expr max(List<Expr> all) {
    int half = (all.size() + 1) / 2;
    return all.size() == 1
        ? all.get(0)
        : max(max(all.subList(0, half)), max(all.subList(half, all.size())));
  }

  private static Expr max(Expr a, Expr b) {
    return Build.select(Build.binary(Operator.LESS, a, b), b, a);
  }

  private Expr capacity(Place place) {
    Memory memory = place.memory();
    return memory.input() < 0
        ? memory.shape().get(place.depth())
        : input(Input.Source.CAPACITY, memory.name(), memory.input(), List.of(place.depth()));
  }

  private Optional<Expr> ofHost(Expr.Host host, Input.Source source) {
    return switch (host.kind()) {
      case VALUE -> Optional.of(input(source, host.name(), host.number(), host.path()));
      case LENGTH -> Optional.of(input(source, host.name(), host.number(), List.of(0)));
      default -> Optional.empty();
    };
  }

  private Expr input(Input.Source source, String name, int of, List<Integer> path) {
    String member =
        Stream.concat(Stream.of(of), path.stream())
            .map(String::valueOf)
            .collect(Collectors.joining(" "));
    return Lowering.as(
        Primitive.INT,
        lowering.scope.specialised(
            name + (source == Input.Source.SIZE ? "_fixed" : "_most"),
            Primitive.INT,
            source,
            "",
            member));
  }
}
