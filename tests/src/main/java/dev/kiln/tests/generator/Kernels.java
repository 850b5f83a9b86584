package dev.kiln.tests.generator;

import dev.kiln.tests.generator.Body.Use;
import dev.kiln.tests.generator.Input.Content;
import dev.kiln.tests.generator.Input.Freedom;
import dev.kiln.tests.generator.Program.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Writes the one kernel of a program, and the class around it. */
final class Kernels {
  private static final List<Shape> SHAPES =
      List.of(
          Shape.ARITHMETIC,
          Shape.OBJECTS,
          Shape.ELEMENTWISE,
          Shape.INDEXING,
          Shape.INDEXING,
          Shape.INDEXING,
          Shape.GRID,
          Shape.GRID,
          Shape.SPARSE,
          Shape.REDUCTION,
          Shape.BARRIERS);

  private final long seed;
  private final Dice dice;
  private final Draft draft;
  private final Body body;
  private final List<String> parameters = new ArrayList<>();
  private String annotations = "@Kernel";
  private String result = "void";
  private int group;

  Kernels(long seed) {
    this.seed = seed;
    dice = new Dice(seed);
    draft = new Draft(dice);
    body = new Body(draft, true);
  }

  Program program() {
    Shape shape = dice.pick(SHAPES);
    if (shape == Shape.BARRIERS) {
      workItem();
    } else {
      boolean any = shape == Shape.REDUCTION || shape == Shape.ELEMENTWISE;
      indexes(shape == Shape.GRID ? dice.number(2, 2, 2, 3) : any ? dice.number(1, 1, 1, 2) : 1);
    }
    body.line("int acc = " + body.own + ";");
    var accesses = new Accesses(body);
    switch (shape) {
      case ARITHMETIC -> arithmetic();
      case ELEMENTWISE -> elementwise();
      case OBJECTS -> {
        ObjectCode.write(body);
        body.line(ownElement(Type.INT) + " = acc;");
      }
      case REDUCTION -> reduction();
      default -> {
        String store = ownElement(Type.INT) + " = acc;";
        body.exit =
            shape == Shape.BARRIERS
                ? ""
                : dice.percent(50) ? "return;" : "{ " + store + " return; }";
        if (shape == Shape.BARRIERS) {
          new Phases(body, group, annotations.contains("group")).write();
        } else if (shape == Shape.SPARSE) {
          new Loops(body).sparse(() -> accesses.some(1, 1));
        } else if (shape == Shape.GRID && dice.percent(30)) {
          stencil();
        } else {
          accesses.some(3, 2);
        }
        body.line(store);
      }
    }
    return finish(shape);
  }

  private void indexes(int rank) {
    for (String name : rank == 1 ? List.of("i") : List.of("x", "y", "z").subList(0, rank)) {
      parameters.add("@Index int " + body.declare(name, Type.INT, Use.INDEX, Use.READ));
      body.indexes.add(name);
    }
    body.own = "i";
    if (rank > 1) {
      String row = rank == 2 ? "y" : "(z * " + draft.scalar(Freedom.PITCH, 1, 0, 0) + " + y)";
      body.own =
          "(" + row + " * " + draft.scalar(Freedom.PITCH, 0, 0, dice.number(0, 0, 2)) + " + x)";
      if (dice.percent(50)) {
        body.line("int i = " + body.own + ";");
        body.own = "i";
      }
      body.declare(body.own, Type.INT, Use.INDEX);
    }
  }

  private void workItem() {
    group = dice.number(4, 8, 8, 16);
    boolean flat = dice.percent(70);
    parameters.add("WorkItem item");
    if (dice.percent(50)) {
      annotations =
          "@Kernel(group = "
              + (flat ? group : "{" + group / 2 + ", 2}")
              + ", subgroup = "
              + dice.number(0, 2, 4)
              + ")";
    }
    if (dice.percent(60)) {
      parameters.add("@Local(" + (group + dice.number(0, 0, 1, 3)) + ") int[] shared");
    } else {
      draft.inputs.add(
          new Input.Scalar("shared", Freedom.LOCAL, Input.Scalar.NONE, group, group + 1));
    }
    String id =
        dice.percent(70)
            ? "item.globalId(0)"
            : "item.groupId(0) * item.localSize(0) + item.localId(0)";
    if (flat) {
      body.line("int i = " + id + ";");
      body.indexes.add("i");
    } else {
      body.line("int x = " + id + ", y = item.globalId(1);");
      body.line("int i = y * " + draft.scalar(Freedom.PITCH, 0, 0, 0) + " + x;");
      List.of("x", "y").forEach(name -> body.indexes.add(body.declare(name, Type.INT, Use.INDEX)));
    }
    body.own = body.declare("i", Type.INT, Use.INDEX, Use.READ);
  }

  private String ownElement(Type type) {
    return draft.array(type, 1, Content.ANYTHING, 1) + "[" + body.own + "]";
  }

  private void arithmetic() {
    for (int left = dice.below(4); left > 0; left--) {
      Statements.helper(draft);
    }
    String store = ownElement(Type.INT) + " = acc;";
    body.exit = "{ " + store + " return; }";
    for (Type type : Type.ALL) {
      for (int left = dice.between(1, 2); left > 0; left--) {
        String name = body.declare(draft.name("v"), type, Use.ASSIGN);
        String element = draft.readArray(type, Content.ANYTHING) + "[i]";
        body.line(
            type + " " + name + " = " + (dice.percent(15) ? draft.value(type) : element) + ";");
      }
    }
    Type owned = dice.pick(Type.ALL);
    body.declare(ownElement(owned), owned, Use.ASSIGN);
    body.declare(ownElement(owned), owned, Use.ASSIGN);
    var statements = new Statements(body);
    statements.privateArray(Type.INT);
    statements.some(5, 2);
    draft.helpers.forEach(
        helper -> body.observe(helper.result(), new Expressions(body).call(helper, 1)));
    statements.some(4, 1);
    statements.observeAll();
    body.line(store);
  }

  /** Puts neighbouring elements in scope, at any alignment, and returns their type. */
  private Type operands() {
    Type type = dice.pick(Type.NUMBERS);
    for (int left = dice.between(1, 3); left > 0; left--) {
      Type own = dice.percent(75) ? type : dice.pick(Type.ALL);
      String shifted = body.own + " + " + new Terms(body).offset();
      String element =
          dice.percent(60)
              ? ownElement(own)
              : draft.readArray(own, Content.ANYTHING) + "[" + shifted + "]";
      body.declare(element, own, Use.READ, Use.READ);
    }
    body.declare(draft.value(type), type, Use.READ);
    return type;
  }

  private void elementwise() {
    Type type = operands();
    var terms = new Terms(body);
    var expressions = new Expressions(body);
    if (dice.percent(20)) {
      body.line(
          "if "
              + (dice.percent(50) ? terms.test(0) : "(" + body.own + " >= " + terms.size(0) + ")")
              + " return;");
    }
    for (int left = dice.number(1, 1, 2, 3); left > 0; left--) {
      String target =
          dice.percent(80)
              ? ownElement(type)
              : draft.array(type, 1, Content.ANYTHING, Input.Array.ALONE)
                  + "["
                  + body.own
                  + " + "
                  + terms.offset()
                  + "]";
      String store = target + dice.word("= = = += *=") + expressions.of(type, 2) + ";";
      switch (dice.below(8)) {
        case 0 -> body.line("if (" + expressions.of(Type.BOOLEAN, 1) + ") " + store);
        case 1 ->
            body.ifElse(terms.test(0), () -> body.line(store), () -> body.line(target + " = 1;"));
        case 2 ->
            body.block(
                dice.fill(
                    List.of("for (int $0 = 0; $0 < $1; $0++)"), draft.name("k"), terms.bound()),
                () -> body.line(store));
        default -> body.line(store);
      }
      body.declare(target, type, Use.READ);
    }
  }

  private void reduction() {
    Type type =
        dice.pick(List.of(Type.INT, Type.INT, Type.LONG, Type.FLOAT, Type.DOUBLE, Type.BOOLEAN));
    // Sums of floats are left out, since their bits depend on the order.
    String operations =
        type.isReal()
            ? "MIN MAX"
            : type == Type.BOOLEAN ? "AND OR" : "SUM SUM SUM PRODUCT MIN MAX AND OR";
    String operation = dice.word(operations);
    annotations = "@Kernel @Reduce(Reduce.Op." + operation + ")";
    result = type.toString();
    body.exit = "return " + type.fromInt(operation.equals("PRODUCT") ? "(acc | 1)" : "acc") + ";";
    if (dice.percent(50)) {
      Type operand = operands();
      body.observe(operand, new Expressions(body).of(operand, 2));
    } else {
      new Accesses(body).some(2, 1);
    }
    if (dice.percent(30)) {
      body.line(ownElement(Type.INT) + " = acc;");
    }
    body.line(body.exit);
  }

  private void stencil() {
    var terms = new Terms(body);
    String width = terms.size(0);
    String height = terms.size(1);
    body.line(
        dice.fill(
            List.of(
                "if (x == 0 || y == 0 || x == $0 - 1 || y == $1 - 1) return;",
                "if (x < 1 || y < 1 || x >= $0 - 1 || y >= $1 - 1) return;",
                "if (!(x > 0 && x + 1 < $0 && y > 0 && y + 1 < $1)) return;",
                "if (x == 0 || y == 0 || x == $0 || y == $1) return;"),
            width,
            height));
    for (int left = dice.between(1, 3); left > 0; left--) {
      new Accesses(body)
          .read(
              dice.fill(
                  Terms.forms(
                      "y * $0 + x $1 1; y * $0 + x $1 $0; (y $1 1) * $0 + x $2 1; (x $1 1) * $3 + y"),
                  width,
                  dice.word("+ -"),
                  dice.word("+ -"),
                  height));
    }
  }

  private Program finish(Shape shape) {
    boolean instance = dice.percent(15);
    String code = body.method("");
    var inputs = new ArrayList<Input>();
    var text =
        new StringBuilder("package random;\n\nimport dev.kiln.*;\nimport dev.kiln.math.*;\n\n");
    // Every fourth kernel only calls its code in another class, which Kiln reads as bytecode.
    boolean compiled = Math.floorMod(seed, 4) == 3;
    String name = Program.simpleName(seed);
    text.append("class ").append(name).append(compiled ? "Code {\n" : " {\n");
    for (Input input : draft.inputs) {
      // A template need not use every part that was made for it.
      if (!Pattern.compile("\\b" + input.name() + "\\b").matcher(code).find()) {
        continue;
      }
      inputs.add(input);
      String declaration = declaration(input);
      if (instance && !declaration.startsWith("@Local") && dice.percent(60)) {
        text.append(input instanceof Input.Array ? "  @Buffer " : "  ")
            .append(declaration)
            .append(";\n");
      } else {
        // Each value costs a build, so this is rare.
        boolean special =
            input instanceof Input.Scalar s && s.freedom() == Freedom.NEAR && dice.percent(4);
        parameters.add(special ? "@Specialize " + declaration : declaration);
      }
    }
    draft.members.forEach(member -> text.append(member).append('\n'));
    String start = (instance ? " " : " static ") + result;
    String declared = String.join(", ", parameters);
    String head = annotations + start + " run(" + declared + ")";
    if (compiled) {
      text.append(body.method(start.strip() + " code(" + declared.replaceAll("@\\S+ ", "") + ")"));
      text.append(
          "}\n\nclass %1$s extends %1$sCode {\n  %2$s { %3$scode(%4$s); }%5$s\n"
              .formatted(
                  name,
                  head,
                  result.equals("void") ? "" : "return ",
                  declared.replaceAll("[^ ]*[^ ,] ", ""),
                  Program.NEEDED));
    } else {
      text.append(body.method(head));
    }
    text.append("}\n");
    return new Program(
        seed, shape, body.indexes.size(), group, List.copyOf(inputs), text.toString());
  }

  private static String declaration(Input input) {
    if (input instanceof Input.Array array) {
      return array.type() + "[]".repeat(array.dimensions()) + " " + array.name();
    }
    if (input instanceof Input.Value value) {
      return value.type() + " " + value.name();
    }
    boolean local = ((Input.Scalar) input).freedom() == Freedom.LOCAL;
    return (local ? "@Local int[] " : "int ") + input.name();
  }
}
