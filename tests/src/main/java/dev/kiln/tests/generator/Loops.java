package dev.kiln.tests.generator;

import dev.kiln.tests.generator.Body.Use;
import dev.kiln.tests.generator.Input.Content;
import dev.kiln.tests.generator.Input.Freedom;
import java.util.List;

/**
 * Loops whose counters index arrays. A loop either has a bound that is small on all inputs, or it
 * starts each round by reading a new element, so that a fault ends it.
 */
final class Loops {
  /** Of counter $0, a small bound $1 and a constant step $2. */
  private static final List<String> SHORT =
      List.of(
          "int $0 = 0; $0 < $1; $0++",
          "int $0 = 0; $0 < $1; $0++",
          "int $0 = 0; $0 <= $1; ++$0",
          "int $0 = 1; $1 > $0; $0 += $2",
          "int $0 = 0; $0 + $2 <= $1; $0 += $2",
          "int $0 = 0; $0 * $0 < $1; $0 = $0 + 1",
          "int $0 = $1 - 1; $0 >= 0; $0--",
          "int $0 = $1; $0 > 0; $0 -= $2",
          "int $0 = $1; $0-- > 0; ",
          "int $0 = -1; ++$0 < $1; ",
          "int $0 = 1; $0 < $1; $0 <<= 1",
          "int $0 = 1; $0 <= $1; $0 *= $2",
          "int $0 = $1; $0 > 0; $0 >>= 1",
          "int $0 = $1; $0 != 0; $0 /= 2",
          "int $0 = $1; $0 > 0; $0 &= $0 - 1",
          "int $0 = 0, e$0 = $1; $0 < e$0; $0++, e$0--",
          "int $0 = 0; $0 != $2 * 3; $0 += $2",
          "int $0 = 0; $0 < $1 && $0 < 5; $0++",
          "int $0 = 0; $0 < $1 || $0 < 2; $0++",
          "int $0 = 0; $0 < $1; $0 += (acc & 1) + 1",
          "byte $0 = 120; $0 > 0; $0 += $2");

  /** Of counter $0, a start $1, an end $2 and a positive step $3. */
  private static final List<String> OPEN =
      List.of(
          "int $0 = $1; $0 < $2; $0++",
          "int $0 = $1; $0 < $2; $0++",
          "int $0 = $1; $0 <= $2; $0++",
          "int $0 = $1; $0 != $2; $0++",
          "int $0 = $1; $0 < $2; $0 += $3",
          "int $0 = $1, e$0 = $2; $0 < e$0; $0++",
          "int $0 = $2 - 1; $0 >= $1; $0--",
          "int $0 = $2; $0 > $1; $0 -= $3");

  private final Body body;
  private final Draft draft;
  private final Dice dice;
  private final Terms terms;

  Loops(Body body) {
    this.body = body;
    this.draft = body.draft;
    this.dice = body.dice;
    this.terms = new Terms(body);
  }

  void any(Runnable inner) {
    switch (dice.below(body.loopDepth() == 0 ? 12 : 7)) {
      case 0 -> outliving(inner);
      case 1 -> body.line(search());
      case 7, 8, 9 -> {
        String start = terms.index(1);
        open(start, "(" + start + " + " + terms.bound() + ")", start, inner);
      }
      case 10 -> wholeArray();
      case 11 -> sparse(inner);
      default -> counted(inner);
    }
  }

  private void counted(Runnable inner) {
    String counter = draft.name("k");
    String second = draft.name("j");
    boolean advances = dice.percent(25);
    if (advances) {
      body.line("int " + second + " = " + terms.atom() + ";");
    }
    loop(
        dice.fill(SHORT, counter, terms.bound(), dice.between(2, 4)),
        () -> {
          body.declare(counter, Type.INT, Use.INDEX, Use.BOUND);
          if (advances) {
            body.line(
                dice.fill(
                    List.of("$0++;", "$0 += $1;", "if ((acc & 1) == 0) $0++;"),
                    second,
                    terms.offset()));
            body.declare(second, Type.INT, Use.INDEX);
          }
          read(terms.index(1));
          maybe(inner);
        });
  }

  /** The counter is used after the loop, or changed in its body. */
  private void outliving(Runnable inner) {
    String counter = draft.name("k");
    String bound = terms.bound();
    body.line("int " + counter + " = 0;");
    Runnable content =
        () -> {
          body.declare(counter, Type.INT, Use.INDEX);
          if (dice.percent(30)) {
            body.line("if ((acc & 2) == 0) " + counter + "++;");
          }
          read(counter);
          maybe(inner);
        };
    switch (dice.below(3)) {
      case 0 -> loop("; " + counter + " < " + bound + "; " + counter + "++", content);
      case 1 -> body.block("do", content, "} while (++" + counter + " < " + bound + ");");
      default ->
          loop(
              "; ; " + counter + "++",
              () -> {
                body.needed("if (" + counter + " >= " + bound + ") break;");
                content.run();
              });
    }
    read(body.declare(counter, Type.INT, Use.INDEX));
  }

  /** A loop over a row of a sparse matrix. */
  void sparse(Runnable inner) {
    String starts = draft.readArray(Type.INT, Content.STARTS);
    String row = body.indexes.get(0);
    String start = starts + "[" + row + "]";
    String end =
        dice.percent(80) ? starts + "[" + row + " + 1]" : "(" + start + " + " + terms.bound() + ")";
    open(start, end, start, inner);
  }

  private void open(String start, String end, String base, Runnable inner) {
    String counter = draft.name("k");
    String step = dice.percent(50) ? draft.scalar(Freedom.STEP, 1, 4) : "" + dice.between(2, 3);
    loop(
        dice.fill(OPEN, counter, start, end, step),
        () -> {
          String place =
              dice.fill(
                  List.of("$0", "$0", "$0", "$0 + 1", "$0 - $1", "$0 + $2"),
                  counter,
                  base,
                  terms.offset());
          String element = draft.readArray(Type.INT, Content.ANYTHING) + "[" + place + "]";
          body.needed(body.observation(Type.INT, element));
          body.declare(counter, Type.INT, Use.INDEX);
          if (dice.percent(50)) {
            read(draft.readArray(Type.INT, Content.POSITIONS) + "[" + counter + "]");
          }
          if (dice.percent(20)) {
            // Leaving early must not turn a failed hoisted check into a fault.
            body.line("if (" + counter + " - " + base + " >= " + terms.offset() + ") break;");
          }
          maybe(inner);
        });
  }

  private void wholeArray() {
    body.line(
        dice.fill(
            List.of(
                "for (int $0 : $1) acc = acc * 31 + $0;",
                "for (int $0 = 0; $0 < $1.length; $0++) acc += $1[$0] ^ $2[$0];",
                "for (int $0 = 1; $0 < $1.length; $0 += 2) acc += $1[$0 - 1] ^ $2[$0];",
                "for (int $0 = $3; $0 < $1.length; $0 += $4) acc += $1[$0];",
                "for (int $0 = 0; $0 < $1.length; $0 += 2) acc += $1[$0 + 1];",
                "for (int $0 = $1.length - 1; $0 >= $3; $0--) acc += $1[$0] - $2[$0 - $3];",
                "for (int $0 = $3; $0 < Math.min($3 + 4, $1.length); $0++) acc += $1[$0];"),
            draft.name("k"),
            draft.readArray(Type.INT, Content.ANYTHING),
            draft.readArray(Type.INT, Content.ANYTHING),
            terms.atom(),
            draft.scalar(Freedom.STEP, 1, 4)));
  }

  /** A binary search, which relates two variables that both move. */
  private String search() {
    return dice.fill(
        List.of(
            "for (int l$0 = 0, h$0 = $1; l$0 < h$0; ) { int $0 = (l$0 + h$0) >>> 1;"
                + " if ($2[$0] < acc) l$0 = $0 + 1; else h$0 = $0; acc += $0; }",
            "for (int l$0 = 0, h$0 = $1; l$0 <= h$0; ) { int $0 = l$0 + (h$0 - l$0) / 2;"
                + " if ($2[$0] < acc) l$0 = $0 + 1; else h$0 = $0 - 1; acc += $0; }"),
        draft.name("k"),
        draft.scalar(Freedom.ANY, 3, 20),
        draft.readArray(Type.INT, Content.ANYTHING));
  }

  private void loop(String header, Runnable content) {
    String label = draft.name("loop");
    body.block(
        label + ": for (" + header + ")",
        () -> {
          body.declare(label, Type.INT, Use.LOOP);
          content.run();
        });
  }

  private void read(String index) {
    body.observe(Type.INT, draft.readArray(Type.INT, Content.ANYTHING) + "[" + index + "]");
  }

  private void maybe(Runnable inner) {
    if (dice.percent(50)) {
      inner.run();
    }
  }
}
