package dev.kiln.compiler.zero;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Has each group fill with zeros the local memory that it might read before writing it. */
public final class LocalZeros {
  private static final int WIDE_BYTES = 16;

  private final List<Integer> group;
  private final List<Memory> memories;

  /** Whether a launch may prove more than the build, and so is asked which memories need zeros. */
  private final boolean asks;

  public LocalZeros(Kernel kernel) {
    this(kernel, false);
  }

  private LocalZeros(Kernel kernel, boolean asks) {
    this.asks = asks;
    group = kernel.group();
    memories = WrittenFirst.unproved(kernel);
  }

  /** For a plan, which can take the {@link #mask} of a launch as an argument. */
  public static LocalZeros asking(Kernel kernel) {
    return new LocalZeros(
        kernel, kernel.group().isEmpty() || kernel.inputs().stream().anyMatch(LocalZeros::shapes));
  }

  /** Whether a proof at a launch knows an input's value, or for local memory its length. */
  public static boolean shapes(Input input) {
    return input.use() == Input.Use.SPECIAL || input.use() == Input.Use.LOCAL;
  }

  /** The argument that has some memories filled. Two may share a bit. */
  public static int mask(List<Memory> filled) {
    return filled.stream().mapToInt(memory -> 1 << memory.number()).reduce(0, (a, b) -> a | b);
  }

  /**
   * Adds the filling to a body of the kernel. If it needs a barrier of its own, that stands as late
   * as it can, so that the first loads are under way while the group waits.
   */
  public List<Stmt> apply(List<Stmt> body) {
    Set<Memory> read = Walk.read(body);
    List<Stmt> result = new ArrayList<>();
    memories.stream().filter(read::contains).forEach(memory -> result.addAll(fillIfAsked(memory)));
    if (result.isEmpty()) {
      return body;
    }
    if (!isUsedBeforeABarrier(body)) {
      return Walk.concat(result, body);
    }
    List<Stmt> early = body.stream().takeWhile(this::mayPrecedeTheBarrier).toList();
    return Walk.concat(
        result,
        early,
        List.of(new Stmt.Barrier(List.of())),
        body.subList(early.size(), body.size()));
  }

  /** It counts on no barrier of a branch or a loop once that has ended. */
  private boolean isUsedBeforeABarrier(List<Stmt> body) {
    return body.stream()
        .takeWhile(statement -> !(statement instanceof Stmt.Barrier))
        .anyMatch(
            s ->
                isUsed(s.map(e -> e, nested -> List.of()))
                    || s.bodies().stream().anyMatch(this::isUsedBeforeABarrier));
  }

  private boolean mayPrecedeTheBarrier(Stmt statement) {
    List<Stmt> one = List.of(statement);
    return !Walk.has(one, Stmt.Return.class)
        && !Walk.has(one, Stmt.Sync.class)
        && !isUsed(statement);
  }

  private boolean isUsed(Stmt statement) {
    return !Collections.disjoint(memories, Walk.accessed(List.of(statement)));
  }

  private List<Stmt> fillIfAsked(Memory memory) {
    Expr zeros = Expr.Host.range(Expr.Host.Kind.ZEROS, 0);
    Expr bit = Build.binary(Operator.AND, zeros, Build.integer(mask(List.of(memory))));
    return asks
        ? List.of(
            new Stmt.If(Build.binary(Operator.NOT_EQUAL, bit, Build.ZERO), fill(memory), List.of()))
        : fill(memory);
  }

  /** Whole vectors first, and then the elements that are left. */
  private List<Stmt> fill(Memory memory) {
    Expr length =
        memory.input() < 0 ? memory.length() : Expr.Host.of(Expr.Host.Kind.LENGTH, memory);
    if (!(memory.element() instanceof Primitive lane) || lane == Primitive.BOOLEAN) {
      return fill(memory, Build.ZERO, length, memory.element());
    }
    int lanes = WIDE_BYTES / lane.bytes();
    Expr whole = Build.binary(Operator.AND, length, Build.integer(-lanes));
    return Walk.concat(
        fill(memory, Build.ZERO, whole, RecordType.vector(lane, lanes)),
        fill(memory, whole, length, lane));
  }

  private List<Stmt> fill(Memory memory, Expr from, Expr to, Type piece) {
    if (from.equals(to)) {
      return List.of();
    }
    Expr item = Build.ZERO;
    Expr items = Build.ONE;
    for (int d = 0; d < (group.isEmpty() ? 3 : group.size()); d++) {
      Expr id = new Expr.Id(Expr.Id.Kind.LOCAL_ID, d);
      Expr size =
          group.isEmpty() ? new Expr.Id(Expr.Id.Kind.LOCAL_SIZE, d) : Build.integer(group.get(d));
      item = Build.offset(item, Build.plain(Operator.MULTIPLY, id, items));
      items = Build.plain(Operator.MULTIPLY, size, items);
    }
    int elements = piece.bytes() / memory.element().bytes();
    Expr width = Build.integer(elements);
    var at = new Variable("zeroed", Primitive.INT, true);
    return Build.count(
        at,
        Build.offset(from, Build.plain(Operator.MULTIPLY, item, width)),
        to,
        Build.plain(Operator.MULTIPLY, items, width),
        // Unrolling would start with a division, to count the few iterations.
        to.equals(Build.ONE) ? 0 : 1,
        List.of(new Stmt.Store(memory, Build.blank(piece), at.get(), elements > 1)));
  }
}
