package dev.kiln.runtime.jtp;

import dev.kiln.DeviceArray;
import dev.kiln.KilnException;
import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Launch.Operand;
import dev.kiln.runtime.baseline.Merger;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Run;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns device arrays into the Java arrays that a kernel's method takes. Java has no view of part
 * of an array, so a slice is copied out, and back if it is written.
 */
final class JtpArguments {
  private final Launch launch;
  private final List<Input> inputs;
  private final Object[] values;

  /** For each written slice of a user's array, what it held at the start. */
  private final @Nullable Object[] before;

  private final boolean inPlace;

  /** Unless Java arrays are used in place, the kernel gets the device's copies of those too. */
  JtpArguments(Launch launch, boolean inPlace) {
    this.inPlace = inPlace;
    this.launch = launch;
    inputs = launch.kernel().inputs();
    int count = 0;
    while (count < inputs.size() && inputs.get(count).source() == Input.Source.ARGUMENT) {
      count++;
    }
    values = new Object[count];
    before = new Object[count];
    for (int i = 0; i < count; i++) {
      if (isSlice(i)) {
        refuseOverlap(i);
      }
    }
  }

  /** The arguments for the kernel's loop. Earlier writes to the arrays must be done. */
  Object[] open() {
    for (int i = 0; i < values.length; i++) {
      Object value = launch.value(i);
      boolean copied = !inPlace && value.getClass().isArray();
      if (!launch.isNull(i)) {
        values[i] = copied || value instanceof DeviceArray<?> ? javaArray(i) : value;
        if (isWrittenSlice(i) && storage(i).isInPlace()) {
          before[i] = Array.newInstance(launch.elementType(i).javaType(), launch.length(i));
          System.arraycopy(values[i], 0, before[i], 0, launch.length(i));
        }
      }
    }
    return values;
  }

  /** Copies written slices back. */
  void close() {
    for (int i = 0; i < values.length; i++) {
      if (!isWrittenSlice(i)) {
        continue;
      }
      JtpStorage storage = storage(i);
      int from = launch.array(i).placement().from();
      Object old = before[i];
      if (old == null) {
        storage.write(new Run.Piece(values[i], from));
      } else {
        var part = new Run.Piece(storage.leaf(from), storage.offset(from), launch.length(i), from);
        new Merger(storage.type()).merge(part, old, 0, values[i], 0);
      }
    }
  }

  private boolean isWrittenSlice(int input) {
    return isSlice(input) && inputs.get(input).use().writes();
  }

  private Object javaArray(int input) {
    for (int earlier = 0; earlier < input; earlier++) {
      if (isSlice(earlier) && isSame(launch.array(earlier), launch.array(input))) {
        return values[earlier];
      }
    }
    Placement placement = launch.array(input).placement();
    JtpStorage storage = storage(input);
    return placement
        .shape()
        .assemble(i -> storage.array(placement.position(i), placement.shape().leafLength(i)));
  }

  private void refuseOverlap(int input) {
    Operand slice = launch.array(input);
    for (int i = 0; i < inputs.size(); i++) {
      Input.Use use = inputs.get(i).use();
      if (use.isArray()
          && use != Input.Use.NONE
          && inputs.get(input).use() != Input.Use.NONE
          && (use.writes() || inputs.get(input).use().writes())
          && launch.array(i).storage().equals(slice.storage())
          && launch.array(i).placement().overlaps(slice.placement())
          && !isSame(launch.array(i), slice)) {
        throw new KilnException(
            launch.name()
                + " cannot run on JTP with these arguments: '"
                + inputs.get(input).name()
                + "' and '"
                + inputs.get(i).name()
                + "' overlap in part and one is written, which Java arrays cannot express. Pass"
                + " the whole array with offsets, or use an OpenCL device.");
      }
    }
  }

  private boolean isSlice(int input) {
    if (!(launch.value(input) instanceof DeviceArray<?>)) {
      return false;
    }
    Placement placement = launch.array(input).placement();
    return placement.shape().depth() == 1
        && storage(input).isPartial(placement.from(), placement.shape().length());
  }

  private JtpStorage storage(int input) {
    return (JtpStorage) launch.array(input).storage();
  }

  private static boolean isSame(Operand a, Operand b) {
    return a.storage().equals(b.storage())
        && a.placement().from() == b.placement().from()
        && a.placement().shape().matches(b.placement().shape());
  }
}
