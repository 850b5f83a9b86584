package dev.kiln.compiler.adapt;

import dev.kiln.compiler.collision.Collisions;
import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Updates;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.plan.Entry;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Does without atomics of 64 bits. OpenCL promises neither that a lock is ever released nor that
 * another group sees what it guards, so no way here uses one.
 */
final class WideAtomics {

  private final Kernel kernel;
  private final Entry entry;
  private final List<Stmt.Atomic> all;

  WideAtomics(Kernel kernel, Entry entry) {
    this.kernel = kernel;
    this.entry = entry;
    all = find(entry.body());
  }

  private static List<Stmt.Atomic> find(List<Stmt> body) {
    return Walk.statements(body, Stmt.Atomic.class).stream()
        .filter(atomic -> atomic.type().bytes() == Long.BYTES)
        .toList();
  }

  Optional<Obstacle> obstacle() {
    return indivisible()
        .filter(unused -> totals() < 0)
        .map(atomic -> Obstacle.of(atomic, hasGroups()));
  }

  /** The entry without such atomics. After a fatal obstacle it is empty. */
  Entry apply() {
    if (indivisible().isEmpty()) {
      return entry.with(replace(entry.body(), WideAtomics::inHalves));
    }
    List<Stmt> plain = replace(entry.body(), WideAtomics::plainly);
    List<Stmt> body =
        hasGroups()
            ? List.of()
            : totals() < 0
                ? Turns.inOneItem(kernel, plain)
                : Turns.inOneGroup(
                    kernel, plain.subList(0, totals()), plain.subList(totals(), plain.size()));
    // With restrict, a compiler may keep an element in a register from one turn to the next.
    return new Entry(entry.label(), entry.arguments(), body, memory -> false);
  }

  private boolean hasGroups() {
    return kernel.grouped() || kernel.reducer() != null;
  }

  /**
   * Where the statements start that add private totals to their elements, if no atomic of 64 bits
   * comes before them; otherwise -1. They follow the loop in which the items stride over the range.
   */
  private int totals() {
    List<Stmt> body = entry.body();
    if (hasGroups() || Walk.written(body).stream().noneMatch(Collisions::isTotal)) {
      return -1;
    }
    int end = 1 + (int) body.stream().takeWhile(s -> !(s instanceof Stmt.Loop)).count();
    return end < body.size() && find(body.subList(0, end)).isEmpty() ? end : -1;
  }

  private Optional<Stmt.Atomic> indivisible() {
    Map<Object, AtomicOperation> operations = new HashMap<>();
    for (Stmt.Atomic atomic : all) {
      Memory memory = atomic.memory();
      Object place = memory.isBuffer() && !entry.exclusive().test(memory) ? "shared" : memory;
      AtomicOperation other = operations.put(place, atomic.operation());
      if (atomic.result() != null
          || atomic.type() != Primitive.LONG
          || atomic.operation().inHalves().isEmpty()
          || (other != null && other != atomic.operation())) {
        return Optional.of(atomic);
      }
    }
    return Optional.empty();
  }

  private static List<Stmt> replace(List<Stmt> body, Function<Stmt.Atomic, List<Stmt>> f) {
    return Walk.rewrite(
        body,
        s ->
            s instanceof Stmt.Atomic atomic && atomic.type().bytes() == Long.BYTES
                ? f.apply(atomic)
                : List.of(s));
  }

  private static List<Stmt> inHalves(Stmt.Atomic a) {
    AtomicOperation operation = a.operation().inHalves().orElseThrow();
    return List.of(a.with(null, operation, a.operands(), a.index()));
  }

  private static Expr replaced(Expr whole, List<Integer> path, Expr number) {
    if (!(whole.type() instanceof RecordType record)) {
      return number;
    }
    List<Expr> parts = new ArrayList<>();
    for (int i = 0; i < record.components().size(); i++) {
      Expr part = Build.component(whole, i);
      parts.add(i == path.get(0) ? replaced(part, path.subList(1, path.size()), number) : part);
    }
    return new Expr.Construct(record, parts);
  }

  private static List<Stmt> plainly(Stmt.Atomic atomic) {
    var out = new Emitter();
    return out.statements(
        () -> {
          List<Expr> operands = atomic.operands().stream().map(e -> out.name("value", e)).toList();
          Expr index = out.name("at", atomic.index());
          Expr element = out.name("old", Build.load(atomic.memory(), index));
          Expr old = Build.part(element, atomic.path());
          Expr next =
              operands.size() == 2
                  ? Build.select(Updates.same(old, operands.get(0)), operands.get(1), old)
                  : Updates.of(atomic.operation(), old, operands.get(0));
          out.emit(Build.store(atomic.memory(), index, replaced(element, atomic.path(), next)));
          if (atomic.result() != null) {
            out.emit(new Stmt.Assign(atomic.result(), old));
          }
        });
  }
}
