package dev.kiln.runtime.program;

import dev.kiln.CommandQueue;
import dev.kiln.Event;
import dev.kiln.ProgramKernel;
import dev.kiln.Range;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.runtime.launch.BuiltKernel;
import dev.kiln.runtime.launch.SourceParameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The implementation of {@link ProgramKernel}. */
final class KilnProgramKernel implements ProgramKernel {
  private final KilnProgram program;
  private final OpenClC.Entry entry;
  private final KilnQueue queue;
  private final List<SourceParameter> slots;

  /** By the types of the arguments, since a pointer can take arrays of several. */
  private final Map<List<Class<?>>, BuiltKernel> linked;

  KilnProgramKernel(KilnProgram program, OpenClC.Entry entry, KilnQueue queue) {
    this.program = program;
    this.entry = entry;
    this.queue = queue;
    slots = SourceParameter.of(entry.signature().name(), entry);
    linked = new ConcurrentHashMap<>();
  }

  private KilnProgramKernel(KilnProgramKernel same, KilnQueue queue) {
    program = same.program;
    entry = same.entry;
    slots = same.slots;
    linked = same.linked;
    this.queue = queue;
  }

  @Override
  public String name() {
    return entry.signature().name();
  }

  @Override
  public List<Parameter> parameters() {
    return entry.signature().formals().stream().map(OpenClC.Formal::parameter).toList();
  }

  @Override
  public int maxGroupSize() {
    return entry.limits().maxGroup();
  }

  @Override
  public int preferredGroupMultiple() {
    return entry.limits().multiple();
  }

  @Override
  public List<Integer> requiredGroup() {
    return entry.limits().required();
  }

  @Override
  public long localMemory() {
    return entry.limits().localBytes();
  }

  @Override
  public long privateMemory() {
    return entry.limits().privateBytes();
  }

  @Override
  public ProgramKernel on(CommandQueue other) {
    KilnQueue own = KilnQueue.of(Objects.requireNonNull(other, "queue is null"));
    if (!own.device().equals(program.device())) {
      throw new IllegalArgumentException(
          "%s was built for %s, and the queue belongs to %s"
              .formatted(name(), program.device().name(), own.device().name()));
    }
    return new KilnProgramKernel(this, own);
  }

  @Override
  public void run(Range range, Object... arguments) {
    Object[] values = new Object[arguments.length];
    bind(arguments, values).run(queue, range, values);
  }

  @Override
  public Event runAsync(Range range, Object... arguments) {
    int count = arguments.length;
    var after = new ArrayList<Event>(0);
    for (; count > 0; count--) {
      if (arguments[count - 1] instanceof Event event) {
        after.add(event);
      } else if (arguments[count - 1] instanceof Event[] events) {
        after.addAll(Arrays.asList(events));
      } else {
        break;
      }
    }
    Object[] values = new Object[count];
    return bind(arguments, values).start(queue, range, values, after.toArray(Event[]::new));
  }

  /** Checks the first arguments, and turns them into as many values. */
  private BuiltKernel bind(Object[] arguments, Object[] values) {
    program.checkOpen();
    if (values.length != slots.size()) {
      throw new IllegalArgumentException(
          "%s takes %s arguments, but got %s".formatted(this, slots.size(), values.length));
    }
    List<Class<?>> types = new ArrayList<>(values.length);
    for (int i = 0; i < values.length; i++) {
      SourceParameter.Filled filled = slots.get(i).fill(arguments[i]);
      values[i] = filled.value();
      types.add(filled.type());
    }
    return linked.computeIfAbsent(types, this::link);
  }

  private BuiltKernel link(List<Class<?>> types) {
    return new BuiltKernel(
        name(), entry, parameters().stream().map(Parameter::name).toList(), types);
  }

  @Override
  public String toString() {
    return name()
        + "("
        + String.join(", ", slots.stream().map(SourceParameter::toString).toList())
        + ")";
  }
}
