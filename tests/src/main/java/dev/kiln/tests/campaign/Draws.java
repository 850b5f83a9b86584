package dev.kiln.tests.campaign;

import dev.kiln.Range;
import dev.kiln.tests.differential.Ranges;
import dev.kiln.tests.generator.Dice;
import dev.kiln.tests.generator.Input;
import dev.kiln.tests.generator.Program;
import java.util.Map;

/** Draws ranges and scalars within what a program's inputs allow. */
final class Draws {
  /** How far a scalar that bounds a loop may stray. */
  static final int NEAR = 32;

  private static final int LONGEST_ROW = 100;

  private final Program program;
  private final Dice dice;

  Draws(Program program, Dice dice) {
    this.program = program;
    this.dice = dice;
  }

  /** Usual values on a new range, without the arrays' lengths. */
  Setting usual(boolean tiny) {
    Setting setting = new Setting("", range(tiny), Map.of());
    for (Input input : program.inputs()) {
      if (input instanceof Input.Value value) {
        setting = setting.with(value.name(), Contents.anything(value.type(), dice));
      } else if (input instanceof Input.Scalar scalar) {
        int above = dice.between(scalar.least(), scalar.most());
        setting = setting.with(scalar.name(), base(scalar, setting.range()) + above);
      }
    }
    return setting;
  }

  /** Gives every array the same length. */
  Setting withRoom(Setting setting, int length) {
    for (Input input : program.inputs()) {
      if (input instanceof Input.Array array) {
        setting = setting.with(array.name() + Setting.LENGTH, length);
        if (array.dimensions() == 2) {
          setting = setting.with(array.name() + Setting.ROW_LENGTH, LONGEST_ROW);
        }
      }
    }
    return setting;
  }

  private Range range(boolean tiny) {
    int rank = program.rank();
    var size = new int[rank];
    var origin = new int[dice.percent(15) ? rank : 0];
    for (int d = 0; d < rank; d++) {
      size[d] = dice.between(1, tiny ? 3 : rank == 1 ? 70 : rank == 2 ? 12 : 6);
      if (d < origin.length) {
        origin[d] = dice.below(6);
      }
    }
    if (program.group() > 0) {
      for (int d = 0; d < rank; d++) {
        size[d] = group()[d] * dice.between(1, tiny ? 1 : 4 - rank);
      }
      return Ranges.of(size, origin, group());
    }
    if (rank == 1 && !tiny && dice.percent(25)) {
      // Several groups, even at four elements for each work-item.
      boolean loops = program.source().contains("for (") || program.source().contains("while (");
      size[0] = loops ? dice.between(255, 260) : dice.number(1023, 1024, 1025, 1030, 2051);
    }
    return Ranges.of(size, origin, new int[0]);
  }

  private int[] group() {
    return program.rank() == 1 ? new int[] {program.group()} : new int[] {program.group() / 2, 2};
  }

  /** The range grown, shrunk or moved in one dimension, with every pitch still wide enough. */
  Setting nudged(Setting setting, int grown, int moved) {
    Range old = setting.range();
    int chosen = dice.below(old.rank());
    var size = new int[old.rank()];
    var origin = new int[old.rank()];
    for (int d = 0; d < size.length; d++) {
      size[d] = old.size(d) + (d == chosen ? grown * old.group(d) : 0);
      origin[d] = old.offset(d) + (d == chosen ? moved : 0);
    }
    setting = setting.with(Ranges.of(size, origin, old.hasGroup() ? group() : new int[0]));
    for (Input input : program.inputs()) {
      if (input instanceof Input.Scalar scalar) {
        setting =
            setting.with(
                scalar.name(),
                Math.max(setting.number(scalar.name()), floor(scalar, setting.range())));
      }
    }
    return setting;
  }

  /** The least value that keeps the program finite and free of races. */
  static int floor(Input.Scalar scalar, Range range) {
    return switch (scalar.freedom()) {
      case ANY, NEAR -> Integer.MIN_VALUE;
      case PITCH -> Math.max(1, base(scalar, range));
      case STEP -> 1;
      case LOCAL -> 0;
    };
  }

  /** A value far from the usual one, with which arithmetic may overflow. */
  int extreme(Input.Scalar scalar, Setting setting) {
    int usual = setting.number(scalar.name());
    int end = Ranges.end(setting.range(), 0);
    int most = Integer.MAX_VALUE;
    return switch (scalar.freedom()) {
      case ANY ->
          dice.number(
              most,
              most - 1,
              most - end,
              most - end + 1,
              most - end + 2,
              most / end + 1,
              ~most,
              ~most + 1,
              ~most + end,
              usual + (1 << 30),
              usual + ~most,
              usual + 65536,
              1 << 30,
              65536,
              46341,
              -end,
              -1,
              0);
      case NEAR -> dice.number(0, -1, -5, 1);
      case PITCH -> usual + (dice.between(1, 3) << 30);
      case STEP -> dice.number(most, most - 1, most - end, 1 << 30);
      case LOCAL -> dice.number(0, 1, 1000);
    };
  }

  private static int base(Input.Scalar scalar, Range range) {
    return scalar.follows() == Input.Scalar.NONE ? 0 : Ranges.end(range, scalar.follows());
  }
}
