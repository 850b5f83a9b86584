package dev.kiln.runtime.launch;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Range;
import dev.kiln.compiler.adapt.Feature;
import dev.kiln.compiler.collision.Dependence;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.PrintLog;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.memory.Residency;
import dev.kiln.runtime.objects.HostObjects;
import dev.kiln.runtime.objects.LinkedRoutes;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A kernel with its classes loaded: all that is the same for each of its launches. */
final class LinkedKernel {
  final KernelSpec spec;

  /** What errors call it, such as {@code Blas.saxpy}. */
  final String name;

  final LinkedInput[] inputs;
  final Faults faults;

  /** The input that takes what it prints, or -1. */
  final int printLog;

  /** Whether the host reads its own objects to make what it prints. */
  final boolean printsObjects;

  final RecentChoices recent;
  final LinkedVariants built;
  final Adaptations adaptations;
  final Replans replans;
  final ZeroProofs zeros;
  final Replanner planner;
  final TileMeetings meetings;
  final InPlaceLaunches inPlace;
  final Samples samples = new Samples();
  final Reruns reruns = new Reruns(this);
  final Tuners tuners = new Tuners(this);
  final ForcedMerges forcedMerges = new ForcedMerges(this);

  /** The class of the array that takes a reduction's result; null for other kernels. */
  final @Nullable Class<?> resultArray;

  final String resultLabel;

  /** Null unless it uses the host's objects. */
  private final @Nullable LinkedRoutes routes;

  private final Overrides overrides;
  final Initialisers initialisers;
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
            .map(
                input ->
                    new LinkedInput(
                        name, input, spec.links().optional().contains(input.number()), classes))
            .toArray(LinkedInput[]::new);
    argumentCount =
        (int) Arrays.stream(inputs).filter(i -> i.spec.source() == Input.Source.ARGUMENT).count();
    resultArray = spec.result() == null ? null : classes.load(spec.result().javaName()).arrayType();
    built = new LinkedVariants(spec.variants(), programs, Map.of());
    for (Term term : spec.overwrites().values()) {
      built.terms.add(term);
    }
    if (spec.privateBytes() != null) {
      built.terms.add(spec.privateBytes());
    }
    planner = new Replanner(owner.getName(), spec);
    adaptations = new Adaptations(name, planner, built);
    replans = new Replans(name, spec, planner);
    for (Hazards.Updated array : spec.hazards().updated()) {
      built.terms.add(array.owned());
    }
    for (Term term : spec.hazards().apart().values()) {
      built.terms.add(term);
    }
    for (Dependence dependence : spec.hazards().dependences()) {
      built.terms.add(dependence.when());
      dependence.writtenRow().forEach(built.terms::add);
      dependence.otherRow().forEach(built.terms::add);
    }
    zeros = new ZeroProofs(name, spec);
    recent = new RecentChoices(spec, built.terms);
    initialisers = new Initialisers(spec, classes);
    printLog = PrintLog.among(spec.inputs());
    printsObjects =
        printLog >= 0
            && spec.sites().stream()
                .anyMatch(
                    site ->
                        site.exception().isEmpty()
                            && site.recipe() != null
                            && site.recipe().usesHostObject());
    faults = new Faults(name, spec, initialisers, classes, owner);
    overrides = new Overrides(name, owner, spec.links().members(), classes);
    routes =
        spec.inputs().stream().noneMatch(input -> input.route() != null)
            ? null
            : new LinkedRoutes(
                name,
                spec.inputs(),
                classes::load,
                overrides::runs,
                initialisers::isReady,
                StaticReads::mayReachOthers);
    meetings = new TileMeetings(this);
    inPlace = new InPlaceLaunches(this);
  }

  /** The value of each input, with fields read now. Arguments past the kernel's own are ignored. */
  Object[] values(@Nullable Object receiver, Object[] arguments, int extra, Range range) {
    if (arguments.length != argumentCount + extra) {
      throw Resources.stale(owner, spec.name() + " has other parameters than its launcher");
    }
    if (receiver != null) {
      overrides.check(receiver.getClass());
    }
    boolean more = !initialisers.isFinished();
    while (more) {
      more =
          initialisers.next(
              TermTable.tester(leaf -> early(leaf, receiver, arguments, range)),
              (count, all) -> contents(receiver, arguments, count, all));
    }
    HostObjects objects = routes == null ? null : routes.gather(receiver, arguments);
    Object[] values = new Object[inputs.length];
    for (int i = 0; i < values.length; i++) {
      if (objects != null && inputs[i].spec.route() != null) {
        values[i] = inputs[i].checked(objects.value(i));
      } else {
        values[i] =
            isWaiting(inputs[i])
                ? inputs[i].absent
                : inputs[i].checked(read(i, receiver, arguments, values));
      }
    }
    if (objects != null) {
      objects.watch(values, Residency::onAnyDevice);
    }
    return values;
  }

  private @Nullable Object read(
      int number, @Nullable Object receiver, Object[] arguments, Object[] earlier) {
    Input input = inputs[number].spec;
    return switch (input.source()) {
      case ARGUMENT -> arguments[number];
      case PRESENT -> {
        int other = Integer.parseInt(input.member());
        yield !inputs[other].isAbsent(earlier[other]);
      }
      case SIZE, CAPACITY -> PrivateLengths.of(input, earlier);
      case PRINTS -> inputs[number].absent; // Until the arrays are bound.
      case COMPLETE -> false; // Until the arrays are bound.
      case INITIALISED -> initialisers.isReady(input.owner());
      default -> inputs[number].read(receiver);
    };
  }

  /** Whether an input is a field of the receiver, or one of a class that is initialised. */
  boolean readsField(LinkedInput input) {
    return input.spec.source() == Input.Source.FIELD
        || (input.spec.source() == Input.Source.STATIC && !isWaiting(input));
  }

  /** A hash stands for the contents of an array. */
  private Map<LinkedInput, Object> contents(
      @Nullable Object receiver, Object[] arguments, int count, boolean all) {
    HostObjects objects = all && routes != null ? routes.gather(receiver, arguments) : null;
    Map<LinkedInput, Object> values = new HashMap<>();
    for (int i = 0; i < count; i++) {
      LinkedInput input = inputs[i];
      Object value = null;
      if (objects != null && input.spec.route() != null) {
        value = objects.value(i);
      } else if (readsField(input)
          || (all
              && input.spec.source() == Input.Source.CONSTANTS
              && initialisers.isReady(input.spec.owner()))) {
        value = input.read(receiver);
      } else if (input.spec.source() == Input.Source.ARGUMENT) {
        value = arguments[i];
      }
      if (value != null && value.getClass().isArray()) {
        value = all ? Arrays.deepHashCode(new Object[] {value}) : System.identityHashCode(value);
      }
      values.put(input, value == null || value instanceof HostObjects ? input.absent : value);
    }
    return values;
  }

  /** Whether it is a static field that reading would initialise too early. */
  private boolean isWaiting(LinkedInput input) {
    return input.spec.source() == Input.Source.STATIC && !initialisers.isReady(input.spec.owner());
  }

  /** What a term reads from a launch, if that is known before its classes are initialised. */
  private long early(Expr.Host leaf, @Nullable Object receiver, Object[] arguments, Range range) {
    int number = leaf.number();
    return switch (leaf.kind()) {
      case SIZE -> range.size(number);
      case ORIGIN -> range.offset(number);
      case END -> range.offset(number) + range.size(number);
      case GROUP, START, SHORTEST, ZEROS -> TermTable.NONE;
      case VALUE, SPECIAL, LENGTH -> {
        Input.Source source = inputs[number].spec.source();
        boolean later =
            isWaiting(inputs[number])
                || source == Input.Source.PRINTS
                || source == Input.Source.PRESENT
                || source == Input.Source.SIZE
                || source == Input.Source.CAPACITY
                || source == Input.Source.OBJECT
                || source == Input.Source.CONSTANTS;
        Object value = later ? null : read(number, receiver, arguments, arguments);
        if (value == null) {
          yield TermTable.NONE;
        }
        yield value instanceof DeviceArray<?> array
            ? array.length()
            : value.getClass().isArray()
                ? Array.getLength(value)
                : Scalars.bits(Scalars.at(value, leaf.path()));
      }
    };
  }

  /** The inputs that are null or have null rows. The kernel's flag for that is set too. */
  List<Integer> nulls(Object[] values, LaunchArrays arrays) {
    List<Integer> nulls = List.of();
    for (int i = 0; i < inputs.length; i++) {
      if (inputs[i].isAbsent(values[i])
          || (inputs[i].isArray && arrays.view(i).placement().shape().hasNullRows())) {
        nulls = Stream.concat(nulls.stream(), Stream.of(i)).toList();
      }
    }
    for (int i = argumentCount; i < inputs.length; i++) {
      if (inputs[i].spec.source() == Input.Source.COMPLETE) {
        values[i] = nulls.isEmpty();
      }
    }
    return nulls;
  }

  /** Those that arise in a launch if their two arrays are one. */
  List<BoundInputs.Arising> dependences(TermTable.Values terms) {
    List<BoundInputs.Arising> dependences = new ArrayList<>();
    for (Dependence found : spec.hazards().dependences()) {
      if (terms.holds(found.when())) {
        dependences.add(new BoundInputs.Arising(found, terms));
      }
    }
    return dependences;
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
    if (range.offset(0) % spec.subgroup() != 0 && spec.needs().contains(Feature.EVEN_OFFSET)) {
      throw refusal(
          "tells its subgroups apart by their global ids, so their width, %s, must divide the offset in %s"
              .formatted(spec.subgroup(), range));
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
