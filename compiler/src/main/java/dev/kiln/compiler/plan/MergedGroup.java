package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Verifier;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.sync.Votes;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.zero.LocalZeros;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Fits a merged body to a kernel that sees its group. The merge divides the group, which then has
 * fewer work-items, so there are no edges. The lanes pass each barrier together.
 */
final class MergedGroup {
  private MergedGroup() {}

  /** The whole entry for a proved body, unless it does not suit the merge. */
  static Optional<List<Stmt>> frame(Merging merging, List<Stmt> proved, LocalZeros zeros) {
    List<Stmt> body =
        Tidy.tidy(zeros.apply(Tidy.tidy(Votes.resolve(Merging.flattened(proved), false))));
    int synced = body.size();
    while (synced > 0 && !Walk.has(body.subList(synced - 1, synced), Stmt.Sync.class)) {
      synced--;
    }
    // The returns before a barrier must stay returns, since a CPU's driver cannot branch round one.
    var end = new Label("kernel");
    List<Stmt> item =
        Walk.concat(
            Walk.returningTo(end, body.subList(0, synced)),
            Merging.withoutReturns(body.subList(synced, body.size())));
    return merging
        .unrolled(
            Verifier.after(
                "late stores", Merging.withLateStores(List.of(new Stmt.Block(end, item)))))
        .flatMap(
            unrolled -> {
              List<Stmt> merged = merging.lanes(unrolled, id -> first(merging, id));
              // Lanes that run a barrier apart each have their own.
              return barriers(merged) == barriers(unrolled)
                  ? Optional.of(
                      Walk.rewrite(
                          merged,
                          s -> List.of(s.equals(new Stmt.Break(end)) ? new Stmt.Return(null) : s)))
                  : Optional.empty();
            });
  }

  /** The kernel with the group of the work-items that run, if it requires one. */
  static Kernel shrunk(Kernel kernel, Merge merge) {
    return kernel.withGroup(
        IntStream.range(0, kernel.group().size())
            .mapToObj(d -> kernel.group().get(d) / merge.factor(d))
            .toList());
  }

  private static int barriers(List<Stmt> body) {
    return Walk.statements(body, Stmt.Barrier.class).size();
  }

  private static Expr first(Merging merging, Expr.Id id) {
    int d = id.dimension();
    return switch (id.kind()) {
      case GLOBAL_ID ->
          Build.offset(Expr.Host.range(Expr.Host.Kind.ORIGIN, d), merging.first(d, id));
      case LOCAL_ID -> merging.first(d, id);
      case GLOBAL_SIZE, LOCAL_SIZE ->
          Build.plain(Operator.MULTIPLY, id, Build.integer(merging.merge.factor(d)));
      case GROUP_ID, NUM_GROUPS -> id;
    };
  }
}
