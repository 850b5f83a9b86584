package dev.kiln.runtime.launch;

import dev.kiln.Range;
import dev.kiln.compiler.collision.Dependence;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.device.KilnDevice;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.runtime.memory.HostCopies;
import dev.kiln.runtime.memory.Residency;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.objects.HostObjects;
import dev.kiln.runtime.order.Operation;
import dev.kiln.runtime.order.Recorder;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The short way for a chain on JTP. Flat Java arrays that no device keeps need no places, and no
 * other work can be using them. Whatever might be refused, or needs more, takes the usual way.
 */
final class InPlaceLaunches {
  private final LinkedKernel kernel;
  private final boolean possible;
  private final AtomicBoolean memo = new AtomicBoolean();
  private final TermTable terms = new TermTable();

  /** The conditions under which items do not update one element. */
  private final List<Term> owned = new ArrayList<>();

  /** Those under which they depend on each other within one array. */
  private final List<Term> dependent = new ArrayList<>();

  InPlaceLaunches(LinkedKernel kernel) {
    this.kernel = kernel;
    boolean plain =
        kernel.spec.split() == null && kernel.printLog < 0 && !kernel.meetings.needsCheck();
    for (LinkedInput input : kernel.inputs) {
      plain &=
          !input.isArray
              || (!input.isImage
                  && !input.spec.isCache()
                  && !input.spec.deviceOnly()
                  && input.type.componentType().isPrimitive());
    }
    possible = plain;
    for (Hazards.Updated array : kernel.spec.hazards().updated()) {
      if (!array.owned().alwaysHolds()) {
        terms.add(array.owned());
        owned.add(array.owned());
      }
    }
    for (Dependence dependence : kernel.spec.hazards().dependences()) {
      if (dependence.written() == dependence.other()) {
        terms.add(dependence.when());
        dependent.add(dependence.when());
      }
    }
  }

  /** Whether it is worth reading the inputs for {@link #suit}. */
  boolean maySuit(KilnDevice device) {
    return possible
        && device.memory().backend().sharesHostMemory()
        && Recorder.current() == null
        && !Settings.LOG.isLoggable(Level.DEBUG);
  }

  boolean suit(Residency residency, Range range, Object[] values) {
    LinkedInput[] inputs = kernel.inputs;
    if (!kernel.initialisers.running().isEmpty()) {
      return false;
    }
    for (int i = 0; i < inputs.length; i++) {
      if (inputs[i].isAbsent(values[i])
          || (values[i] instanceof HostObjects objects && objects.hasCopies())
          || (inputs[i].isArray && !isPlain(residency, i, values))) {
        return false;
      }
    }
    if (owned.isEmpty() && dependent.isEmpty()) {
      return true;
    }
    TermTable.Values known = terms.evaluate(leaf -> BoundInputs.valueOf(leaf, range, values));
    for (Term condition : dependent) {
      if (known.holds(condition)) {
        return false;
      }
    }
    return known.allHold(owned);
  }

  private boolean isPlain(Residency residency, int input, Object[] values) {
    Object array = values[input];
    for (int other = 0; kernel.inputs[input].writes && other < values.length; other++) {
      if (other != input && values[other] == array) {
        return false;
      }
    }
    if (array.getClass() != kernel.inputs[input].type) {
      return false;
    }
    View kept = residency.acquire(array);
    if (kept != null) {
      kept.allocation().release();
      return false;
    }
    HostCopies.awaitDownloads(array);
    return true;
  }

  /** It still takes its turn in the queue. Returns the result of a reduction. */
  @Nullable Object run(
      KilnQueue queue, Launch.Body body, Range range, Object[] arguments, Object[] values) {
    KilnDevice device = queue.device();
    var work = new Run(device.memory().backend(), body, range, arguments, values);
    Operation event = device.memory().scheduler().startBlocking(queue.scheduled(), List.of(), work);
    device.launched(event);
    event.await();
    return work.result;
  }

  private final class Run implements Work, Consumer<Object> {
    private final Backend backend;
    private final Launch.Body body;
    private final Range range;
    private final Object[] arguments;
    private final Object[] values;
    @Nullable Object result;

    Run(Backend backend, Launch.Body body, Range range, Object[] arguments, Object[] values) {
      this.backend = backend;
      this.body = body;
      this.range = range;
      this.arguments = arguments;
      this.values = values;
    }

    @Override
    public Command start(List<Command> after) {
      return backend.runInPlace(body, range, arguments, memo, this);
    }

    @Override
    public void accept(Object total) {
      result = total;
    }

    @Override
    public boolean canFault() {
      return true;
    }

    @Override
    public String name() {
      return kernel.name;
    }

    @Override
    public String variantName() {
      return "java";
    }

    @Override
    public Supplier<Throwable> explain(Fault fault) {
      HostObjects found = null;
      for (Object value : values) {
        found = value instanceof HostObjects objects ? objects : found;
      }
      return kernel.faults.explain(
          fault, range.rank(), List.of(), new Replay.Launched(null, found, null, null));
    }
  }
}
