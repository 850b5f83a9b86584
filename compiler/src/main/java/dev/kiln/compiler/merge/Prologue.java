package dev.kiln.compiler.merge;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The loads that open a stretch of code without loops, and the arithmetic of their indexes. Each is
 * made once. One that the stretch might not have made is guarded by the length of its array.
 */
final class Prologue {
  private static final Builtin OUTSIDE = Builtins.internal("outside");

  /** A load, by the value of its index. */
  record Fetch(Memory memory, Type type, Sum index) {
    boolean isElement() {
      return type instanceof Primitive && type.equals(memory.element());
    }

    Fetch at(int constant) {
      return new Fetch(memory, type, index.at(constant));
    }
  }

  /** The variables that the stretch has set so far. */
  final Set<Variable> assigned = new HashSet<>();

  /** The memories that may have changed since its start. */
  final Set<Memory> stale = new HashSet<>();

  private final Atoms atoms;
  private final Set<Memory> written;
  private final Map<Expr, Variable> names = new HashMap<>();
  private final Map<Fetch, Variable> fetches = new HashMap<>();
  private final Map<Fetch, Expr.Load> originals = new HashMap<>();

  /** In order, each either a declaration or a load. */
  private final List<Object> steps = new ArrayList<>();

  /** The set has the memories that the kernel writes. */
  Prologue(Atoms atoms, Set<Memory> written) {
    this.atoms = atoms;
    this.written = written;
  }

  /** An atom for what an expression gives at the start. */
  Sum name(Expr value) {
    Variable variable = names.get(value);
    if (variable == null) {
      variable =
          new Variable(
              value instanceof Expr.Get get ? get.variable().name() : "part", value.type(), false);
      names.put(value, variable);
      steps.add(new Stmt.Declare(variable, value));
    }
    return atoms.of(variable.get());
  }

  Expr load(Fetch fetch, Expr.Load original) {
    if (originals.putIfAbsent(fetch, original) == null) {
      fetches.put(fetch, new Variable(fetch.memory().name() + "_element", fetch.type(), false));
      steps.add(fetch);
    }
    return variable(fetch).get();
  }

  /** Its statements, given the loads that the stretch is sure to make. */
  List<Stmt> statements(Set<Fetch> certain) {
    Map<Sum, Integer> least = new HashMap<>();
    fetches
        .keySet()
        .forEach(
            fetch ->
                least.merge(
                    fetch.index().at(0), fetch.index().constant() & -Atoms.WIDTH, Math::min));
    Map<Sum, Expr> bases = new HashMap<>();
    Set<Fetch> done = new HashSet<>();
    var out = new Emitter();
    return out.statements(
        () -> {
          for (Object step : steps) {
            if (!(step instanceof Fetch fetch)) {
              out.emit((Stmt) step);
            } else if (!done.contains(fetch)) {
              int from = Objects.requireNonNull(least.get(fetch.index().at(0)));
              Expr base =
                  bases.computeIfAbsent(
                      fetch.index().at(0),
                      unused -> out.atom("index", atoms.code(fetch.index().at(from))));
              done.addAll(
                  emit(
                      fetch,
                      certain,
                      constant -> Build.binary(Operator.ADD, base, Build.integer(constant - from)),
                      out));
            }
          }
        });
  }

  /** Makes a load, with its neighbours if they form a vector, and returns those that it made. */
  private List<Fetch> emit(Fetch fetch, Set<Fetch> certain, IntFunction<Expr> index, Emitter out) {
    Memory memory = fetch.memory();
    int first = Atoms.vectorOf(fetch.index()).constant();
    List<Fetch> parts =
        IntStream.range(0, Atoms.WIDTH)
            .mapToObj(i -> fetch.at(first + i))
            .filter(fetches::containsKey)
            .toList();
    long sure = parts.stream().filter(certain::contains).count();
    // The other elements of a written array may be another item's.
    if (fetch.isElement()
        && parts.size() >= (written.contains(memory) ? Atoms.WIDTH : 2)
        && atoms.align(memory, fetch.index(), sure < Atoms.WIDTH)) {
      Type type = RecordType.vector((Primitive) fetch.type(), Atoms.WIDTH);
      Expr vector =
          out.name(
              memory.name() + "_vector",
              load(new Expr.Load(memory, Build.ZERO, type, true), index.apply(first), sure > 0));
      parts.forEach(
          part ->
              out.emit(
                  new Stmt.Declare(
                      variable(part), Build.component(vector, part.index().constant() - first))));
      return parts;
    }
    Expr.Load original = Objects.requireNonNull(originals.get(fetch));
    out.emit(
        new Stmt.Declare(
            variable(fetch),
            load(original, index.apply(fetch.index().constant()), certain.contains(fetch))));
    return List.of(fetch);
  }

  private static Expr load(Expr.Load form, Expr index, boolean certain) {
    // Adding what is not negative did not overflow if it gave an index. A driver can then keep one
    // address for many loads.
    Expr valid =
        index instanceof Expr.Binary sum
                && sum.right() instanceof Expr.Literal offset
                && offset.value().bits() >= 0
            ? Build.offset(sum.left(), offset)
            : index;
    Expr load = form.map(unused -> valid);
    Expr length = Expr.Host.of(Expr.Host.Kind.LENGTH, form.memory());
    return certain
        ? load
        : Build.select(
            new Expr.Intrinsic(OUTSIDE, List.of(index, length)), Build.zero(form.type()), load);
  }

  private Variable variable(Fetch fetch) {
    return Objects.requireNonNull(fetches.get(fetch));
  }
}
