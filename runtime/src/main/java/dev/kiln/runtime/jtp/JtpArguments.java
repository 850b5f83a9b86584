package dev.kiln.runtime.jtp;

import dev.kiln.DeviceArray;
import dev.kiln.KilnException;
import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.backend.Job.Operand;
import dev.kiln.runtime.baseline.Differences;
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
  private final Job job;
  private final List<Input> inputs;
  private final Object[] values;

  /** For each written slice of a user's array, what it held at the start. */
  private final @Nullable Object[] before;

  private final boolean inPlace;

  /** Unless Java arrays are used in place, the kernel gets the device's copies of those too. */
  JtpArguments(Job job, boolean inPlace) {
    this.inPlace = inPlace;
    this.job = job;
    inputs = job.kernel().inputs();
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
      Object value = job.value(i);
      boolean copied = !inPlace && value.getClass().isArray();
      if (!job.isNull(i)) {
        values[i] = copied || value instanceof DeviceArray<?> ? javaArray(i) : value;
        if (isWrittenSlice(i) && storage(i).inPlace) {
          before[i] = Array.newInstance(job.elementType(i).javaType(), job.length(i));
          System.arraycopy(values[i], 0, before[i], 0, job.length(i));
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
      int from = job.array(i).placement().from();
      Object old = before[i];
      if (old == null) {
        storage.write(new Run.Piece(values[i], from));
      } else {
        var part = new Run.Piece(storage.leaf(from), storage.offset(from), job.length(i), from);
        Differences.merge(part, old, 0, values[i], 0);
      }
    }
  }

  private boolean isWrittenSlice(int input) {
    return isSlice(input) && inputs.get(input).use().writes();
  }

  private Object javaArray(int input) {
    for (int earlier = 0; earlier < input; earlier++) {
      if (isSlice(earlier) && isSame(job.array(earlier), job.array(input))) {
        return values[earlier];
      }
    }
    Placement placement = job.array(input).placement();
    JtpStorage storage = storage(input);
    return placement
        .shape()
        .assemble(i -> storage.array(placement.position(i), placement.shape().leafLength(i)));
  }

  private void refuseOverlap(int input) {
    Operand slice = job.array(input);
    for (int i = 0; i < inputs.size(); i++) {
      Input.Use use = inputs.get(i).use();
      if (use.isArray()
          && use != Input.Use.NONE
          && inputs.get(input).use() != Input.Use.NONE
          && (use.writes() || inputs.get(input).use().writes())
          && job.array(i).storage().equals(slice.storage())
          && job.array(i).placement().overlaps(slice.placement())
          && !isSame(job.array(i), slice)) {
        throw new KilnException(
            job.name()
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
    if (!(job.value(input) instanceof DeviceArray<?>)) {
      return false;
    }
    Placement placement = job.array(input).placement();
    return placement.shape().depth() == 1
        && storage(input).isPartial(placement.from(), placement.shape().length());
  }

  private JtpStorage storage(int input) {
    return (JtpStorage) job.array(input).storage();
  }

  private static boolean isSame(Operand a, Operand b) {
    return a.storage().equals(b.storage())
        && a.placement().from() == b.placement().from()
        && a.placement().shape().matches(b.placement().shape());
  }
}
