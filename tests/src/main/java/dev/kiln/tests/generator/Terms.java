package dev.kiln.tests.generator;

import dev.kiln.tests.generator.Body.Use;
import dev.kiln.tests.generator.Input.Content;
import dev.kiln.tests.generator.Input.Freedom;
import java.util.List;

/**
 * Int expressions of the kinds that range analysis reasons about. They have no side effects, are
 * small on the usual inputs, and overflow on others.
 */
final class Terms {
  /** Of two indexes, a small constant $2, a shift count $3 and a mask $4. */
  private static final List<String> NATURAL =
      forms(
          """
          ($0 + $1); ($0 + $1); ($0 + $1); ($0 + $2); ($2 + $0); ($0 + 1); ($0 * $2); ($0 * $2 + $1)
          ($0 / $2); ($0 % $2); ($0 >> $3); ($0 >>> $3); ($0 << $3); ($0 & $4); ($0 & ~$4)
          ($0 | $4); ($0 ^ $2); ($0 & $1); ($0 | $1); ($0 ^ $1); Math.min($0, $1); Math.max($0, $1)
          Math.min($0, $2); Math.floorDiv($0, $2); ($0 / $2 * $2); ($0 - $0 % $2); ($0 + $1 - $0)
          (($0 + $1) / 2); (($0 + $1) >>> 1); (($0 + $2 - 1) / $2); ($0 < $1 ? $1 - $0 : $0 - $1)
          ((int) ((long) $0 + $1)); ((int) ($0 * 3L / 2)); ((int) (char) $0); ((int) (short) $0)
          Math.addExact($0, $1); ($0 << (32 + $3)); ($0 * 2 - $0); ($4 - ($0 & $4)); (1 << ($0 & 3))
          ($0 / ($1 + 1)); ($0 % ($1 + 1)); ($0 >> $1); ($0 * 65536 * 65536 + $1); (-$0 / -$2)
          ($0 % -$2); Integer.bitCount($0); ((int) ($0 * 0.5f)); ($0 * $2 / $2)""");

  /** Of an index and a positive scalar. */
  private static final List<String> SCALED =
      forms(
          """
          ($0 * $1); ($1 * $0); ($0 * $1); ($0 / $1); ($0 % $1); Math.floorMod($0, $1)
          ($0 / $1 * $1); ($0 & ($1 - 1)); (($0 + 1) * $1 - 1); ($0 % $1 + $0 / $1)
          Math.min($0, $1 - 1); Math.multiplyExact($0, $1); ((int) ((long) $0 * $1))""");

  /** Makes an index of a number of either sign. */
  private static final List<String> REPAIRED =
      forms(
          """
          Math.max(0, $0); Math.max($0, 0); Math.abs($0); Math.abs($0); ($0 & $2); ($0 >>> 27)
          Math.floorMod($0, $1); ($0 < 0 ? 0 : $0); ($0 > 0 ? $0 : -$0); ($0 % $1 + $1 - 1)
          (($0 % $1 + $1) % $1); Math.abs($0 % $1); (Math.abs($0) % $1); (-Math.floorMod($0, -$1))
          Math.min(Math.max($0, 0), $1); Math.max(Math.min($0, $1), 0); (((byte) $0) + 128)
          (-Math.min($0, 0)); ($0 ^ ($0 >> 31)); Integer.numberOfLeadingZeros($0)""");

  private static final List<String> SIGNED =
      forms(
          """
          ($0 - $1); ($0 - $1); ($0 - $2); ($0 - 1); ($0 - 1); ($2 - $0); (-$0); (~$0); ($1 - $0 * $2)
          (($0 - $2) / 2); (($0 - $1) % $2); (($0 - $2) >> 1); Math.floorDiv($0 - $1, $2)
          (($0 - 2) * ($1 % 4 - 2)); ($0 / -$2); Math.min($0 - $2, $1); (($0 - $2) << 1)
          (($0 - $1) | 1); (($0 - $2) & ($1 - $2)); ((int) (byte) ($0 * 9))""");

  private final Body body;
  private final Draft draft;
  private final Dice dice;

  Terms(Body body) {
    this.body = body;
    this.draft = body.draft;
    this.dice = body.dice;
  }

  /** A term that is not negative on the usual inputs. */
  String index(int depth) {
    if (depth <= 0) {
      return atom();
    }
    int below = dice.percent(60) ? 0 : depth - 1;
    return switch (dice.below(body.isKernel ? 20 : 11)) {
      case 0 -> atom();
      case 1, 2 -> dice.fill(REPAIRED, signed(depth - 1), dice.between(2, 9), mask());
      case 3 -> "(" + test(0) + " ? " + index(below) + " : " + index(below) + ")";
      case 11, 12 -> "(" + index(depth - 1) + " + " + offset() + ")";
      case 13 -> dice.fill(SCALED, index(below), draft.scalar(Freedom.ANY, 1, 5));
      case 14 -> mirrored();
      case 15 -> rowMajor();
      case 16 -> draft.readArray(Type.INT, Content.POSITIONS) + "[" + index(below) + "]";
      case 17 -> helper() + "(" + index(below) + ", " + atom() + ")";
      case 18 -> "(" + signed(0) + " + " + draft.scalar(Freedom.ANY, 0, 30, 60) + ")";
      case 19 ->
          dice.fill(
              forms("($0 - $1); (($0 - $1) / 2); (($0 - $1) % 5); (($0 - $1) >> 1)"),
              index(below),
              draft.scalar(Freedom.ANY, -3, 0));
      default ->
          dice.fill(
              NATURAL,
              index(depth - 1),
              dice.percent(35) ? offset() : index(below),
              dice.between(2, 5),
              dice.between(1, 3),
              mask());
    };
  }

  /** A term that is often negative. */
  String signed(int depth) {
    if (body.isKernel && dice.percent(12)) {
      Type type = dice.percent(70) ? Type.INT : Type.BYTE;
      return "((int) " + draft.readArray(type, Content.SIGNED) + "[" + atom() + "])";
    }
    if (body.isKernel && dice.percent(25)) {
      return "(" + index(depth) + dice.word("+ -") + draft.scalar(Freedom.ANY, -4, 4) + ")";
    }
    return dice.fill(
        SIGNED, index(depth), dice.percent(35) ? offset() : atom(), dice.between(2, 5));
  }

  String atom() {
    List<String> known = body.names(Use.INDEX, Type.INT);
    if (dice.percent(12)) {
      return offset();
    }
    return dice.percent(45) ? known.get(known.size() - 1) : dice.pick(known);
  }

  /** A small scalar or constant. */
  String offset() {
    return body.isKernel && dice.percent(75)
        ? draft.scalar(Freedom.ANY, 0, 6)
        : String.valueOf(dice.below(6));
  }

  /** A term that is small on all inputs. */
  String bound() {
    List<String> known = body.names(Use.BOUND, Type.INT);
    return switch (dice.below(body.isKernel ? 8 : 3)) {
      case 0 -> String.valueOf(dice.between(1, 9));
      case 1 -> known.isEmpty() ? "4" : dice.pick(known);
      case 2 -> dice.fill(forms("($0 % 5); ($0 & 7); Math.min($0 & 63, 6)"), atom());
      case 3 -> draft.readArray(Type.INT, Content.COUNTS) + "[" + atom() + "]";
      case 4 -> body.loopDepth() == 0 ? draft.scalar(Freedom.NEAR, 0, 0, 0) : "3";
      default -> draft.scalar(Freedom.NEAR, 0, 9);
    };
  }

  /** A condition on terms. */
  String test(int depth) {
    if (depth > 0 && dice.percent(30)) {
      return dice.fill(
          forms("($0 && $1); ($0 || $1); (!($0 && $1)); (!($0 || $1)); ($0 & $1); ($0 ^ $1)"),
          test(depth - 1),
          test(depth - 1));
    }
    String right =
        switch (dice.below(body.isKernel ? 5 : 3)) {
          case 0 -> String.valueOf(dice.below(8));
          case 1, 2 -> index(depth);
          case 3 -> offset();
          default -> size(dice.below(body.indexes.size())) + dice.word("-1 -2 /2 ");
        };
    String left = dice.percent(20) ? signed(0) : index(depth);
    return "(" + left + " " + dice.word("< < <= > >= >= == !=") + " " + right + ")";
  }

  /** A scalar that is usually the end of the range in that dimension. */
  String size(int dimension) {
    return draft.scalar(Freedom.ANY, dimension, 0, 0);
  }

  private String mirrored() {
    int dimension = dice.below(body.indexes.size());
    return dice.fill(
        forms(
            """
            ($1 - 1 - $0); ($1 - $0); (($0 + 1) % $1); (($0 + $1 - 1) % $1); Math.floorMod($0 - 1, $1)
            Math.min($0 + 1, $1 - 1); ($0 + 1 == $1 ? 0 : $0 + 1); ($0 == 0 ? $1 - 1 : $0 - 1)
            ($0 + $1); ($0 != $1 - 1 ? $0 + 1 : $0); Math.max($0 - 1, 0)"""),
        body.indexes.get(dimension),
        size(dimension));
  }

  private String rowMajor() {
    String row = body.indexes.size() > 1 && dice.percent(50) ? body.indexes.get(1) : atom();
    String column = dice.percent(50) ? body.indexes.get(0) : atom();
    return dice.fill(
        forms("($0 * $1 + $2); ($2 + $1 * $0); (($0 + 1) * $1 + $2); ($0 * ($1 + 1) + $2)"),
        row,
        dice.percent(60) ? size(0) : draft.scalar(Freedom.ANY, 1, 5),
        column);
  }

  /** Often an old one, so that one helper is analysed for several callers. */
  private String helper() {
    if (!draft.indexHelpers.isEmpty() && dice.percent(60)) {
      return dice.pick(draft.indexHelpers);
    }
    var helper = new Body(draft, false);
    helper.declare("u", Type.INT, Use.INDEX);
    helper.declare("v", Type.INT, Use.INDEX);
    var terms = new Terms(helper);
    if (dice.percent(40)) {
      helper.line(
          "if "
              + terms.test(0)
              + " "
              + dice.pick(List.of("return ", "u = "))
              + terms.index(1)
              + ";");
    }
    helper.line("return " + terms.index(1) + ";");
    String name = draft.name("place");
    draft.members.add(helper.method("static int " + name + "(int u, int v)"));
    draft.indexHelpers.add(name);
    return name;
  }

  private int mask() {
    return dice.number(1, 3, 7, 15, 31, 6);
  }

  static List<String> forms(String table) {
    return List.of(table.split("; |\n", -1));
  }
}
