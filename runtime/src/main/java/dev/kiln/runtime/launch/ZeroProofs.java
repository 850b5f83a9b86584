package dev.kiln.runtime.launch;

import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.zero.LocalZeros;
import dev.kiln.compiler.zero.WrittenFirst;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;

/**
 * Finds the local memory that a kernel writes before it reads, given a launch's group, specialised
 * values and lengths of local memory. The results are the same with zeros, so the proof runs beside
 * the launches, and only once those have been large enough to repay it.
 */
final class ZeroProofs {
  private static final long LEAST_ITEMS = 1 << 20;
  private static final int MOST = 256;
  private static final int EVERY_MEMORY = -1;

  private final String name;
  private final KernelSpec spec;
  private final Map<List<Object>, Proof> proofs = new HashMap<>();

  ZeroProofs(String name, KernelSpec spec) {
    this.name = name;
    this.spec = spec;
  }

  /** Gives the mask for each launch of this shape. */
  IntSupplier of(Range range, Object[] values) {
    if (!spec.grouped()) {
      return () -> EVERY_MEMORY;
    }
    List<Integer> group = List.of(range.group(0), range.group(1), range.group(2));
    Map<Integer, Constant> inputs = new HashMap<>();
    for (Input input : spec.inputs()) {
      if (LocalZeros.shapes(input) && !(values[input.number()] instanceof Enum<?>)) {
        inputs.put(input.number(), Constant.of(values[input.number()]));
      }
    }
    Proof proof = find(group, inputs);
    return () -> proof.mask(range.count());
  }

  private synchronized Proof find(List<Integer> group, Map<Integer, Constant> inputs) {
    if (proofs.size() > MOST) {
      proofs.clear();
    }
    // Linking a record's own hash would slow a first launch.
    List<Object> key = List.of(group, inputs.values().stream().map(Constant::bits).toList());
    return proofs.computeIfAbsent(key, unused -> new Proof(group, inputs));
  }

  private final class Proof {
    private final List<Integer> group;
    private final Map<Integer, Constant> inputs;
    private final AtomicLong items = new AtomicLong();
    private volatile int mask = EVERY_MEMORY;

    Proof(List<Integer> group, Map<Integer, Constant> inputs) {
      this.group = group;
      this.inputs = inputs;
    }

    int mask(long launched) {
      long before = items.get() < LEAST_ITEMS ? items.getAndAdd(launched) : LEAST_ITEMS;
      if (before < LEAST_ITEMS && before + launched >= LEAST_ITEMS) {
        Daemons.meanwhile(this::prove);
      }
      return mask;
    }

    private void prove() {
      List<Memory> left = WrittenFirst.unproved(spec.lowered().orElseThrow(), group, inputs);
      mask = LocalZeros.mask(left);
      Settings.LOG.log(
          Level.DEBUG,
          () ->
              "%s in groups of %s needs zeros in %s"
                  .formatted(name, group, left.stream().map(Memory::name).toList()));
    }
  }
}
