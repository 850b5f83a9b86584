package dev.kiln.tests.generator;

import static dev.kiln.tests.generator.Terms.forms;

import dev.kiln.tests.generator.Body.Use;
import dev.kiln.tests.generator.Input.Content;
import dev.kiln.tests.generator.Input.Freedom;
import java.util.List;

/** Statements of a kernel whose checks an optimiser will want to prove away. */
final class Accesses {
  /** Whether index $0 is below the limit $1. The last of them are wrong by one, or on overflow. */
  private static final List<String> BELOW =
      forms(
          """
          $0 < $1; $0 < $1; $0 < $1; $1 > $0; $0 <= $1 - 1; !($0 >= $1); $0 + 1 < $1; (long) $0 < $1
          $0 + 1 <= $1; $1 - $0 > 0; $0 - $1 < 0; $0 <= $1; $0 != $1; $0 - 1 < $1; $0 / 2 < $1
          $0 * 2 < $1; ($0 < $1 || $0 == 7); ($0 <= $1 && $0 != $1)""");

  private static final List<String> NOT_NEGATIVE =
      forms(
          """
          $0 >= 0; $0 >= 0; $0 >= 0; 0 <= $0; $0 > -1; $0 > 0; !($0 < 0); $0 - 1 >= 0; $0 >= 0L
          ($0 >= -1 && $0 != -1); $0 + 1 > 0; -$0 <= 0; $0 >= -1; $0 / 2 >= 0; $0 != -1""");

  private final Body body;
  private final Draft draft;
  private final Dice dice;
  private final Terms terms;
  private final Loops loops;

  Accesses(Body body) {
    this.body = body;
    this.draft = body.draft;
    this.dice = body.dice;
    this.terms = new Terms(body);
    this.loops = new Loops(body);
  }

  /** From one statement up to {@code most}, nested at most {@code depth} deep. */
  void some(int most, int depth) {
    for (int left = dice.between(1, most); left > 0; left--) {
      one(depth);
    }
  }

  private void one(int depth) {
    Runnable inner = () -> some(2, depth - 1);
    switch (dice.below(depth > 0 ? 28 : 19)) {
      case 0, 1, 2 -> guarded();
      case 3, 4 -> variable();
      case 5 -> body.observe(Type.INT, dice.percent(50) ? terms.index(2) : terms.signed(1));
      case 6 -> body.observe(Type.BOOLEAN, terms.test(1));
      case 7, 8 -> store();
      case 9 -> leave(terms.test(1));
      case 10 -> chosenArray();
      case 11 -> rows();
      case 12 -> smallArray();
      case 13 ->
          body.observe(
              Type.INT,
              dice.fill(
                  forms("($0 / $1); ($0 % $1); Math.floorMod($0, $1); Math.floorDiv($0, $1)"),
                  terms.signed(0),
                  dice.fill(forms("($0 + 1); (-1 - $0); ($0 | 1); ($0 * 2 - 1)"), terms.index(1))));
      case 14 -> new Carriers(body).any();
      case 15, 16 -> update();
      case 19 -> body.block("if " + terms.test(1), inner);
      case 20 -> body.ifElse(terms.test(1), inner, inner);
      case 21, 22, 23, 24, 25, 26, 27 -> loops.any(inner);
      default -> read(terms.index(2));
    }
  }

  private Type elementType() {
    return dice.percent(65) ? Type.INT : dice.pick(Type.ALL);
  }

  void read(String index) {
    Type type = elementType();
    String array = draft.readArray(type, Content.ANYTHING);
    if (dice.percent(8)) {
      // A value that nothing uses must still fault.
      body.line(type + " " + draft.name("unused") + " = " + array + "[" + index + "];");
    } else if (dice.percent(10)) {
      String name = draft.name("get");
      String place = dice.word("j j+1 j*2 j/2 Math.min(j,a.length-1) j%a.length a.length-1-j");
      draft.members.add(
          "  static %s %s(%s[] a, int j) { return a[%s]; }\n".formatted(type, name, type, place));
      body.observe(type, name + "(" + array + ", " + index + ")");
      body.observe(
          type, name + "(" + draft.readArray(type, Content.ANYTHING) + ", " + terms.atom() + ")");
    } else {
      body.observe(type, array + "[" + index + "]");
    }
  }

  private void guarded() {
    String array = draft.readArray(Type.INT, Content.ANYTHING);
    boolean signed = dice.percent(50);
    String index = signed ? terms.signed(1) : terms.index(1);
    boolean named = dice.percent(65);
    if (named) {
      String name = draft.name("j");
      body.line("int " + name + " = " + index + ";");
      index = name;
    }
    String limit = dice.percent(60) ? array + ".length" : draft.scalar(Freedom.ANY, 3, 20);
    String guard = dice.fill(BELOW, index, limit);
    if (signed || dice.percent(20)) {
      guard =
          dice.fill(
              forms(
                  """
                  $0 && $1; $0 && $1; $1 && $0; !(!($0) || !($1)); ($0) & ($1); $0
                  Integer.compareUnsigned($2, $3) < 0; ($2 | $3 - 1 - $2) >= 0"""),
              dice.fill(NOT_NEGATIVE, index),
              guard,
              index,
              limit);
    }
    String used = dice.percent(80) ? index : index + dice.word("+1 -1 /2 *2 ^1");
    String element = array + "[" + used + "]";
    // A change between the guard and the access must cancel what the guard showed.
    String change =
        named && dice.percent(15) ? index + dice.word("++; --; *=2; >>=1; +=acc&1;") : "";
    Runnable access =
        () -> {
          if (!change.isEmpty()) {
            body.line(change);
          }
          body.observe(Type.INT, element);
        };
    switch (dice.below(6)) {
      case 0 -> body.observe(Type.INT, "(" + guard + " ? " + element + " : -1)");
      case 1 ->
          body.observe(
              Type.BOOLEAN, dice.fill(forms("($0 && $1 > 0); (!($0) || $1 > 0)"), guard, element));
      case 2 -> body.ifElse("!(" + guard + ")", () -> body.line("acc++;"), access);
      case 3 -> {
        if (leave("(!(" + guard + "))")) {
          access.run();
        }
      }
      default -> body.block("if (" + guard + ")", access);
    }
  }

  private boolean leave(String condition) {
    List<Body.Name> enclosing = body.names(Use.LOOP);
    String jump = body.exit;
    if (!enclosing.isEmpty() && dice.percent(80)) {
      jump = dice.word("break continue") + " " + dice.pick(enclosing).text() + ";";
    }
    if (!jump.isEmpty()) {
      body.line("if " + condition + " " + jump);
    }
    return !jump.isEmpty();
  }

  private void variable() {
    String name = draft.name("j");
    body.line("int " + name + " = " + terms.index(2) + ";");
    switch (dice.below(6)) {
      case 0 -> body.line("if " + terms.test(0) + " " + name + " = " + terms.index(1) + ";");
      case 1 ->
          body.line(
              dice.fill(
                  List.of(
                      "if ($0 >= $1) $0 = $1 - 1;",
                      "if ($0 >= $1) $0 -= $1;",
                      "if ($0 > $1) $0 = 0;"),
                  name,
                  draft.scalar(Freedom.ANY, 3, 20)));
      case 2 ->
          body.line(
              dice.fill(
                  List.of(
                      "switch ($1 & 3) { case 0: $0 += 2; case 1: $0++; break; case 2: $0 = 0; }",
                      "for (int r$0 = 0; r$0 < ($1 & 3); r$0++) $0 += 2;"),
                  name,
                  terms.atom()));
      case 3 -> read(dice.fill(forms("$0++; ++$0; $0 += 2; $0++ + $0"), name));
      default -> {}
    }
    read(body.declare(name, Type.INT, Use.INDEX));
  }

  /** Writes an element that no other item touches. */
  void store() {
    Type type = elementType();
    String value = type.fromInt("acc");
    String own = body.own;
    switch (dice.below(6)) {
      case 0, 1 -> {
        int lane = dice.between(1, 4);
        String part =
            dice.percent(50)
                ? "" + dice.below(lane)
                : "Math.floorMod(" + terms.atom() + ", " + lane + ")";
        String place = "[" + own + " * " + lane + " + " + part + "]";
        String other = draft.array(type, 1, Content.ANYTHING, lane) + place;
        body.observe(type, other);
        body.line(draft.array(type, 1, Content.ANYTHING, lane) + place + " = " + value + ";");
        body.observe(type, other);
      }
      case 2 -> {
        String operation = dice.word("add min max and or xor");
        String array = draft.array(Type.INT, 1, Content.ANYTHING, Input.Array.ALONE);
        body.line("Atomics.%s(%s, %s, acc);".formatted(operation, array, terms.index(2)));
      }
      default -> {
        String place =
            switch (dice.below(5)) {
              case 0 -> own + " + " + terms.offset();
              case 1 -> own + " * " + draft.scalar(Freedom.PITCH, 1, 4) + " + " + terms.offset();
              case 2 -> draft.readArray(Type.INT, Content.DISTINCT) + "[" + own + "]";
              case 3 -> (body.indexes.size() == 1 ? terms.size(0) : "999") + " - 1 - " + own;
              default -> own;
            };
        String array = draft.array(type, 1, Content.ANYTHING, Input.Array.ALONE);
        body.line(array + "[" + place + "] = " + value + ";");
      }
    }
  }

  /** Updates elements that other items may update too, with one operator on integers. */
  private void update() {
    Type type = dice.pick(List.of(Type.INT, Type.INT, Type.LONG, Type.BYTE, Type.SHORT, Type.CHAR));
    String array = draft.array(type, 1, Content.ANYTHING, Input.Array.ALONE);
    String form =
        dice.pick(
            List.of(
                "$0 += $1;",
                "$0 -= $1;",
                "$0++;",
                "$0 *= $1 | 1;",
                "$0 ^= $1;",
                "$0 &= $1;",
                "$0 = ($2) ($1 + $0);",
                "$0 = ($2) Math.max($0, $1);",
                "if ($1 < $0) $0 = $1;"));
    for (int left = dice.number(1, 1, 2); left > 0; left--) {
      String place =
          dice.percent(40)
              ? terms.index(2)
              : dice.fill(
                  forms("$0 * $1 + $2; $0 * $1 + $2; $0 + $2; $0 / 2; $2; 0"),
                  body.own,
                  draft.scalar(Freedom.NEAR, 0, 4),
                  terms.atom());
      body.line(dice.fill(List.of(form), array + "[" + place + "]", type.fromInt("acc"), type));
    }
  }

  private void chosenArray() {
    String name = draft.name("b");
    String first = draft.readArray(Type.INT, Content.ANYTHING);
    String second = draft.readArray(Type.INT, Content.ANYTHING);
    body.line(
        dice.fill(
            List.of(
                "int[] $0 = $1 ? $2 : $3; acc += $0[$4];",
                "int[] $0 = $2; if $1 $0 = $3; if ($4 < $0.length) acc += $0[$4];",
                "int[] $0 = $2; if ($4 < $0.length) { if $1 $0 = $3; acc += $0[$4]; }",
                "int[] $0 = $2; for (int r$0 = 0; r$0 < 2; r$0++) { acc += $0[$4]; $0 = $3; }"),
            name,
            terms.test(0),
            first,
            second,
            terms.index(1)));
  }

  private void rows() {
    boolean writes = dice.percent(35);
    String array = draft.array(Type.INT, 2, Content.ANYTHING, writes ? 1 : Input.Array.READ);
    String row = array + "[" + (writes ? body.own : terms.index(dice.below(2))) + "]";
    String use = writes ? "$0[$1] += acc;" : "acc = acc * 31 + $0[$1];";
    String loop = use.replace("$1", "$2");
    body.line(
        dice.fill(
            List.of(
                use,
                use,
                "for (int $2 = 0; $2 < $0.length; $2++) " + loop,
                "for (int $2 = 0; $2 < $3[0].length; $2++) " + loop,
                "for (int $2 = 0; $2 < $4; $2++) " + loop),
            row,
            terms.atom(),
            draft.name("k"),
            array,
            draft.scalar(Freedom.NEAR, 0, 9)));
  }

  /** A private array or a static table, whose length the compiler knows. */
  private void smallArray() {
    String name = draft.name("t");
    int length = dice.between(3, 9);
    String index =
        dice.fill(
            forms(
                "$0 % $1; Math.min($0, $1 - 1); $0 & $1 - 1; Math.floorMod($0, $1); $2; $2 + ($0 & 1)"),
            terms.index(1),
            length,
            draft.scalar(Freedom.ANY, 0, 1));
    if (dice.percent(40)) {
      draft.members.add(
          "  static final int[] " + name + " = {" + "7, ".repeat(length - 1) + "9};\n");
    } else {
      body.line("int[] " + name + " = new int[" + length + "];");
      body.line(name + "[" + index + "] = acc;");
    }
    body.observe(Type.INT, name + "[" + (dice.percent(50) ? index : "1") + "]");
  }
}
