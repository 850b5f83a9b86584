package dev.kiln.processor.bytecode;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Operator;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the jumps between blocks into loops, ifs, switches and breaks.
 *
 * <p>Each method adds statements to a list, given the block that runs if they complete, and says
 * whether they can complete.
 */
final class Structure {
  /** What follows the whole method. */
  private final Block end = new Block(-1);

  private final Nesting nesting;
  private final Map<Block, Interpreter.Body> bodies;

  /** The label of the statement that each block follows. */
  private final Map<Block, Integer> breaks = new HashMap<>();

  private final Map<Block, Integer> continues = new HashMap<>();
  private final Set<Integer> used = new HashSet<>();
  private int labels;

  private interface Part {
    boolean add(@Nullable Block next, List<Item> out);
  }

  private Structure(List<Block> blocks, Map<Block, Interpreter.Body> bodies) {
    nesting = new Nesting(blocks);
    this.bodies = bodies;
  }

  static List<Item> of(List<Block> blocks, Map<Block, Interpreter.Body> bodies) {
    var structure = new Structure(blocks, bodies);
    List<Item> items = new ArrayList<>();
    structure.tree(blocks.get(0), structure.end, items);
    return items;
  }

  private Interpreter.Body body(Block block) {
    return Objects.requireNonNull(bodies.get(block));
  }

  /** A block and all that belong under it. */
  private boolean tree(Block block, @Nullable Block next, List<Item> out) {
    return nesting.isHeader(block)
        ? before(nesting.exits(block), next, out, (after, inner) -> loop(block, after, inner))
        : straight(block, next, out);
  }

  /** A part, and then blocks that it reaches by breaks. */
  private boolean before(List<Block> later, @Nullable Block next, List<Item> out, Part first) {
    if (later.isEmpty()) {
      return first.add(next, out);
    }
    Block last = later.get(later.size() - 1);
    int label = labels++;
    breaks.put(last, label);
    List<Item> inner = new ArrayList<>();
    before(later.subList(0, later.size() - 1), last, inner, first);
    if (used.contains(label)) {
      out.add(
          Item.nested(
              Set.of(), List.of(inner), made -> new Node.Labelled(label, "block", made.get(0))));
    } else {
      out.addAll(inner);
    }
    return tree(last, next, out);
  }

  private boolean straight(Block block, @Nullable Block next, List<Item> out) {
    boolean guarded = !block.handlers.isEmpty();
    if (!guarded) {
      out.addAll(body(block).items());
    }
    return before(
        nesting.joins(block),
        next,
        out,
        (after, inner) -> {
          if (guarded) {
            inner.add(attempt(block));
          }
          return leave(block, after, inner);
        });
  }

  /** Each block that can throw gets a try of its own, so the ranges of handlers need not nest. */
  private Item attempt(Block block) {
    Interpreter.Body body = body(block);
    List<List<Item>> parts = new ArrayList<>(List.of(body.items()));
    for (int i = 0; i < block.handlers.size(); i++) {
      List<Item> clause = new ArrayList<>(List.of(body.catches().get(i)));
      jump(block, block.handlers.get(i).block(), null, clause);
      parts.add(clause);
    }
    return Item.nested(
        Set.of(),
        parts,
        made -> {
          List<Node.Catch> catches = new ArrayList<>();
          for (Block.Handler handler : block.handlers) {
            var caught = (Node.Name) body.catches().get(catches.size()).value();
            catches.add(
                new Node.Catch(
                    List.of(handler.className()), caught.local(), made.get(catches.size() + 1)));
          }
          return new Node.Try(made.get(0), catches, null, body.at());
        });
  }

  private boolean leave(Block block, @Nullable Block next, List<Item> out) {
    if (block.isSwitch) {
      return choose(block, next, out);
    } else if (block.isTest()) {
      return branch(block, next, out);
    } else if (!block.successors.isEmpty()) {
      return jump(block, block.successors.get(0), next, out);
    }
    return body(block).returnsNothing() && jump(block, end, next, out);
  }

  private boolean jump(Block from, Block to, @Nullable Block next, List<Item> out) {
    Position at = body(from).at();
    Integer label = breaks.get(to);
    Node jump;
    if (to.equals(next)) {
      return true;
    } else if (to.equals(end)) {
      jump = new Node.Return(null, at);
    } else if (to.order <= from.order) {
      jump = new Node.Continue(Objects.requireNonNull(continues.get(to)));
    } else if (label != null) {
      used.add(label);
      jump = new Node.Break(label, null, at);
    } else {
      return tree(to, next, out);
    }
    out.add(new Item.Plain(jump, Set.of()));
    return false;
  }

  private boolean branch(Block block, @Nullable Block next, List<Item> out) {
    Interpreter.Body body = body(block);
    int first = block.successors.get(0).position <= block.successors.get(1).position ? 0 : 1;
    Node test = first == 0 ? body.selector() : Booleans.not(body.selector());
    List<Item> then = new ArrayList<>();
    List<Item> otherwise = new ArrayList<>();
    boolean thenCompletes = jump(block, block.successors.get(first), next, then);
    boolean otherwiseCompletes = jump(block, block.successors.get(1 - first), next, otherwise);
    if (thenCompletes && otherwiseCompletes) {
      out.add(when(body, test, then, otherwise));
    } else if (thenCompletes || (!otherwiseCompletes && otherwise.size() < then.size())) {
      out.add(when(body, Booleans.not(test), otherwise, List.of()));
      out.addAll(then);
    } else {
      out.add(when(body, test, then, List.of()));
      out.addAll(otherwise);
    }
    return thenCompletes || otherwiseCompletes;
  }

  private static Item when(
      Interpreter.Body body, Node test, List<Item> then, List<Item> otherwise) {
    return Item.nested(
        body.mentions(),
        List.of(then, otherwise),
        made -> new Node.If(test, made.get(0), made.get(1)));
  }

  private boolean choose(Block block, @Nullable Block next, List<Item> out) {
    Interpreter.Body body = body(block);
    Block fallback = block.successors.get(0);
    Map<Block, List<Node>> keys = new LinkedHashMap<>();
    body.cases()
        .forEach(
            (key, successor) ->
                keys.computeIfAbsent(block.successors.get(successor), unused -> new ArrayList<>())
                    .add(new Node.Literal(Constant.of(key))));
    keys.remove(fallback);
    keys.put(fallback, List.of());
    int label = labels++;
    List<List<Item>> arms = new ArrayList<>();
    boolean completes = false;
    for (Block target : keys.keySet()) {
      List<Item> arm = new ArrayList<>();
      if (jump(block, target, next, arm)) {
        completes = true;
        arm.add(new Item.Plain(new Node.Break(label, null, body.at()), Set.of()));
      }
      arms.add(arm);
    }
    out.add(
        Item.nested(
            body.mentions(),
            arms,
            made -> {
              List<Node.Case> cases = new ArrayList<>();
              for (List<Node> each : keys.values()) {
                cases.add(new Node.Case(each, each.isEmpty(), List.of(made.get(cases.size()))));
              }
              return new Node.Switch(label, Marker.VOID, body.selector(), cases, body.at());
            }));
    return completes;
  }

  private boolean loop(Block header, @Nullable Block next, List<Item> out) {
    Interpreter.Body head = body(header);
    int label = labels++;
    continues.put(header, label);
    List<Block> inside =
        header.successors.stream().filter(each -> nesting.contains(header, each)).toList();
    boolean testsFirst =
        header.isTest()
            && inside.size() == 1
            && head.items().isEmpty()
            && header.handlers.isEmpty();
    int stay = testsFirst ? header.successors.indexOf(inside.get(0)) : 0;
    Block exit =
        testsFirst
            ? header.successors.get(1 - stay)
            : nesting.exits(header).stream().findFirst().orElse(null);
    Integer outerLabel = exit == null ? null : breaks.put(exit, label);
    Node test =
        !testsFirst ? Booleans.TRUE : stay == 0 ? head.selector() : Booleans.not(head.selector());
    List<Item> step = testsFirst ? takeStep(header) : List.of();
    List<Item> body = new ArrayList<>();
    // A loop is counted only while its first test is apart from an if that breaks.
    if (!step.isEmpty()
        && test instanceof Node.Binary both
        && both.operator() == Operator.AND_THEN) {
      test = both.left();
      Item leave = new Item.Plain(new Node.Break(label, null, head.at()), Set.of());
      body.add(when(head, Booleans.not(both.right()), List.of(leave), List.of()));
    }
    if (testsFirst) {
      before(
          nesting.joins(header),
          header,
          body,
          (after, inner) -> jump(header, inside.get(0), after, inner));
    } else {
      straight(header, header, body);
    }
    Node condition = test;
    out.add(
        Item.nested(
            testsFirst ? head.mentions() : Set.of(),
            List.of(body, step),
            made -> new Node.Loop(label, true, condition, made.get(0), made.get(1), 0)));
    if (exit == null) {
      return false;
    }
    breaks.compute(exit, (unused, own) -> outerLabel);
    return jump(header, exit, next, out);
  }

  /** Takes from a loop's last block the last assignment, if that is to a variable of its test. */
  private List<Item> takeStep(Block header) {
    List<Block> latches = nesting.latches(header);
    Block latch = latches.get(0);
    List<Item> items = body(latch).items();
    if (latches.size() > 1 || latch.successors.size() > 1 || !latch.handlers.isEmpty()) {
      return List.of();
    }
    // It can pass later statements that have nothing to do with it, as in i++, j--.
    Set<Variable> later = new HashSet<>();
    for (int i = items.size() - 1; i >= 0 && items.get(i) instanceof Item.Store store; i--) {
      if (body(header).mentions().contains(store.variable())
          && store.mentions().stream().noneMatch(later::contains)
          && (later.isEmpty() || isIncrement(store))) {
        return List.of(items.remove(i));
      } else if (!isIncrement(store)) {
        break;
      }
      later.addAll(store.mentions());
    }
    return List.of();
  }

  private static boolean isIncrement(Item.Store store) {
    return store.value() instanceof Node.Binary sum
        && sum.operator() == Operator.ADD
        && sum.left() instanceof Node.Name
        && (sum.right() instanceof Node.Literal || sum.right() instanceof Node.Name);
  }
}
