package dev.kiln.tests.generator;

import dev.kiln.tests.generator.Body.Use;
import java.util.ArrayList;
import java.util.List;

/** Expressions of every primitive type, with side effects anywhere. Each is a primary. */
final class Expressions {
  private static final List<Type> UP_TO_INT = List.of(Type.BYTE, Type.SHORT, Type.CHAR, Type.INT);

  private final Body body;
  private final Dice dice;

  Expressions(Body body) {
    this.body = body;
    this.dice = body.dice;
  }

  /** An expression of exactly this type. */
  String of(Type type, int depth) {
    if (depth <= 0) {
      return leaf(type);
    }
    int below = depth - 1;
    return switch (dice.below(16)) {
      case 0 -> leaf(type);
      case 1, 2 -> effect(type, below);
      case 3 ->
          "(%s ? %s : %s)".formatted(of(Type.BOOLEAN, below), of(type, below), of(type, below));
      case 4 -> dice.percent(40) ? switched(type, below) : call(type, below);
      case 5, 6 -> builtIn(type, below);
      case 7 -> type == Type.BOOLEAN ? test(below) : cast(type, below);
      default ->
          switch (type) {
            case BOOLEAN -> test(below);
            case BYTE, SHORT, CHAR -> cast(type, depth);
            default -> arithmetic(type, below);
          };
    };
  }

  private String leaf(Type type) {
    var names = new ArrayList<>(body.names(Use.READ, type));
    names.addAll(body.names(Use.ASSIGN, type));
    if (dice.percent(20)) {
      return type.literal(dice);
    }
    if (!body.names(Use.ARRAY, type).isEmpty() && dice.percent(25)) {
      return element(type, 0);
    }
    return names.isEmpty() ? type.fromInt("acc") : dice.pick(names);
  }

  private String element(Type type, int depth) {
    String index = dice.percent(30) ? "" + dice.below(4) : of(Type.INT, depth) + " & 3";
    return dice.pick(body.names(Use.ARRAY, type)) + "[" + index + "]";
  }

  private String cast(Type type, int depth) {
    Type from = dice.pick(Type.NUMBERS);
    return "((" + type + ") " + of(from, UP_TO_INT.contains(from) ? depth - 1 : depth) + ")";
  }

  /** A type that binary numeric promotion with this one widens to this one. */
  private Type narrower(Type type) {
    return dice.pick(Type.NUMBERS.stream().filter(t -> t.compareTo(type) <= 0).toList());
  }

  private String arithmetic(Type type, int depth) {
    String left = of(type == Type.INT && dice.percent(30) ? dice.pick(UP_TO_INT) : type, depth);
    if (dice.percent(10)) {
      return "(" + dice.word(type.isReal() ? "- - +" : "- ~ +") + left + ")";
    }
    if (!type.isReal() && dice.percent(20)) {
      String count = of(dice.pick(Type.INTEGERS), depth);
      return "(" + left + " " + dice.word("<< >> >>>") + " " + count + ")";
    }
    String right = of(dice.percent(60) ? type : narrower(type), depth);
    if (dice.percent(6)) {
      return "(%s ? %s : %s)"
          .formatted(of(Type.BOOLEAN, depth), of(narrower(type), depth), of(type, depth));
    }
    String operator = dice.word(type.isReal() ? "+ + - - * * / / %" : "+ + - - * * / % & | ^");
    if (dice.percent(50)) {
      return "(" + left + " " + operator + " " + divisor(operator, type, right) + ")";
    }
    return "(" + right + " " + operator + " " + divisor(operator, type, left) + ")";
  }

  /** Mostly not zero, because a program that always faults shows little. */
  private String divisor(String operator, Type type, String value) {
    boolean divides = operator.equals("/") || operator.equals("%");
    return divides && !type.isReal() && dice.percent(96) ? "(" + value + " | 1)" : value;
  }

  private String test(int depth) {
    if (dice.percent(10)) {
      return "(!" + of(Type.BOOLEAN, depth) + ")";
    }
    if (dice.percent(35)) {
      String operator = dice.word("&& && || || & | ^ == !=");
      return "(" + of(Type.BOOLEAN, depth) + " " + operator + " " + of(Type.BOOLEAN, depth) + ")";
    }
    Type left = dice.pick(Type.NUMBERS);
    Type right = dice.percent(60) ? left : dice.pick(Type.NUMBERS);
    return "("
        + of(left, depth)
        + " "
        + dice.word("< <= > >= == !=")
        + " "
        + of(right, depth)
        + ")";
  }

  private String effect(Type type, int depth) {
    String assignment = assignment(type, depth);
    return assignment.isEmpty() ? leaf(type) : "(" + assignment + ")";
  }

  /** An assignment or increment, or nothing if there is no variable of the type. */
  String assignment(Type type, int depth) {
    List<String> variables = body.names(Use.ASSIGN, type);
    boolean inArray = !body.names(Use.ARRAY, type).isEmpty() && dice.percent(40);
    if (variables.isEmpty() && !inArray) {
      return "";
    }
    String target = inArray ? element(type, depth) : dice.pick(variables);
    if (type == Type.BOOLEAN) {
      return target + " " + dice.word("= &= |= ^=") + " " + of(type, depth);
    }
    if (dice.percent(25)) {
      return dice.fill(List.of("$0++", "$0--", "++$0", "--$0"), target);
    }
    if (dice.percent(25)) {
      return target + " = " + of(type, depth);
    }
    Type right = dice.percent(50) ? type : dice.pick(Type.NUMBERS);
    boolean real = type.isReal() || right.isReal();
    String operator = dice.word(real ? "+ - * / %" : "+ - * / % & | ^ << >> >>>");
    String value = divisor(operator, real ? Type.FLOAT : type, of(right, depth));
    return target + " " + operator + "= " + value;
  }

  private String switched(Type type, int depth) {
    String selector = of(Type.INT, depth) + " % 4";
    String effect = assignment(dice.pick(Type.ALL), 0);
    return "("
        + dice.fill(
            List.of(
                "switch ($0) { case -1 -> $1; case 2 -> { $4 yield $2; } default -> $3; }",
                "switch ($0) { case 1: $4 case 2: yield $1; default: if (acc > 0) yield $2;"
                    + " case -3: yield $3; }"),
            selector,
            of(type, depth),
            of(type, depth),
            of(type, 0),
            effect.isEmpty() ? "" : effect + ";")
        + ")";
  }

  private String call(Type type, int depth) {
    List<String> arrays = body.names(Use.ARRAY, Type.INT);
    List<Draft.Helper> helpers =
        body.draft.helpers.stream()
            .filter(helper -> !helper.takesArray() || !arrays.isEmpty())
            .filter(helper -> helper.result() == type || type == Type.INT)
            .toList();
    if (helpers.isEmpty()) {
      return builtIn(type, depth);
    }
    Draft.Helper helper = dice.pick(helpers);
    String call = call(helper, depth);
    return helper.result() == type ? call : "((int) " + helper.result().hash(call) + ")";
  }

  String call(Draft.Helper helper, int depth) {
    var arguments = new ArrayList<String>();
    helper.parameters().forEach(parameter -> arguments.add(of(parameter, depth)));
    if (helper.takesArray()) {
      arguments.add(dice.pick(body.names(Use.ARRAY, Type.INT)));
    }
    return helper.name() + "(" + String.join(", ", arguments) + ")";
  }

  private String builtIn(Type type, int depth) {
    String template = BuiltIns.pick(type, dice);
    var call = new StringBuilder();
    for (int at = 0; at < template.length(); at++) {
      char next = template.charAt(at);
      call.append(next == '#' ? of(BuiltIns.operand(template.charAt(++at)), depth) : next);
    }
    return call.toString();
  }
}
