package dev.kiln.compiler.merge;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.List;
import java.util.Set;

/** Which bodies the passes of this package may be given. */
public final class Mergeable {
  /** A kind of statement that is not here may have effects of which the passes know nothing. */
  private static final Set<Class<?>> PURE =
      Set.of(
          Stmt.Declare.class,
          Stmt.Assign.class,
          Stmt.Evaluate.class,
          Stmt.If.class,
          Stmt.Loop.class,
          Stmt.Block.class,
          Stmt.Break.class,
          Stmt.Continue.class,
          Stmt.Return.class);

  private static final Set<Class<?>> IN_KERNELS =
      Set.of(
          Stmt.Store.class,
          Stmt.Atomic.class,
          Stmt.Effect.class,
          Stmt.Fault.class,
          Stmt.Barrier.class);

  /** The private memory of all lanes together. More would not stay in registers. */
  private static final int MOST_PRIVATE_BYTES = 1024;

  private Mergeable() {}

  public static boolean test(List<Stmt> body, Merge merge) {
    return Walk.statements(body).stream().allMatch(Mergeable::isKnown)
        && Walk.withHelpers(body).stream()
            .allMatch(e -> !(e instanceof Expr.Call call) || isPure(call.helper()))
        && Walk.accessed(body).stream().mapToLong(Mergeable::privateBytes).sum() * merge.lanes()
            <= MOST_PRIVATE_BYTES;
  }

  private static boolean isKnown(Stmt statement) {
    if (statement instanceof Stmt.Loop) {
      // It may wait for a lock, which another lane would then hold for ever.
      return Walk.statements(List.of(statement), Stmt.Atomic.class).stream()
          .allMatch(atomic -> atomic.result() == null);
    } else if (statement instanceof Stmt.Atomic atomic) {
      return atomic.memory().space() != Memory.Space.PRIVATE;
    }
    return PURE.contains(statement.getClass()) || IN_KERNELS.contains(statement.getClass());
  }

  private static boolean isPure(Helper helper) {
    return Walk.statements(helper.body()).stream().allMatch(s -> PURE.contains(s.getClass()));
  }

  private static long privateBytes(Memory memory) {
    if (memory.space() != Memory.Space.PRIVATE) {
      return 0;
    }
    return memory.length() instanceof Expr.Literal length
        ? length.value().bits() * memory.element().bytes()
        : Integer.MAX_VALUE;
  }

  /** Whether a statement, apart from those in it, does what must not be left out or done twice. */
  static boolean isEffect(Stmt statement) {
    return !PURE.contains(statement.getClass()) && !(statement instanceof Stmt.Fault);
  }

  /** Whether some statements change anything that outlives their work-item. */
  static boolean haveEffects(List<Stmt> body) {
    return Walk.statements(body).stream()
        .anyMatch(
            s ->
                isEffect(s)
                    && !(s instanceof Stmt.Store store
                        && store.memory().space() == Memory.Space.PRIVATE));
  }
}
