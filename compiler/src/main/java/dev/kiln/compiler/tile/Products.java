package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode.Op;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.merge.Copier;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the products of a kernel, and the loads of their factors. */
final class Products {
  private final Group group;
  private final Factors factors;
  private final Map<Key, Stage> stages = new LinkedHashMap<>();

  /** The steps that make streamed tiles, each with the values that its variables had there. */
  private final Map<Memory, Step> streams = new HashMap<>();

  /** Whether a stage has been filled since the threads last met. */
  private boolean unsettled;

  private record Key(Factors.Factor factor, Format format) {}

  Products(Group group, Factors factors) {
    this.group = group;
    this.factors = factors;
    for (Step product : factors.products()) {
      if (group.unit.takes(product.tile())) {
        factors.of(product).forEach(factor -> stage(factor, product));
      }
    }
  }

  private Stage stage(Factors.Factor factor, Step product) {
    Format format = product.tile().format();
    return stages.computeIfAbsent(
        new Key(factor, format), unused -> new Stage(group, factor, format));
  }

  /** Those that a step fills. */
  List<Stage> stagesOf(Step step) {
    return stages.values().stream()
        .filter(
            stage ->
                stage.factor.tile().equals(step.tile().result())
                    && factors.isStreamed(step.result()))
        .toList();
  }

  /** Stands where a streamed tile is made. A plain product makes it later, slice by slice. */
  void stream(Step step, boolean isLoadedEarly) {
    Map<Expr, Expr> now = new HashMap<>();
    step.captured().forEach(variable -> now.put(variable.get(), group.out.hold(variable.get())));
    streams.put(step.result(), step.with(Copier.copy(step.body(), now)));
    if (!isLoadedEarly) {
      stagesOf(step).forEach(stage -> fill(stage).from(step).run());
    }
  }

  private Filling fill(Stage stage) {
    if (!unsettled) {
      group.barrier();
    }
    unsettled = true;
    return new Filling(group, stage, Build.ZERO);
  }

  /** Completes the stages that have been filled. */
  void settle() {
    if (unsettled) {
      group.run(Op.COMMIT_COPIES);
      group.awaitCopies(0);
    }
    unsettled = false;
  }

  /** Writes a loop each of whose turns begins by meeting, which settles the stages for it. */
  void settledWithin(Runnable loop) {
    boolean before = unsettled;
    unsettled = false;
    loop.run();
    unsettled = before;
    settle();
  }

  /** Whether a product may still run when the next turn of a loop starts it again. */
  boolean canStayInFlight(Step product) {
    return group.unit.takes(product.tile())
        && GroupProduct.suits(group, product.tile())
        && factors.sum(product).equals(product.result())
        && factors.of(product).stream().allMatch(factor -> factors.isStreamed(factor.tile()));
  }

  /** Starts a product, and gives what waits for it. */
  Runnable start(Step product, Meanwhile meanwhile) {
    Memory sum = factors.sum(product);
    if (!sum.equals(product.result())) {
      group.unrolled(
          "n",
          group.registerCount(sum),
          n ->
              group.store(
                  group.registers(product.result()), n, Build.load(group.registers(sum), n)));
    }
    List<Factors.Factor> both = factors.of(product);
    if (!group.unit.takes(product.tile())) {
      meanwhile.round(new PlainProduct(group, product, both, streams::get)::write);
      return () -> {};
    }
    Factors.Factor first = both.get(0);
    boolean inRegisters =
        !factors.isStreamed(first.tile())
            && TensorProduct.takesRegisters(group.layout, first, product.tile().format());
    for (Factors.Factor factor : both.subList(inRegisters ? 1 : 0, 2)) {
      if (!factors.isStreamed(factor.tile())) {
        fill(stage(factor, product)).fromRegisters();
      }
    }
    settle();
    Stage left = inRegisters ? null : stage(first, product);
    Stage right = stage(both.get(1), product);
    TensorProduct writer =
        GroupProduct.suits(group, product.tile())
            ? new GroupProduct(group, product, first, left, right)
            : new WarpProduct(group, product, first, left, right);
    writer.start(meanwhile);
    return writer::finish;
  }
}
