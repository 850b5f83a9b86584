package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Reducer;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The two stages of a reduction. In the first, each item strides over the range and each group
 * combines its items in a tree; in the second, one group does the same with those results. The
 * order is the same in every variant, so the bits are too.
 */
final class ReductionFrame {
  private static final Expr ITEM = new Expr.Id(Expr.Id.Kind.GLOBAL_ID, 0);
  private static final Expr ITEMS = new Expr.Id(Expr.Id.Kind.GLOBAL_SIZE, 0);

  /** Keeps several loads in flight. */
  private static final int UNROLL = 4;

  private final Kernel kernel;
  private final Reducer reducer;
  private final Variable total;
  private final Memory partials;
  private final Memory scratch;

  ReductionFrame(Kernel kernel, Reducer reducer) {
    this.kernel = kernel;
    this.reducer = reducer;
    total = new Variable("total", reducer.type(), true);
    partials = new Memory(-1, "partials", reducer.type(), Memory.Space.GLOBAL, -1, List.of());
    scratch = new Memory(-2, "scratch", reducer.type(), Memory.Space.LOCAL, -1, List.of());
  }

  /** The indexes of a chunk may be merged. They are added in the same order either way. */
  List<Stmt> first(List<Stmt> item, @Nullable Merging merged) {
    List<Stmt> body = RangeFrame.withoutReturns(item, value -> List.of(add(value)));
    return stage(
        Elementwise.isLight(kernel) ? byChunks(body, merged) : byItems(body),
        Build.store(
            partials, new Expr.Id(Expr.Id.Kind.GROUP_ID, 0), Build.load(scratch, Build.ZERO)));
  }

  Entry finish() {
    var count = new Expr.Host(Expr.Host.Kind.VALUE, 0, List.of(), Primitive.INT, "count");
    Expr value = Build.load(scratch, Build.ZERO);
    if (reducer.type() instanceof RecordType record) {
      value = new Expr.Construct(record.nullable(), List.of(value, Build.TRUE));
    }
    var result = new Memory(0, "result", value.type(), Memory.Space.GLOBAL, -1, List.of());
    var at = new Variable("at", Primitive.INT, true);
    List<Stmt> gather =
        Build.count(at, ITEM, count, ITEMS, 0, List.of(add(Build.load(partials, at.get()))));
    return new Entry(
        "finish",
        List.of(
            new Entry.Scalar(count),
            new Entry.Pointer(partials),
            new Entry.Pointer(scratch),
            new Entry.Pointer(result),
            new Entry.Start(result)),
        stage(gather, Build.store(result, Build.ZERO, value)),
        memory -> false);
  }

  private Stmt add(Expr value) {
    return new Stmt.Assign(total, reducer.combine(total.get(), value));
  }

  private List<Stmt> byChunks(List<Stmt> body, @Nullable Merging merged) {
    Expr count = Expr.Host.range(Expr.Host.Kind.SIZE, 0);
    Expr origin = Expr.Host.range(Expr.Host.Kind.ORIGIN, 0);
    Expr width = Build.integer(Elementwise.MERGE.x());
    Expr chunks = Build.plain(Operator.DIVIDE, count, width);
    var chunk = new Variable("chunk", Primitive.INT, true);
    Expr first = Build.offset(origin, Build.plain(Operator.MULTIPLY, chunk.get(), width));
    Expr whole = Build.plain(Operator.MULTIPLY, chunks, width);
    var rest = new Variable("rest", Primitive.INT, true);
    List<Stmt> tail =
        RangeFrame.at(List.of(Build.offset(Build.offset(origin, whole), rest.get())), body);
    var lane = new Variable("lane", Primitive.INT, true);
    List<Stmt> each =
        merged != null
            ? merged(body, merged, first)
            : Build.count(
                lane,
                Build.ZERO,
                width,
                Build.ONE,
                Elementwise.MERGE.x(),
                RangeFrame.at(List.of(Build.offset(first, lane.get())), body));
    return Walk.concat(
        Build.count(chunk, ITEM, chunks, ITEMS, merged == null ? 0 : UNROLL, each),
        Build.count(rest, ITEM, Build.plain(Operator.REMAINDER, count, width), ITEMS, 0, tail));
  }

  private List<Stmt> merged(List<Stmt> body, Merging merging, Expr first) {
    // Tidying would drop the additions if nothing read their result.
    List<Stmt> tidied = Tidy.tidy(Walk.concat(body, List.of(new Stmt.Return(total.get()))));
    return merging.lanes(
        Merging.withLateStores(tidied.subList(0, tidied.size() - 1)),
        id -> id.dimension() == 0 ? first : Build.ZERO);
  }

  private List<Stmt> byItems(List<Stmt> body) {
    var position = new Variable("position", Primitive.LONG, true);
    List<Expr> indexes = new ArrayList<>();
    Expr left = position.get();
    Expr all = null;
    for (int d = 0; d < kernel.indexes(); d++) {
      Expr size = Build.convert(Primitive.LONG, Expr.Host.range(Expr.Host.Kind.SIZE, d));
      Expr index = d == kernel.indexes() - 1 ? left : Build.plain(Operator.REMAINDER, left, size);
      indexes.add(
          Build.offset(
              Expr.Host.range(Expr.Host.Kind.ORIGIN, d), Build.convert(Primitive.INT, index)));
      left = Build.plain(Operator.DIVIDE, left, size);
      all = all == null ? size : Build.plain(Operator.MULTIPLY, all, size);
    }
    return Build.count(
        position,
        Build.convert(Primitive.LONG, ITEM),
        Objects.requireNonNull(all),
        Build.convert(Primitive.LONG, ITEMS),
        0,
        RangeFrame.at(indexes, body));
  }

  private List<Stmt> stage(List<Stmt> gather, Stmt store) {
    var own = new Variable("own", Primitive.INT, false);
    var half = new Variable("half_size", Primitive.INT, true);
    Expr pair =
        reducer.combine(
            Build.load(scratch, own.get()),
            Build.load(scratch, Build.offset(own.get(), half.get())));
    Stmt tree =
        new Stmt.Loop(
            new Label("tree"),
            List.of(),
            Build.binary(Operator.GREATER, half.get(), Build.ZERO),
            List.of(
                new Stmt.Barrier(List.of()),
                Build.when(
                    Build.binary(Operator.LESS, own.get(), half.get()),
                    Build.store(scratch, own.get(), pair))),
            List.of(
                new Stmt.Assign(half, Build.binary(Operator.SHIFT_RIGHT, half.get(), Build.ONE))),
            0);
    return Walk.concat(
        List.of(new Stmt.Declare(total, reducer.identity())),
        gather,
        List.of(
            new Stmt.Declare(own, new Expr.Id(Expr.Id.Kind.LOCAL_ID, 0)),
            Build.store(scratch, own.get(), total.get()),
            new Stmt.Declare(
                half,
                Build.binary(
                    Operator.SHIFT_RIGHT, new Expr.Id(Expr.Id.Kind.LOCAL_SIZE, 0), Build.ONE)),
            tree,
            Build.when(Build.binary(Operator.EQUAL, own.get(), Build.ZERO), store)));
  }
}
