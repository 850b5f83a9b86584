package dev.kiln.runtime.opencl;

import dev.kiln.Range;
import dev.kiln.Sampler;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.description.Variant.Argument;
import dev.kiln.compiler.description.Variant.Kind;
import dev.kiln.compiler.tile.MatrixUnit;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.layout.Shape;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/** One launch on an OpenCL device. */
final class ClLaunch implements Work {
  private record Setup(Programs.Program program, Grid grid, int faultSlot, IntSupplier zeros) {}

  /** What stays valid between the runs of a recording, as a table or scratch memory may not. */
  private static final Set<Kind> LASTING =
      EnumSet.of(
          Kind.VALUE,
          Kind.BUFFER,
          Kind.IMAGE,
          Kind.SAMPLER,
          Kind.START,
          Kind.LENGTH,
          Kind.LOCAL,
          Kind.ORIGIN,
          Kind.SIZE,
          Kind.END,
          Kind.FAULT);

  private final ClContext context;
  private final Launch launch;
  private final ClQueue queue;
  private final boolean blocking;
  private final @Nullable LongConsumer timer;

  /** The position of the parameter that takes a fault flag, or -1. */
  private final int faultSlot;

  final Grid grid;
  private final IntSupplier zeros;
  private final @Nullable ClKernel second;
  private ClKernel main;

  /** Whether it has a kernel of its own. */
  private boolean reserved;

  /** Whether that has all its arguments but the fault flag. The context's lock guards it. */
  private boolean bound;

  private boolean launched;

  /** From the pool, for the kernel that is being enqueued. The context's lock guards it. */
  private List<ClBuffer> borrowed = List.of();

  /** Those of them that all arrays in one storage get. */
  private final Map<Storage, ClBuffer> bufferOwners = new HashMap<>();

  ClLaunch(ClContext context, Launch launch) {
    this.context = context;
    this.launch = launch;
    Setup setup = launch.memo().get() instanceof Setup known ? known : setUp(context, launch);
    // A recorded launch then starts from this object alone, and so misses the cache less.
    queue = (ClQueue) launch.queue();
    blocking = launch.isBlocking();
    timer = launch.timer();
    main = setup.program().main();
    second = setup.program().second();
    faultSlot = setup.faultSlot();
    grid = setup.grid();
    zeros = setup.zeros();
  }

  private static Setup setUp(ClContext context, Launch launch) {
    Programs.Program program =
        isAlone(context.device, launch)
            ? context.programs.alone(launch)
            : context.programs.get(launch);
    List<Integer> group = Grid.asked(launch);
    if (program.second() == null
        && launch.range().hasGroup()
        && !launch.kernel().hasTiles()
        && launch.kernel().group().isEmpty()
        && !context.device.understatesGroups
        && (long) group.get(0) * group.get(1) * group.get(2) > program.main().maxGroup) {
      // A driver that knows the group gives each item fewer registers, and so allows more items.
      program = context.programs.get(launch, group);
    }
    Grid grid =
        program.second() == null
            ? Grid.covering(context, launch, program.main())
            : Grid.reducing(context, launch, program.main());
    Variant variant = launch.variant();
    int last = variant.arguments().size() - (variant.packed().isEmpty() ? 1 : 0);
    var setup = new Setup(program, grid, variant.canFault() ? last : -1, launch.zeros());
    launch.memo().setRelease(setup);
    return setup;
  }

  /** Whether it has few groups, and a loop that asks to overlap its loads. */
  private static boolean isAlone(ClDevice device, Launch launch) {
    List<Integer> group = launch.kernel().group();
    return device.ptx >= 60
        && !group.isEmpty()
        && launch.kernel().result() == null
        && launch.range().count()
            <= group.stream().reduce(device.capabilities.computeUnits(), (a, b) -> a * b)
        && launch.variant().overlapsTurns();
  }

  @Override
  public Runnable reserve() {
    main = context.examined(open -> main.twin());
    reserved = true;
    return main::release;
  }

  @Override
  public Command start(List<Command> after) {
    synchronized (context.lock) {
      queue.timeline.beforeCommand();
      FaultFlags.Flag flag = faultSlot >= 0 ? context.faultFlags.take(queue) : null;
      try {
        if (!bound) {
          bind(flag);
        }
        with(flag);
        Command command = enqueue(after, flag);
        launched = true;
        return command;
      } catch (RuntimeException e) {
        if (flag != null) {
          flag.sheet().abandon(queue);
        }
        throw e;
      } finally {
        // The action must not refer to the queue, which could then never become unreachable.
        BufferPool pool = context.buffers;
        for (ClBuffer buffer : borrowed) {
          queue.timeline.afterLast(() -> pool.giveBack(buffer));
        }
        borrowed = List.of();
        bufferOwners.clear();
      }
    }
  }

  @Override
  public boolean canFault() {
    return faultSlot >= 0;
  }

  /** Whether a {@link Burst} can start it: it has run before, and needs no more than a new flag. */
  boolean isReadyOn(ClQueue other) {
    return bound
        && launched
        && queue.equals(other)
        && timer == null
        && second == null
        && !context.device.runsInCall;
  }

  /** Its kernel, with that flag. */
  ClKernel with(FaultFlags.@Nullable Flag flag) {
    if (flag != null) {
      main.setBuffer(faultSlot, flag.buffer());
    }
    return main;
  }

  private void bind(FaultFlags.@Nullable Flag flag) {
    List<Argument> arguments = launch.variant().arguments();
    List<Argument> packed = launch.variant().packed();
    int first = packed.isEmpty() ? 0 : 1;
    if (first == 1) {
      main.setBuffer(0, context.rowTables.get(pack(packed)));
    }
    for (int i = 0; i < arguments.size(); i++) {
      set(first + i, arguments.get(i), flag);
    }
    bound =
        reserved
            && first == 0
            && arguments.stream().map(Argument::kind).allMatch(LASTING::contains);
  }

  private Command enqueue(List<Command> after, FaultFlags.@Nullable Flag flag) {
    cl_event[] events = queue.waitList(after);
    cl_event event = queue.timeline.profiling ? Cl.newEvent() : null;
    cl_event first = null;

    if (timer != null) {
      Stopwatch.enqueue(queue, main, grid, events, event, timer);
    } else if (second == null) {
      main.enqueue(queue.handle, grid, events, event);
    } else {
      first = queue.timeline.profiling ? Cl.newEvent() : null;
      main.enqueue(queue.handle, grid, events, first);
      try {
        enqueueSecondStage(second, event);
      } catch (RuntimeException e) {
        Milestone.release(first);
        throw e;
      }
    }
    context.rowTables.trim();
    var command = new ClCommand(queue, first, event, flag);
    if (!blocking) {
      queue.timeline.launchedAsync();
    }
    return command;
  }

  private void set(int slot, Argument argument, FaultFlags.@Nullable Flag flag) {
    ClKernel kernel = main;
    int index = argument.index();
    switch (argument.kind()) {
      case VALUE -> {
        Type type = launch.kernel().inputs().get(index).type();
        for (int position : argument.path()) {
          // An image counts as a record of its width and height.
          type =
              type instanceof RecordType record
                  ? record.components().get(position).type()
                  : Primitive.INT;
        }
        kernel.setScalar(
            slot, type.bytes(), Scalars.bits(Scalars.at(launch.value(index), argument.path())));
      }
      case BUFFER -> kernel.setBuffer(slot, buffer(launch.array(index)));
      case IMAGE -> kernel.setImage(slot, launch.array(index).storage());
      case SAMPLER ->
          kernel.setScalar(slot, Long.BYTES, context.images.sampler((Sampler) launch.value(index)));
      case START, LENGTH, ORIGIN, SIZE, END, ZEROS -> kernel.setInt(slot, (int) bits(argument));
      case ROWS ->
          kernel.setBuffer(slot, context.rowTables.get(launch.array(index).placement().rows()));
      case LOCAL ->
          kernel.setLocal(slot, ClStorage.bytes(launch.elementType(index), launch.length(index)));
      case FAULT -> kernel.setBuffer(slot, Objects.requireNonNull(flag).buffer());
      case OWNERS -> kernel.setBuffer(slot, owners(launch.array(index)));
      case BUFFER_OWNERS ->
          kernel.setBuffer(
              slot,
              bufferOwners.computeIfAbsent(
                  launch.array(index).storage(), storage -> zeros(storage.count())));
      case PARTIALS -> kernel.setBuffer(slot, partials());
      case SCRATCH -> kernel.setLocal(slot, grid.local[0] * resultSize());
    }
  }

  /** A long for each number, with its low half first. */
  private int[] pack(List<Argument> numbers) {
    int[] table = new int[2 * numbers.size()];
    for (int i = 0; i < numbers.size(); i++) {
      long bits = bits(numbers.get(i));
      table[2 * i] = (int) bits;
      table[2 * i + 1] = (int) (bits >>> 32);
    }
    return table;
  }

  private long bits(Argument number) {
    Range range = launch.range();
    int index = number.index();
    return switch (number.kind()) {
      case VALUE -> Scalars.bits(Scalars.at(launch.value(index), number.path()));
      case START -> launch.array(index).placement().start();
      case LENGTH -> launch.length(index);
      case ORIGIN -> range.offset(index);
      case SIZE -> range.size(index);
      case ZEROS -> zeros.getAsInt();
      case END -> range.offset(index) + range.size(index);
      default -> throw new IllegalArgumentException("Not a number: " + number);
    };
  }

  private void enqueueSecondStage(ClKernel kernel, @Nullable cl_event event) {
    long size = Grid.reductionGroup(context, launch, kernel);
    kernel.setInt(0, (int) grid.groups());
    kernel.setBuffer(1, partials());
    kernel.setLocal(2, size * resultSize());
    kernel.setBuffer(3, buffer(launch.result()));
    kernel.setInt(4, launch.result().placement().start());
    kernel.enqueue(queue.handle, Grid.ofGroups(1, size), null, event);
  }

  private ClBuffer owners(Launch.Operand array) {
    // The index of an element of a matrix is its position in the buffer.
    Shape shape = array.placement().shape();
    return zeros(shape.depth() == 1 ? shape.length() : array.storage().count());
  }

  private ClBuffer zeros(long ints) {
    long bytes = Integer.BYTES * Math.max(1, ints);
    ClBuffer buffer = context.buffers.take(bytes);
    borrowed = Stream.concat(borrowed.stream(), Stream.of(buffer)).toList();
    ClFill.bytes(queue, buffer, 0, bytes, new byte[1], List.of());
    return buffer;
  }

  private ClBuffer partials() {
    return queue.partials(
        launch.kernel().hasTiles()
            ? Math.min(launch.range().count(), MatrixUnit.MOST_DESCRIBING)
                * MatrixUnit.DESCRIPTION_BYTES
            : grid.groups() * resultSize());
  }

  private int resultSize() {
    return launch.result().storage().type().bareSize();
  }

  private static ClBuffer buffer(Launch.Operand array) {
    return ((ClStorage) array.storage()).buffer;
  }
}
