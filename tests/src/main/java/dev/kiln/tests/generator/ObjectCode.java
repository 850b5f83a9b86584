package dev.kiln.tests.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Statements that make, share, change and drop objects, and methods that call themselves. */
final class ObjectCode {
  private static final String CLASSES =
      """
        sealed interface Shape { int size(); }
        record Dot(int size) implements Shape {}
        record Both<T extends Shape>(T one, Dot other) implements Shape { public int size() { return one.size() - (other == null ? 0 : other.size()); } }
        static final class Point implements Shape {
          final int x; final long y;
          Point(int x, long y) { this.x = x; this.y = y; }
          Point plus(Point o) { return new Point(x + o.x, y * 3 + o.y); }
          public int size() { return x ^ (int) y; }
        }
        static non-sealed class Box implements Shape {
          int n; Point at; int[] pair = {1, 2};
          Box(int n) { this.n = n; }
          Box add(int by) { n += by; return this; }
          int hashOf(int x) { return n++ + x; }
          Box copy() { Box b = new Box(n); b.at = at; b.pair[1] = pair[0]; return b; }
          public int size() { return n * 3 + pair[0] - pair[1] + (at == null ? 0 : at.x); }
        }
        static class Crate extends Box {
          Crate(int n) { super(n + 1); }
          @Override Box add(int by) { pair[by & 1]++; return super.add(by * 2); }
        }
        static int size(Shape s) { return s == null ? -7 : s.size(); }
      """;

  /** In these, a letter in braces stands for a random expression of that kind, or a variable. */
  private static final List<String> STATEMENTS =
      List.of(
          "{b} = {B};",
          "{b} = {B};",
          "{p} = {P};",
          "{t} = {T};",
          "shape = {S};",
          "{b}.n {=} {I};",
          "{b}.add({I});",
          "{b}.at = {C} ? null : {P};",
          "{b}.pair[acc & 1] {=} {I};",
          "{t}[{I} & 1] {=} {I};",
          "if (shape instanceof Box {new}) {last}.add({I});",
          "acc = acc * 31 + {I};",
          "{ Box {new} = {b}; int {new} = acc; f = {C} ? x -> x + {last} : {before}::hashOf; }");

  private static final List<String> INTS =
      List.of(
          "{b}.n",
          "{b}.n++",
          "{B}.size()",
          "{P}.x",
          "{t}[acc & 1]",
          "size(shape)",
          "size({S})",
          "({I} - {I})",
          "({C} ? {I} : {I})",
          "f.applyAsInt({I})",
          "{R}({I} & 3, {b}, {P})",
          "(shape instanceof Point {new} ? {last}.x : 5)",
          "(acc >> 3)");

  private final Body body;
  private final Dice dice;
  private final String method;

  /** Whether a call from here may recurse, and so must pass on nothing that changes. */
  private final boolean isRecursive;

  private ObjectCode(Body body, String method, boolean isRecursive) {
    this.body = body;
    this.dice = body.dice;
    this.method = method;
    this.isRecursive = isRecursive;
  }

  /** Writes a kernel's statements, which mix all that they do into {@code acc}. */
  static void write(Body body) {
    body.draft.members.add(CLASSES);
    String name = body.draft.name("r");
    var recursive = new Body(body.draft, false);
    recursive.needed("if (depth <= 0) return given.n++ + from.x;");
    recursive.line("int acc = from.size(); Box b0 = given; Point p0 = from;");
    new ObjectCode(recursive, name, true).run(3);
    recursive.line(
        body.dice.percent(30)
            ? "return " + name + "(depth - 1, given, new Point(acc, depth));"
            : "return acc;");
    body.draft.members.add(
        recursive.method("static int " + name + "(int depth, Box given, Point from)"));
    body.line("Box b0 = new Box(acc); Point p0 = new Point(acc, 1);");
    new ObjectCode(body, name, false).run(6);
  }

  private void run(int most) {
    body.line("Box b1 = b0; Point p1 = p0; Shape shape = null; int[] t0 = {acc, 1}, t1 = t0;");
    body.line("java.util.function.IntUnaryOperator f = x -> x;");
    for (int left = dice.between(2, most); left > 0; left--) {
      statement(2);
    }
    for (String value :
        "b0.size() b1.size() p0.size() p1.size() size(shape) t0[0] t1[1] f.applyAsInt(1)"
            .split(" ", -1)) {
      body.observe(Type.INT, value);
    }
  }

  private void statement(int depth) {
    Runnable inner =
        () -> {
          for (int left = dice.between(1, 3); left > 0; left--) {
            statement(depth - 1);
          }
        };
    String counter = body.draft.name("k");
    switch (dice.below(depth > 0 ? 9 : 5)) {
      case 5 -> body.ifElse(fill("{C}", 2), inner, inner);
      case 6, 7 ->
          body.block(
              "for (int %s = acc & 3; %s-- > 0; )".formatted(counter, counter),
              () -> {
                inner.run();
                if (dice.percent(30)) {
                  body.line(fill("if ({C}) " + dice.word("break continue") + ";", 1));
                  inner.run();
                }
              });
      case 8 -> {
        body.line("int " + counter + " = 0;");
        body.block("do", inner, fill("} while (" + counter + "++ < 2 && {C});", 1));
      }
      default -> body.line(fill(dice.pick(STATEMENTS), 2));
    }
  }

  private String fill(String template, int depth) {
    var text = new StringBuilder();
    int from = 0;
    var hole = Pattern.compile("\\{(\\w+|=)}").matcher(template);
    List<String> names = new ArrayList<>();
    while (hole.find()) {
      text.append(template, from, hole.start());
      from = hole.end();
      if (hole.group(1).equals("new")) {
        names.add(0, body.draft.name("v"));
      }
      text.append(
          switch (hole.group(1)) {
            case "new", "last" -> names.get(0);
            case "before" -> names.get(1);
            default -> part(hole.group(1), depth - 1);
          });
    }
    return text.append(template.substring(from)).toString();
  }

  private String part(String kind, int depth) {
    boolean leaf = depth < 0;
    return switch (kind) {
      case "b", "p", "t" -> kind + dice.below(2);
      case "=" -> dice.word("= += ^=");
      case "I" -> leaf ? dice.word("acc b0.n b1.n p1.x 3") : integer(depth);
      case "C" ->
          leaf
              ? "(acc & 2) == 0"
              : of(
                  depth,
                  "({I} & 1) == 0",
                  "{b} == {b}",
                  "{t} == {t}",
                  "shape instanceof Dot",
                  "{b}.at == null",
                  "new Dot({I} & 1).equals(shape)");
      case "B" ->
          leaf
              ? part("b", 0)
              : of(
                  depth,
                  "{b}",
                  "new Box({I})",
                  "new Crate({I})",
                  "{b}.copy()",
                  "{B}.add({I})",
                  "({C} ? {B} : {B})");
      case "P" ->
          leaf
              ? part("p", 0)
              : of(
                  depth,
                  "{p}",
                  "new Point({I}, acc)",
                  "{P}.plus({p})",
                  "(b0.at == null ? {p} : b0.at)");
      case "T" -> of(depth, "{t}", "new int[] {{I}, {I}}", "{t}.clone()", "{b}.pair");
      default ->
          of(
              depth,
              "{B}",
              "{P}",
              "null",
              "new Dot({I})",
              "new Both<>({P}, {C} ? null : new Dot(4))",
              "new Both<>({b}, null)");
    };
  }

  private String integer(int depth) {
    String template = dice.pick(INTS);
    if (isRecursive && (template.contains("{R}") || dice.percent(10))) {
      template = "{R}(depth - 1, given, {P})";
    }
    return fill(template.replace("{R}", method), depth);
  }

  private String of(int depth, String... templates) {
    return fill(dice.pick(List.of(templates)), depth);
  }
}
