package dev.kiln.runtime.chain;

import dev.kiln.Chain;
import dev.kiln.KilnException;
import dev.kiln.KilnProvider.ChainCall;
import dev.kiln.KilnProvider.ChainCall.End;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** One chain in the user's code. */
public final class CompiledChain {
  final Site site;
  private volatile @Nullable String byIndex;
  private volatile @Nullable Steps steps;
  private volatile @Nullable MethodHandle operator;

  public CompiledChain(Site site) {
    this.site = site;
  }

  /** That of a caller whose class is not linked, which is refused if it has none. */
  public static CompiledChain unlinked() {
    Caller caller = Caller.of(Chain.class::isAssignableFrom);
    return caller
        .site(CompiledChain.class, CompiledChain::new)
        .orElseThrow(
            () ->
                new KilnException(
                    ("The chain at %s has no kernel, because its class was compiled without Kiln's processor."
                            + " Add dev.kiln:kiln-processor to Maven's annotationProcessorPaths or as Gradle's"
                            + " annotationProcessor, and build with javac.")
                        .formatted(caller)));
  }

  /** Whether the last function combines the elements in their order. */
  static boolean isOrdered(End end) {
    return end == End.FOLD || end == End.REDUCE || end == End.MIN_BY || end == End.MAX_BY;
  }

  /** Runs it, and gives the result of its last step, or null if there is none. */
  public @Nullable Object run(ChainCall call, End end, @Nullable Object identity) {
    var run = new ChainRun(this, call, end, identity);
    if (end == End.FOR_EACH) {
      run.forEach();
      return null;
    } else if (end == End.TO_ARRAY) {
      return run.filters() ? new Chunks(run).toArray() : run.toArray();
    }
    return isOrdered(end) ? new Chunks(run).reduce(identity) : Total.result(end, run.total());
  }

  /** The kernel with the same steps and an item for each index. Empty unless the steps write. */
  String byIndex() {
    String known = byIndex;
    if (known == null) {
      String name = site.kernel + "_byIndex";
      known = site.kernels.has(name) ? name : "";
      byIndex = known;
    }
    return known;
  }

  Steps steps(ChainCall call, End end, Class<?> out) {
    Steps known = steps;
    if (known == null) {
      synchronized (this) {
        known = steps != null ? steps : StepHandles.join(call, end, out);
        steps = known;
      }
    }
    return known;
  }

  MethodHandle operator(ChainCall call, End end, Class<?> element)
      throws ReflectiveOperationException {
    MethodHandle known = operator;
    if (known == null) {
      known = StepHandles.operator(call, end, element);
      operator = known;
    }
    return known;
  }
}
