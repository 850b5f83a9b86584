package dev.kiln.runtime.launch;

import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.memory.View;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The choices of a kernel's launches, by all that a choice depends on: the device, the range, the
 * lengths and starts of the arrays, which of them share memory or need marks, and the scalars that
 * are in a term, are specialised or size local memory.
 */
final class RecentChoices {
  /** Enough for a kernel that serves every layer of a model, on slices of one array. */
  private static final int MOST = 1024;

  /** Each choice of a specialised kernel may keep a program alive. */
  private static final int MOST_SPECIALISED = 128;

  /** What two launches must have in common to share a choice. */
  static final class Key {
    private final Device device;
    private final Range range;
    private final Set<Integer> shared;
    private final Set<Integer> marked;
    private final long[] numbers;

    private Key(
        Device device, Range range, Set<Integer> shared, Set<Integer> marked, long[] numbers) {
      this.marked = marked;
      this.device = device;
      this.range = range;
      this.shared = shared;
      this.numbers = numbers;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && Arrays.equals(numbers, key.numbers)
          && range.equals(key.range)
          && device.equals(key.device)
          && shared.equals(key.shared)
          && marked.equals(key.marked);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(numbers) + range.hashCode();
    }
  }

  /** An input, or a component of one that is a record. */
  private record Scalar(int input, List<Integer> path) {}

  private final List<Input> inputs;
  private final int most;
  private final int keyLength;
  private final Scalar[] scalars;

  /** The same, by input and path. Linking a record's own hash would slow a first launch. */
  private final Map<List<?>, Scalar> found = new LinkedHashMap<>();

  private final Map<Key, Choice> choices = new ConcurrentHashMap<>();

  RecentChoices(KernelSpec spec, TermTable terms) {
    inputs = spec.inputs();
    boolean specialised = false;
    int arrays = 0;
    for (int i = 0; i < inputs.size(); i++) {
      Input.Use use = inputs.get(i).use();
      if (use == Input.Use.SPECIAL || use == Input.Use.LOCAL) {
        found.put(List.of(i, List.of()), new Scalar(i, List.of()));
      }
      specialised |= use == Input.Use.SPECIAL;
      arrays += use.isArray() ? 1 : 0;
    }
    for (Expr.Host leaf : terms.leaves()) {
      if (leaf.isValue()) {
        found.put(List.of(leaf.number(), leaf.path()), new Scalar(leaf.number(), leaf.path()));
      }
    }
    scalars = found.values().toArray(new Scalar[0]);
    keyLength = scalars.length + 2 * arrays;
    most = specialised ? MOST_SPECIALISED : MOST;
  }

  /** Whether a choice is reused only for the same value of a scalar. */
  boolean compares(Expr.Host scalar) {
    return found.containsKey(List.of(scalar.number(), scalar.path()));
  }

  Key key(
      Device device,
      Range range,
      Object[] values,
      LaunchArrays arrays,
      Set<Integer> shared,
      Set<Integer> marked) {
    long[] numbers = new long[keyLength];
    int next = 0;
    for (Scalar scalar : scalars) {
      numbers[next++] = Scalars.bits(Scalars.at(values[scalar.input()], scalar.path()));
    }
    for (int i = 0; next < keyLength; i++) {
      View view = arrays.viewOrNull(i);
      if (view != null) {
        Placement placement = view.placement();
        Shape shape = placement.shape();
        boolean flat = shape.depth() == 1;
        numbers[next++] = pair(shape.length(), flat ? placement.start() : shape.shortest(1));
        // Constant memory must hold the whole buffer.
        int whole = inputs.get(i).constant() ? view.storage().count() : 0;
        numbers[next++] = pair(whole, flat ? 0 : shape.shortest(2));
      }
    }
    return new Key(device, range, shared, marked, numbers);
  }

  @Nullable Choice find(Key key) {
    return choices.get(key);
  }

  void add(Key key, Choice choice) {
    if (choices.size() >= most) {
      choices.clear(); // Those that are still wanted come back, and a hit need note nothing.
    }
    choices.put(key, choice);
  }

  /** Multiplying keeps the halves from cancelling in a hash. */
  private static long pair(int high, int low) {
    return ((long) high << Integer.SIZE | low) * 0x9E3779B97F4A7C15L;
  }
}
