package dev.kiln.tests.generator;

import dev.kiln.tests.generator.Body.Use;
import java.util.ArrayList;
import java.util.List;

/** Control flow around random expressions, and helpers made of the same. */
final class Statements {
  private final Body body;
  private final Dice dice;
  private final Expressions expressions;

  Statements(Body body) {
    this.body = body;
    this.dice = body.dice;
    this.expressions = new Expressions(body);
  }

  /** Adds a helper to the class. It calls only earlier ones, so nothing recurses. */
  static void helper(Draft draft) {
    Dice dice = draft.dice;
    var body = new Body(draft, false);
    var types = new ArrayList<Type>();
    var parameters = new ArrayList<String>();
    for (int left = dice.between(1, 3); left > 0; left--) {
      Type type = dice.pick(Type.ALL);
      types.add(type);
      parameters.add(type + " " + body.declare(draft.name("v"), type, Use.ASSIGN));
    }
    body.line("int acc = " + types.get(0).hash(body.names(Use.ASSIGN).get(0).text()) + ";");
    boolean takesArray = dice.percent(40);
    if (takesArray) {
      parameters.add("int[] " + body.declare(draft.name("t"), Type.INT, Use.ARRAY));
    }
    Type result = dice.pick(Type.ALL);
    body.exit = "return " + result.fromInt("acc") + ";";
    var statements = new Statements(body);
    statements.some(2, 1);
    statements.observeAll();
    body.line(
        dice.percent(50) ? body.exit : "return " + statements.expressions.of(result, 2) + ";");
    String name = draft.name("f");
    draft.members.add(
        body.method("static " + result + " " + name + "(" + String.join(", ", parameters) + ")"));
    draft.helpers.add(new Draft.Helper(name, result, types, takesArray));
  }

  /** From one statement up to {@code most}, nested at most {@code depth} deep. */
  void some(int most, int depth) {
    for (int left = dice.between(1, most); left > 0; left--) {
      one(depth);
    }
  }

  /** Makes the result depend on every variable and private array in scope. */
  void observeAll() {
    body.names(Use.ASSIGN).forEach(name -> body.observe(name.type(), name.text()));
    for (Body.Name array : body.names(Use.ARRAY)) {
      String element = body.draft.name("e");
      String use = body.observation(array.type(), element);
      body.line("for (var " + element + " : " + array.text() + ") " + use);
    }
  }

  private void one(int depth) {
    Type type = dice.pick(Type.ALL);
    Runnable inner = () -> some(2, depth - 1);
    switch (dice.below(depth > 0 ? 14 : 9)) {
      case 0 -> {
        String value = expressions.of(type, 3);
        String name = body.declare(body.draft.name("v"), type, Use.ASSIGN);
        body.line((dice.percent(25) ? "var" : type) + " " + name + " = " + value + ";");
      }
      case 1 -> privateArray(dice.percent(50) ? Type.INT : type);
      case 2, 3, 4 -> {
        String assignment = expressions.assignment(type, 3);
        body.line(
            assignment.isEmpty()
                ? body.observation(type, expressions.of(type, 3))
                : assignment + ";");
      }
      case 5 -> jump();
      case 9 -> body.block("if (" + condition() + ")", inner);
      case 10 -> body.ifElse(condition(), inner, inner);
      case 11, 12 -> loop(inner);
      case 13 -> switched(inner);
      default -> body.observe(type, expressions.of(type, 3));
    }
  }

  private String condition() {
    return expressions.of(Type.BOOLEAN, 2);
  }

  void privateArray(Type type) {
    List<String> others = body.names(Use.ARRAY, type);
    String value;
    if (!others.isEmpty() && dice.percent(50)) {
      value = condition() + " ? " + dice.pick(others) + " : " + dice.pick(others);
    } else if (dice.percent(40)) {
      value = "new " + type + "[" + dice.between(4, 6) + "]";
    } else {
      var elements = new ArrayList<String>();
      for (int e = 0; e < 4; e++) {
        elements.add(expressions.of(type, 1));
      }
      value = "{" + String.join(", ", elements) + "}";
    }
    body.line(
        type + "[] " + body.declare(body.draft.name("t"), type, Use.ARRAY) + " = " + value + ";");
  }

  private void jump() {
    List<Body.Name> loops = body.names(Use.LOOP);
    if (!loops.isEmpty() && dice.percent(85)) {
      String label = dice.percent(50) ? " " + dice.pick(loops).text() : "";
      body.line("if (" + condition() + ") " + dice.word("break continue") + label + ";");
    } else if (dice.percent(25)) {
      String rare = "(acc & 255) == " + dice.below(256);
      body.line(
          dice.fill(
              List.of(
                  "if ($0) throw new IllegalStateException(\"rare\");",
                  "if ($0) throw new UnsupportedOperationException();",
                  "assert !($0) : \"rare\";"),
              rare));
    } else if (!body.exit.isEmpty()) {
      body.line("if ((acc & 3) == 0 && " + condition() + ") " + body.exit);
    }
  }

  private void loop(Runnable inner) {
    String counter = body.draft.name("k");
    String label = body.draft.name("loop");
    String test = counter + "++ < " + dice.between(1, 5);
    String more = dice.percent(40) ? " && " + condition() : "";
    String update = expressions.assignment(dice.pick(Type.ALL), 1);
    Runnable content =
        () -> {
          body.declare(counter, Type.INT, Use.READ);
          body.declare(label, Type.INT, Use.LOOP);
          inner.run();
          if (dice.percent(50)) {
            jump();
            body.observe(Type.INT, counter);
          }
        };
    int form = dice.below(3);
    if (form == 0) {
      body.block(
          "%s: for (int %s = 0; %s; %s)".formatted(label, counter, test + more, update), content);
      return;
    }
    body.line("int " + counter + " = 0;");
    if (form == 1) {
      body.block(label + ": while (" + test + more + ")", content);
    } else {
      body.block(label + ": do", content, "} while (" + test + more + ");");
    }
  }

  private void switched(Runnable inner) {
    boolean arrows = dice.percent(40);
    int cases = dice.between(2, 4);
    int defaultAt = dice.below(cases + 1);
    body.block(
        "switch (" + expressions.of(Type.INT, 2) + " % 5)",
        () -> {
          for (int c = 0; c < cases; c++) {
            String label = c == defaultAt ? "default" : "case " + c + ", " + (-1 - c);
            body.block(label + (arrows ? " ->" : ":"), inner);
            if (!arrows && dice.percent(50)) {
              body.line(dice.percent(70) ? "break;" : "if (" + condition() + ") break;");
            }
          }
        });
  }
}
