package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Each iteration of a loop makes its objects and arrays in the same variables and memory. Those
 * that a variable keeps for the next iteration are first moved out of its way. One that n variables
 * can refer to gets n spare places, so one is always free.
 */
final class Survivors {
  private static final int MOST_COPIES = 32;

  private final Lowering lowering;
  private final Cells cells;
  private final Label loop;
  private final int firstMade;
  private final int firstWrite;

  /** Starts to watch a loop. */
  Survivors(Lowering lowering, Label loop) {
    this.lowering = lowering;
    this.loop = loop;
    cells = lowering.cells;
    firstMade = cells.made.size();
    firstWrite = cells.writes.size();
  }

  /** What the loop has made. */
  Set<Object> made() {
    return new LinkedHashSet<>(cells.made.subList(firstMade, cells.made.size()));
  }

  /** The variables from outside the loop that it assigns. */
  List<Holder> carried() {
    return cells.writes.subList(firstWrite, cells.writes.size()).stream()
        .filter(slot -> slot.storage().isVariable() && !slot.storage().loops().contains(loop))
        .distinct()
        .toList();
  }

  /** What each iteration must start with, once the loop is lowered and left. */
  List<Stmt> moves(Position at) {
    Set<Object> made = made();
    Set<Object> order = new LinkedHashSet<>();
    if (made.isEmpty()
        || !carried().stream().allMatch(slot -> follow(slot, made, new HashSet<>(), order))) {
      if (!made.isEmpty()) {
        lowering.refuse(
            at, Problem.HEAP, "This loop links each object that it makes to another of them");
      }
      return List.of();
    }
    // An object moves before those that it refers to, since its copy refers to them too.
    List<Object> survivors = new ArrayList<>(order);
    Collections.reverse(survivors);
    List<Stmt> moves = lowering.branch(() -> survivors.forEach(survivor -> move(survivor, at)));
    for (Object survivor : survivors) {
      if (survivor instanceof Value.Cell cell) {
        cells.outlives(cell, loop);
      }
    }
    return moves;
  }

  /** Adds what a slot leads to, and says whether that has no cycle. */
  private boolean follow(Holder slot, Set<Object> made, Set<Object> path, Set<Object> order) {
    for (Object target : slot.targets()) {
      if (made.contains(target) && !order.contains(target)) {
        if (!path.add(target)
            || !holders(target).stream().allMatch(field -> follow(field, made, path, order))) {
          return false;
        }
        order.add(target);
      }
    }
    return true;
  }

  private List<Holder> holders(Object target) {
    return target instanceof Value.Cell cell
        ? cells.slots(cell).stream()
            .flatMap(
                slot ->
                    slot instanceof ReferenceSlot reference ? reference.holders() : Stream.empty())
            .toList()
        : List.of();
  }

  private void move(Object survivor, Position at) {
    List<Holder> holders =
        carried().stream().filter(slot -> slot.targets().contains(survivor)).toList();
    if (holders.size() > MOST_COPIES) {
      lowering.refuse(
          at,
          Problem.HEAP,
          "This loop keeps more than " + MOST_COPIES + " objects that it makes in one place");
      return;
    }
    Expr kept = anyRefers(holders, survivor);
    List<Stmt> chain = List.of();
    for (int i = 0; i < holders.size(); i++) {
      Object spare = spare(lowering, survivor, lowering.key(List.of(at, survivor)), at);
      List<Stmt> moving =
          lowering.branch(
              () -> {
                copy(lowering, survivor, spare, at);
                holders.forEach(
                    slot ->
                        lowering.out.emit(
                            new Stmt.If(
                                slot.refersTo(survivor),
                                lowering.branch(() -> slot.redirect(survivor, spare)),
                                List.of())));
              });
      chain = i == 0 ? moving : List.of(new Stmt.If(anyRefers(holders, spare), chain, moving));
    }
    lowering.out.emit(new Stmt.If(kept, chain, List.of()));
  }

  private static Expr anyRefers(List<Holder> holders, Object target) {
    return holders.stream()
        .map(slot -> slot.refersTo(target))
        .reduce(Build.FALSE, (a, b) -> Build.binary(Operator.OR_ELSE, a, b));
  }

  /** Makes room for a copy of a cell or a private memory. */
  static Object spare(Lowering lowering, Object original, int key, Position at) {
    return original instanceof Value.Cell cell
        ? lowering.cells.make(key, lowering.cells.name(cell) + "_kept", cell.type(), cell.length())
        : lowering.allocations.like(
            (Memory) original, key, ((Memory) original).name() + "_kept", at);
  }

  static void copy(Lowering lowering, Object from, Object to, Position at) {
    if (from instanceof Value.Cell cell) {
      List<Slot> originals = lowering.cells.slots(cell);
      List<Slot> copies = lowering.cells.slots((Value.Cell) to);
      for (int i = 0; i < originals.size(); i++) {
        copies.get(i).write(originals.get(i).read(), at);
      }
      return;
    }
    var memory = (Memory) from;
    var index = new Variable("at", Primitive.INT, true);
    lowering.out.emitAll(
        Build.count(
            index,
            Build.ZERO,
            memory.length(),
            Build.ONE,
            0,
            List.of(Build.store((Memory) to, index.get(), Build.load(memory, index.get())))));
  }
}
