package dev.kiln.runtime.launch;

import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.prove.Term;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A kernel with its classes loaded: all that is the same for each of its launches. */
final class LinkedKernel {
  final KernelSpec spec;

  /** What errors call it, such as {@code Blas.saxpy}. */
  final String name;

  final LinkedInput[] inputs;
  final Faults faults;
  final RecentChoices recent;
  final LinkedVariants built;
  final Replans replans;

  /** The class of the array that takes a reduction's result; null for other kernels. */
  final @Nullable Class<?> resultArray;

  final String resultLabel;
  private final Overrides overrides;
  private final int argumentCount;
  private final Class<?> owner;

  /** The function gives the OpenCL C of a variant of the build. */
  LinkedKernel(
      Class<?> owner,
      String name,
      KernelSpec spec,
      ClassNames classes,
      Function<Variant, String> programs) {
    this.owner = owner;
    this.spec = spec;
    this.name = name;
    resultLabel = name + ": the array for the result";
    inputs =
        spec.inputs().stream()
            .map(input -> new LinkedInput(name, input, classes))
            .toArray(LinkedInput[]::new);
    argumentCount =
        (int) Arrays.stream(inputs).filter(i -> i.spec.source() == Input.Source.ARGUMENT).count();
    resultArray = spec.result() == null ? null : classes.load(spec.result().javaName()).arrayType();
    built = new LinkedVariants(spec.variants(), programs);
    for (Term term : spec.overwrites().values()) {
      built.terms.add(term);
    }
    if (spec.privateBytes() != null) {
      built.terms.add(spec.privateBytes());
    }
    replans = new Replans(owner.getName(), spec);
    recent = new RecentChoices(spec, built.terms);
    faults = new Faults(name, spec.sites(), classes, owner);
    overrides = new Overrides(name, owner, spec.calls(), classes);
  }

  /** The value of each input, with fields read now. Arguments past the kernel's own are ignored. */
  Object[] values(@Nullable Object receiver, Object[] arguments, int extra) {
    if (arguments.length != argumentCount + extra) {
      throw Resources.stale(owner, spec.name() + " has other parameters than its launcher");
    }
    if (receiver != null) {
      overrides.check(receiver.getClass());
    }
    Object[] values = new Object[inputs.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = inputs[i].checked(i < argumentCount ? arguments[i] : inputs[i].read(receiver));
    }
    return values;
  }

  /** The range with the group that the kernel requires, if it suits the kernel and the device. */
  Range fit(Range given, Device device) {
    int rank = Objects.requireNonNull(given, "range is null").rank();
    if (spec.rank() != 0 && rank != spec.rank()) {
      throw refusal(
          "needs a range of rank %s, but %s has rank %s".formatted(spec.rank(), given, rank));
    }
    Range range = spec.group().isEmpty() ? given : withRequiredGroup(given);
    if (!range.hasGroup()) {
      if (spec.grouped()) {
        throw refusal("takes a WorkItem, so %s needs withGroup(...)".formatted(range));
      }
      return range;
    }
    long items = 1;
    for (int d = 0; d < rank; d++) {
      items = Math.min(items * range.group(d), Integer.MAX_VALUE);
      if ((spec.grouped() || spec.isHandWritten()) && range.size(d) % range.group(d) != 0) {
        String why = spec.grouped() ? "takes a WorkItem" : "is hand-written";
        throw refusal("%s, so the group must divide the range in %s".formatted(why, range));
      }
    }
    if (items > device.maxGroupSize()) {
      throw refusal(
          "has groups of %s items, but %s allows %s"
              .formatted(groupItems(range), device.name(), device.maxGroupSize()));
    }
    return range;
  }

  /** Exactly, though it may not fit a long. */
  private static BigInteger groupItems(Range range) {
    return BigInteger.valueOf((long) range.group(0) * range.group(1))
        .multiply(BigInteger.valueOf(range.group(2)));
  }

  /** An error that starts with the kernel's name. */
  IllegalArgumentException refusal(String problem) {
    return new IllegalArgumentException(name + " " + problem);
  }

  private Range withRequiredGroup(Range range) {
    List<Integer> required = spec.group();
    int[] group = new int[3];
    for (int d = 0; d < 3; d++) {
      group[d] = d < required.size() ? required.get(d) : 1;
      if ((range.hasGroup() || d >= range.rank()) && range.group(d) != group[d]) {
        throw refusal("requires groups of %s, which %s does not fit".formatted(required, range));
      }
    }
    return switch (range.rank()) {
      case 1 -> range.withGroup(group[0]);
      case 2 -> range.withGroup(group[0], group[1]);
      default -> range.withGroup(group[0], group[1], group[2]);
    };
  }
}
