package dev.kiln.tests.generator;

import dev.kiln.tests.generator.Body.Use;
import dev.kiln.tests.generator.Input.Content;
import dev.kiln.tests.generator.Input.Freedom;
import java.util.List;

/**
 * The body of a kernel with barriers. Between two barriers the items either write elements of
 * {@code shared} that are their own, or only read it.
 */
final class Phases {
  private final Body body;
  private final Draft draft;
  private final Dice dice;
  private final Terms terms;
  private final int group;
  private final boolean fixed;

  /** Only a kernel whose group size is fixed can use its peers. */
  Phases(Body body, int group, boolean fixed) {
    this.fixed = fixed;
    this.body = body;
    this.draft = body.draft;
    this.dice = body.dice;
    this.terms = new Terms(body);
    this.group = group;
  }

  void write() {
    body.line("int g = item.groupId(0)" + (isFlat() ? ";" : " + item.groupId(1);"));
    body.line(
        "int l = item.localId(0)" + (isFlat() ? ";" : " + item.localId(1) * item.localSize(0);"));
    body.declare("g", Type.INT, Use.INDEX);
    body.declare("l", Type.INT, Use.INDEX, Use.BOUND, Use.READ);
    body.needed("for (int k = l; k < shared.length; k += " + size() + ") shared[k] = k;");
    barrier();
    if (dice.percent(30)) {
      new Statements(body).privateArray(Type.INT);
    }
    for (int left = dice.between(1, 2); left > 0; left--) {
      phase(2);
    }
    new Statements(body).observeAll();
  }

  private void phase(int depth) {
    if (dice.percent(60)) {
      new Accesses(body).some(1, 1);
    } else if (dice.percent(50)) {
      new Statements(body).some(2, 1);
    }
    if (fixed && dice.percent(35)) {
      apart(2);
    }
    switch (dice.below(depth > 0 ? 12 : 4)) {
      case 0 -> tree();
      case 1 -> {
        body.line("Atomics.add(shared, " + sharedIndex() + ", acc);");
        barrier();
        body.observe(Type.INT, "shared[l]");
        barrier();
      }
      case 4, 5, 6 -> loop(depth);
      case 7 -> body.ifElse(uniform() + " > 2", () -> phase(depth - 1), () -> phase(0));
      case 8 -> {
        body.line("if (" + uniform() + " == 1) return;");
        exchange();
      }
      case 9, 10, 11 -> parting();
      default -> exchange();
    }
  }

  private void exchange() {
    if (fixed && dice.percent(60)) {
      body.observe(
          Type.INT,
          dice.fill(
              Terms.forms(
                  """
 $0.shuffle(acc, $1); $0.sum(acc); $0.min(acc); $0.inclusiveSum(acc); $0.exclusiveSum($1)
 (int) ($0.max(acc * 77777L) >> 9); (int) $0.sum(acc / 3f); item.subgroup().ballot(acc > $1)"""),
              dice.word("item item.subgroup()"),
              terms.index(1)));
      return;
    } else if (dice.percent(25)) {
      var helper = new Body(draft, false);
      helper.line("shared[item.localId(1) * item.localSize(0) + item.localId(0)] = value;");
      helper.needed("item.barrier();");
      helper.line("int other = shared[from];");
      helper.needed("item.barrier();");
      helper.line("return other;");
      String name = draft.name("trade");
      draft.members.add(
          helper.method(
              "static int " + name + "(WorkItem item, int[] shared, int value, int from)"));
      body.observe(Type.INT, name + "(item, shared, acc, " + sharedIndex() + ")");
      return;
    }
    body.line("shared[l] = acc;");
    barrier();
    body.observe(Type.INT, "shared[" + sharedIndex() + "]");
    barrier();
  }

  /** Branches, loops and jumps that each subgroup takes in its own way. */
  private void apart(int depth) {
    String name = draft.name("way");
    String own =
        dice.fill(
            Terms.forms(
                """
 ($0.id() % 3); ($0.shuffle(acc, 1) & 3); Integer.bitCount($0.ballot(acc > 0) & 7); ($0.max(acc) & 3)"""),
            "item.subgroup()");
    switch (dice.below(depth > 0 ? 6 : 2)) {
      case 0 -> new Accesses(body).some(1, 1);
      case 1 -> body.observe(Type.INT, "item.subgroup().shuffle(acc, " + terms.index(1) + ")");
      case 2 -> body.ifElse(own + " == 1", () -> apart(depth - 1), () -> apart(0));
      default ->
          body.block(
              "%1$s: for (int %1$s = %2$s; %1$s < 3; %1$s++)".formatted(name, own),
              () -> {
                apart(depth - 1);
                body.line(
                    "if ("
                        + dice.fill(
                            List.of("item.subgroup().all(acc > $0)", "item.subgroup().id() == $0"),
                            name)
                        + ") "
                        + dice.word("break continue")
                        + " "
                        + name
                        + ";");
                apart(depth - 1);
              });
    }
  }

  /** A barrier that the group may skip, after which each item goes its own way. */
  private void parting() {
    String name = draft.name("part");
    boolean loops = dice.percent(50);
    String leave = (loops ? "continue " : "break ") + name + ";";
    body.block(
        name + ":" + (loops ? " for (int %1$s = 0; %1$s < 3; %1$s++)".formatted(name) : ""),
        () -> {
          String test = uniform() + " != " + (loops ? name : "1");
          if (dice.percent(50)) {
            body.block("if (" + test + ")", () -> afterBarrier(leave));
          } else {
            body.line("if (!(" + test + ")) " + leave);
            afterBarrier(leave);
          }
          body.observe(Type.INT, "shared[l]");
        });
    barrier();
  }

  private void afterBarrier(String leave) {
    barrier();
    if (dice.percent(60)) {
      body.line(
          "if (" + dice.fill(List.of("l % 3 == 1", "l > 4", "(acc & 2) == 0")) + ") " + leave);
    }
    body.block(
        "if (l < " + dice.between(2, 20) + ")",
        () -> body.observe(Type.INT, "shared[" + sharedIndex() + "]"));
  }

  private void tree() {
    String step = draft.name("step");
    body.line("shared[l] = acc;");
    body.block(
        "for (int %s = %s / 2; %s > 0; %s)"
            .formatted(step, size(), step, step + dice.word("/=2 >>=1")),
        () -> {
          barrier();
          body.line("if (l < %s) shared[l] += shared[l + %s];".formatted(step, step));
        });
    barrier();
    body.observe(Type.INT, "shared[0]");
    barrier();
  }

  private void loop(int depth) {
    String counter = draft.name("k");
    body.block(
        dice.fill(
            List.of(
                "for (int $0 = 0; $0 < $1; $0++)",
                "for (int $0 = $1; $0 > 0; $0 >>= 1)",
                "for (int $0 = 1; $0 <= $1; $0 *= 2)"),
            counter,
            uniform()),
        () -> {
          body.declare(counter, Type.INT, Use.INDEX, Use.READ);
          phase(depth - 1);
          if (dice.percent(25)) {
            body.line("if (" + counter + " == " + uniform() + ") " + dice.word("break; continue;"));
            exchange();
          }
        });
  }

  /** A small number that is the same for a whole group. */
  private String uniform() {
    return switch (dice.below(5)) {
      case 0 -> "(g % 4)";
      case 1 -> String.valueOf(dice.between(1, 3));
      case 2 -> "(" + draft.readArray(Type.INT, Content.COUNTS) + "[g] & 3)";
      default -> "(" + draft.scalar(Freedom.NEAR, 0, 3) + " % 5)";
    };
  }

  private String sharedIndex() {
    return dice.fill(
        Terms.forms(
            """
            $1 - 1 - l; (l + 1) % $1; l ^ 1; l / 2; $0 % $1; $0 & $1 - 1; Math.min($0, $1 - 1)
            Math.floorMod(l - 1, $1); l + $2; Math.max(l - $2, 0); Math.min($0, shared.length - 1)"""),
        terms.index(1),
        size(),
        draft.scalar(Freedom.ANY, 0, 0));
  }

  private String size() {
    String asked = isFlat() ? "item.localSize(0)" : "(item.localSize(0) * item.localSize(1))";
    return dice.percent(50) ? asked : String.valueOf(group);
  }

  private boolean isFlat() {
    return body.indexes.size() == 1;
  }

  private void barrier() {
    body.needed("item.barrier();");
  }
}
