package dev.kiln.runtime.launch;

import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.backend.Lane;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.device.KilnDevice;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.order.Line;
import dev.kiln.runtime.order.Operation;
import dev.kiln.runtime.order.Scheduler;
import dev.kiln.runtime.order.Use;
import dev.kiln.runtime.order.Work;
import java.lang.System.Logger.Level;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of a launch method: check and bind, copy in, run, copy out. */
final class Launch {
  private final LinkedKernel kernel;
  private final Job.Body body;
  private final KilnDevice device;
  private final Backend backend;
  private final Scheduler scheduler;
  private final Line line;
  private final Range range;

  Launch(LinkedKernel kernel, Job.Body body, KilnQueue queue, Range range) {
    this.kernel = kernel;
    this.body = body;
    device = queue.device();
    backend = device.memory().backend();
    scheduler = device.memory().scheduler();
    line = queue.line();
    this.range = kernel.fit(range, device);
  }

  /** Runs it and waits. Returns the result of a reduction. */
  @Nullable Object run(Object[] arguments) {
    Object[] values = kernel.values(body.receiver(), arguments, 0, range);
    Class<?> resultArray = kernel.resultArray;
    if (range.count() == 0) {
      device.launched(scheduler.start(line, List.of(), after -> Command.Done.NOTHING));
      return resultArray == null ? null : EmptySpan.identity(body, values, kernel.inputs);
    }
    Object result = resultArray == null ? null : Array.newInstance(resultArray.componentType(), 1);
    try (var binding = new Binding(device, kernel.inputs)) {
      Plan plan = plan(binding, values, result);
      Work work = new Started(plan, backend.prepare(plan), true);
      if (binding.mirrors.isEmpty()) {
        runBlocking(binding, plan, work);
      } else {
        // An upload must not go unchecked, nor be under way into a mirror that is reused.
        line.lane().guard(() -> runBlocking(binding, plan, work));
      }
    }
    return result == null ? null : Array.get(result, 0);
  }

  /** Starts it. It waits only if the kernel writes a Java array that is not on the device. */
  Event start(Object[] arguments, Event[] after) {
    int extra = kernel.resultArray == null ? 0 : 1;
    Object[] values = kernel.values(body.receiver(), arguments, extra, range);
    try (var binding = new Binding(device, kernel.inputs)) {
      Plan plan = plan(binding, values, extra == 0 ? null : arguments[arguments.length - 1]);
      Operation launch =
          range.count() == 0
              ? startEmpty(plan, values, after)
              : startOn(binding, plan, new Started(plan, backend.prepare(plan), false), after);
      device.launched(launch);
      binding.settleDeviceOnly(values, launch);
      return launch;
    }
  }

  private Plan plan(Binding binding, Object[] values, @Nullable Object result) {
    binding.bindInputs(values);
    if (kernel.resultArray != null) {
      binding.bindResult(result, kernel.resultArray, kernel.resultLabel);
    }
    return new Plan(kernel, body, range, values, binding, device);
  }

  private void runBlocking(Binding binding, Plan plan, Work work) {
    // On the kernel's own lane, the copies need no waits between them.
    copyIn(binding, plan);
    Operation launch = scheduler.startBlocking(line, plan.uses(), work);
    device.launched(launch);
    try {
      if (work.canFault() || launch.isDoubtful()) {
        launch.await();
      }
      for (Mirror mirror : binding.mirrors) {
        Operation scatter = mirror.exchange(scheduler, line, false);
        mirror.download(line.lane(), scheduler.profiler(), kernel.name);
        if (scatter != null) {
          scatter.await();
        }
      }
    } finally {
      launch.succeeds(); // Whatever happened, this frees what it holds.
    }
    launch.await();
    binding.settleDeviceOnly(plan.values(), launch);
  }

  private Operation startOn(Binding binding, Plan plan, Started work, Event[] after) {
    if (binding.mirrors.isEmpty()) {
      return scheduler.start(line, plan.uses(), work, after);
    }
    // These copies must not wait behind the kernels that are already in the queue.
    Lane lane = backend.copyLane();
    plan.planCopies(device.memory().baselines());
    lane.complete(
        () ->
            binding.mirrors.forEach(
                mirror -> mirror.upload(lane, scheduler.profiler(), kernel.name)));
    binding.mirrors.forEach(mirror -> mirror.exchange(scheduler, line, true));
    Operation launch = scheduler.start(line, plan.uses(), work, after);
    if (backend.sharesHostMemory() && launch.isHeld()) {
      work.unchanged = binding.watchCopied();
    }
    for (Mirror mirror : binding.mirrors) {
      mirror.exchange(scheduler, line, false);
      if (mirror.writesHost() && launch.succeeds()) {
        lane.guard(() -> mirror.download(lane, scheduler.profiler(), kernel.name));
      }
    }
    return launch;
  }

  /** No kernel runs, but the event still follows its wait list, and a reduction has a result. */
  private Operation startEmpty(Plan plan, Object[] values, Event[] after) {
    if (kernel.resultArray == null) {
      return scheduler.start(line, List.of(), line.lane()::marker, after);
    }
    Object identity = Array.newInstance(kernel.resultArray.componentType(), 1);
    Array.set(identity, 0, EmptySpan.identity(body, values, kernel.inputs));
    View result = plan.result();
    Run run = Run.join(List.of(new Run.Piece(identity, result.placement().start()))).get(0);
    Work store =
        earlier -> {
          line.lane().marker(earlier);
          line.lane().write(result.storage(), run);
          return line.lane().marker(List.of());
        };
    return scheduler.start(line, List.of(result.use(Use.Mode.OVERWRITE)), store, after);
  }

  private void copyIn(Binding binding, Plan plan) {
    if (!binding.mirrors.isEmpty()) {
      plan.planCopies(device.memory().baselines());
      binding.mirrors.forEach(
          mirror -> mirror.upload(line.lane(), scheduler.profiler(), kernel.name));
      binding.mirrors.forEach(mirror -> mirror.exchange(scheduler, line, true));
    }
  }

  /** The launch as the scheduler sees it. */
  private final class Started implements Work {
    private final Plan plan;
    private final Backend.Task task;
    private final boolean blocking;
    private final boolean canFault;
    private final String variant;

    /** Throws if a Java array has changed that another device would have copied at the call. */
    volatile @Nullable Runnable unchanged;

    Started(Plan plan, Backend.Task task, boolean blocking) {
      this.plan = plan;
      this.task = task;
      this.blocking = blocking;
      boolean inJava = backend.runsInJava();
      canFault = inJava || plan.variant().canFault();
      variant = task.variant(plan.variant().label());
    }

    @Override
    public Command start(List<Command> after) {
      if (Settings.LOG.isLoggable(Level.DEBUG)) {
        Settings.LOG.log(
            Level.DEBUG,
            "%s runs variant %s over %s on %s%s"
                .formatted(
                    kernel.name,
                    variant,
                    range,
                    device.name(),
                    backend.runsInJava() ? "" : plan.checks()));
      }
      return task.start(line.lane(), after, blocking);
    }

    /** JTP calls the kernel's method, which reads the fields as they are by then. */
    @Override
    public void checkLateStart() {
      Optional.ofNullable(unchanged).ifPresent(Runnable::run);
      for (int i = 0; backend.sharesHostMemory() && i < kernel.inputs.length; i++) {
        LinkedInput input = kernel.inputs[i];
        if (input.spec.source() == Input.Source.FIELD
            && !Objects.equals(
                input.read(body.receiver()), plan.isNull(i) ? null : plan.value(i))) {
          throw input.changedWhileHeld();
        }
      }
    }

    @Override
    public String name() {
      return kernel.name;
    }

    @Override
    public boolean canFault() {
      return canFault;
    }

    @Override
    public String variant() {
      return variant;
    }

    @Override
    public Supplier<Throwable> explain(Fault fault) {
      return kernel.faults.explain(fault, range.rank(), plan.nulls);
    }
  }
}
