package dev.kiln.tests.campaign;

import dev.kiln.tests.generator.Dice;
import dev.kiln.tests.generator.Input;
import dev.kiln.tests.generator.Input.Content;
import dev.kiln.tests.generator.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds inputs on both sides of the line between a launch that faults and one that does not, which
 * is where a wrong proof shows. It knows nothing of the program's text: it asks plain Java.
 */
final class Boundaries {
  private static final int ROUNDS = 2;
  private static final int ATTEMPTS = 4;
  private static final List<Integer> ROOMS = List.of(300, 3000, 12_000);

  private final Dice dice;
  private final Draws draws;
  private final List<Input.Array> arrays;
  private final List<Input.Scalar> scalars;
  private final Predicate<Setting> faults;
  private final List<Setting> found = new ArrayList<>();

  private Boundaries(Program program, Predicate<Setting> faults) {
    this.faults = faults;
    dice = new Dice(~program.seed());
    draws = new Draws(program, dice);
    arrays = only(program, Input.Array.class);
    scalars = only(program, Input.Scalar.class);
  }

  static List<Setting> of(Program program, Predicate<Setting> faults) {
    var boundaries = new Boundaries(program, faults);
    for (int round = 0; round < ROUNDS; round++) {
      boundaries.round();
    }
    return boundaries.found;
  }

  private void round() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Setting usual = draws.usual(attempt == ATTEMPTS - 1);
      for (int room : ROOMS) {
        Setting roomy = draws.withRoom(usual, room);
        if (!faults.test(roomy)) {
          around(roomy);
          return;
        }
      }
      found.add(draws.withRoom(usual, ROOMS.get(0)).as("faults as drawn"));
    }
  }

  /** Adds the shortest arrays that fit, and those one shorter. Returns the former. */
  private Setting fit(Setting roomy, String remark) {
    Setting tight = roomy;
    for (String length : lengths(roomy)) {
      tight = shortest(tight, length);
    }
    found.add(tight.as("exact fit" + remark));
    for (String length : some(lengths(roomy), 8)) {
      if (tight.number(length) > 0) {
        found.add(tight.with(length, tight.number(length) - 1).as("one short" + remark));
      }
    }
    return tight;
  }

  /** Fits the arrays to unusual scalars too, since a proof may hold only for the usual ones. */
  private void fitUnusual(Setting roomy) {
    Setting unusual = roomy;
    for (Input.Scalar scalar : some(scalars, 4)) {
      int near = Math.max(dice.between(-6, 12), Draws.floor(scalar, roomy.range()));
      Setting tried =
          unusual.with(scalar.name(), dice.percent(30) ? draws.extreme(scalar, roomy) : near);
      if (!faults.test(tried)) {
        unusual = tried;
      }
    }
    if (!unusual.equals(roomy)) {
      fit(unusual, " for unusual scalars");
    }
  }

  private static List<String> lengths(Setting setting) {
    return setting.knobs().keySet().stream().filter(knob -> knob.endsWith(Setting.LENGTH)).toList();
  }

  private void around(Setting roomy) {
    Setting tight = fit(roomy, "");
    Setting longer = tight;
    for (String length : lengths(tight)) {
      longer = longer.with(length, tight.number(length) + 1);
    }
    found.add(longer.as("one to spare"));
    found.add(roomy.as("roomy"));
    found.add(draws.nudged(tight, 1, 0).as("range changed"));
    found.add(draws.nudged(tight, -1, dice.below(2)).as("range changed"));
    found.add(draws.nudged(tight, 0, 1).as("range changed"));
    for (Input.Scalar scalar : some(scalars, 5)) {
      walk(tight, scalar, 1);
      walk(dice.percent(50) ? tight : roomy, scalar, -1);
    }
    oddElements(tight);
    aliases(tight);
    extremes(tight);
    extremes(roomy);
    fitUnusual(roomy);
  }

  private Setting shortest(Setting setting, String length) {
    int fails = -1;
    int passes = setting.number(length);
    for (int tried = 0; tried < passes; tried = 4 * tried + 4) {
      if (faults.test(setting.with(length, tried))) {
        fails = tried;
      } else {
        passes = tried;
      }
    }
    int least = edge(setting, length, passes, fails);
    // An array that fits at any length is guarded by it, and an empty one would hide the access.
    Setting guarded = setting.with(length, dice.between(1, 40));
    return least <= 1 && dice.percent(80) && !faults.test(guarded)
        ? guarded
        : setting.with(length, least);
  }

  /** Bisects to a value that passes and whose neighbour faults. */
  private int edge(Setting setting, String knob, int passes, int fails) {
    while (Math.abs(passes - fails) > 1) {
      int middle = passes + (fails - passes) / 2;
      if (faults.test(setting.with(knob, middle))) {
        fails = middle;
      } else {
        passes = middle;
      }
    }
    return passes;
  }

  private void walk(Setting setting, Input.Scalar scalar, int direction) {
    String name = scalar.name();
    int start = setting.number(name);
    int passes = start;
    for (int distance : new int[] {1, 4, Draws.NEAR}) {
      int value = Math.max(start + direction * distance, Draws.floor(scalar, setting.range()));
      if (faults.test(setting.with(name, value))) {
        passes = edge(setting, name, passes, value);
        found.add(setting.with(name, passes + direction).as("scalar past its edge"));
        break;
      }
      passes = value;
    }
    if (passes != start) {
      found.add(setting.with(name, passes).as("scalar moved"));
    }
  }

  private void extremes(Setting setting) {
    for (Input.Scalar scalar : some(scalars, 4)) {
      Setting extreme = setting.with(scalar.name(), draws.extreme(scalar, setting));
      Input.Scalar second = dice.pick(scalars);
      if (dice.percent(30)) {
        extreme = extreme.with(second.name(), draws.extreme(second, setting));
      }
      found.add(extreme.as("extreme scalar"));
    }
  }

  private void oddElements(Setting tight) {
    for (Input.Array array : arrays) {
      String name = array.name();
      int length = tight.number(name + Setting.LENGTH);
      if (length == 0) {
        continue;
      }
      if (array.dimensions() == 2 && tight.number(name + Setting.ROW_LENGTH) > 0) {
        found.add(tight.with(name + Setting.SHORT_ROW, dice.below(length)).as("one short row"));
      }
      boolean holdsIndexes =
          List.of(Content.POSITIONS, Content.SIGNED, Content.STARTS).contains(array.content());
      if (holdsIndexes && array.type().javaClass() == int.class) {
        for (int position : new int[] {dice.below(length), length - 1}) {
          int value = dice.number(-1, 0, 24, 500, Integer.MAX_VALUE, Integer.MIN_VALUE);
          found.add(
              tight
                  .with(name + Setting.OUTLIER, new Setting.Outlier(position, value))
                  .as("wild index"));
        }
      }
    }
  }

  private void aliases(Setting tight) {
    var pairs = new ArrayList<Setting>();
    for (int later = 0; later < arrays.size(); later++) {
      Input.Array second = arrays.get(later);
      for (Input.Array first : arrays.subList(0, later)) {
        var twin =
            new Input.Array(
                first.name(), second.type(), second.dimensions(), second.content(), second.lane());
        // Two names for memory that is only read can hardly go wrong, so those are rare.
        boolean wanted = first.lane() > 0 || (first.lane() == Input.Array.READ && dice.percent(10));
        if (first.equals(twin) && wanted) {
          String length = first.name() + Setting.LENGTH;
          int longer = Math.max(tight.number(length), tight.number(second.name() + Setting.LENGTH));
          pairs.add(
              tight
                  .with(length, longer)
                  .with(second.name() + Setting.SAME_AS, first.name())
                  .as("aliased"));
        }
      }
    }
    found.addAll(some(pairs, 4));
  }

  private <T> List<T> some(List<T> all, int most) {
    var chosen = new ArrayList<>(all);
    while (chosen.size() > most) {
      chosen.remove(dice.below(chosen.size()));
    }
    return chosen;
  }

  private static <T> List<T> only(Program program, Class<T> kind) {
    return program.inputs().stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
