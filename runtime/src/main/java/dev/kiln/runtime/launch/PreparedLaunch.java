package dev.kiln.runtime.launch;

import dev.kiln.Range;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.description.Variants;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.device.KilnDevice;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.RecordMaker;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.order.Recorder;
import dev.kiln.runtime.order.Use;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A launch that is checked, has its variant built, and knows what it does to each array. It is
 * immutable, and making it runs and copies nothing. {@link Submitter} starts it.
 */
final class PreparedLaunch implements Launch, Work {
  /** The inputs that are null or have null rows. */
  private final List<Integer> nulls;

  private final LinkedKernel kernel;
  private final Body body;
  private final KilnDevice device;
  private final BackendQueue queue;
  private final boolean blocking;
  private final Range range;
  private final Object[] values;
  private final LaunchArrays arrays;

  /** Null unless the caller goes on before the text of some object is made. */
  private final @Nullable Snapshot snapshot;

  /** The choice as it would be untuned. */
  private final Choice plain;

  private final Choice choice;

  /** The back end's part. Null if the range is empty. */
  private final @Nullable Work work;

  PreparedLaunch(
      LinkedKernel kernel,
      Body body,
      KilnDevice device,
      BackendQueue queue,
      boolean blocking,
      Range range,
      Object[] values,
      LaunchArrays arrays) {
    this.device = device;
    this.queue = queue;
    this.blocking = blocking;
    this.kernel = kernel;
    this.body = body;
    this.range = range;
    this.values = values;
    this.arrays = arrays;
    snapshot = blocking ? null : kernel.faults.shown.snapshot(body.receiver(), arrays.objects);
    nulls = kernel.nulls(values, arrays);
    Set<Integer> shared = arrays.shared();
    Map<Integer, Site> marked = kernel.meetings.check(this, shared);
    RecentChoices.Key key =
        kernel.recent.key(device, range, values, arrays, shared, marked.keySet());
    Choice known = kernel.recent.find(key);
    plain = known != null ? known : choose(shared, marked, false);
    if (known == null) {
      kernel.recent.add(key, plain);
    } else {
      bound().refuse(kernel.name, plain.dependences());
    }
    choice =
        Recorder.current() == null ? next(known == null) : plain; // A recording asks at each run.
    work = prepare();
  }

  private PreparedLaunch(PreparedLaunch same, Choice choice) {
    device = same.device;
    queue = same.queue;
    blocking = same.blocking;
    kernel = same.kernel;
    body = same.body;
    range = same.range;
    values = same.values;
    arrays = same.arrays;
    nulls = same.nulls;
    snapshot = same.snapshot;
    plain = same.plain;
    this.choice = choice;
    work = prepare();
  }

  private Choice next(boolean isNew) {
    if (plain.doubtful() && kernel.samples.pick(range.count(), isNew)) {
      return choose(arrays.shared(), Map.of(), true);
    }
    return plain.tuned() == null ? plain : plain.tuned().next(plain, this);
  }

  /** Whether its choice is for this launch alone, as the tuner's trial or as a sample. */
  boolean isPassing() {
    return timer() != null || plain.doubtful() != choice.doubtful();
  }

  private @Nullable Work prepare() {
    Work bare = range.count() == 0 ? null : backend().prepare(this);
    return bare == null || kernel.printLog < 0 ? bare : new Prints(kernel, this, bare);
  }

  @Override
  public Command start(List<Command> after) {
    if (Settings.LOG.isLoggable(Level.DEBUG)) {
      Settings.LOG.log(
          Level.DEBUG,
          "%s runs variant %s over %s on %s%s"
              .formatted(
                  kernel.name,
                  variantName(),
                  range,
                  device.name(),
                  backend().runsInJava() ? "" : checks()));
    }
    return Objects.requireNonNull(work).start(after);
  }

  @Override
  public Work bare() {
    return work == null || Settings.LOG.isLoggable(Level.DEBUG) ? this : work;
  }

  @Override
  public Runnable reserve() {
    return Objects.requireNonNull(work).reserve();
  }

  /** It gives itself, unless the tuner wants something else or it is a sample. */
  @Override
  @SuppressWarnings("ReferenceEquality") // It is only a short cut.
  public PreparedLaunch again() {
    if (backend().runsInJava()) {
      // Such a back end looks at the calling thread and at the host's arrays as it prepares.
      checkLate(false);
      return new PreparedLaunch(this, choice);
    }
    Choice next = next(false);
    boolean same =
        next == choice
            || (next.memo().equals(choice.memo())
                && next.name().equals(choice.name())
                && (next.turn() == null || next.turn().timer() == null));
    return same ? this : new PreparedLaunch(this, next);
  }

  /** JTP calls the kernel's method, which reads the fields as they are by then. */
  @Override
  public void checkLate(boolean ended) {
    if (ended && arrays.temporaries.stream().anyMatch(TemporaryCopy::writesHost)) {
      return; // Its caller is still waiting, and the changes are the kernel's own.
    }
    arrays.checkUnchanged(ended);
    Object changed =
        snapshot != null && kernel.printsObjects && backend().sharesHostMemory()
            ? snapshot.changed()
            : null;
    if (changed != null) {
      throw new IllegalStateException(
          "A %s that %s prints changed while its launch was held back or recorded. Leave it alone, or print its values."
              .formatted(changed.getClass().getTypeName(), kernel.name));
    }
    for (int i = 0; backend().sharesHostMemory() && i < kernel.inputs.length; i++) {
      LinkedInput input = kernel.inputs[i];
      boolean gathered = input.spec.source() == Input.Source.CONSTANTS && !isNull(i);
      if (gathered || kernel.readsField(input)) {
        Object now = input.read(body.receiver());
        Object then = isNull(i) ? null : value(i);
        boolean byValue = gathered || now instanceof Record || now instanceof Number;
        if (!(byValue ? RecordMaker.isEqual(now, then) : Objects.equals(now, then))) {
          throw input.changedWhileHeld();
        }
      }
    }
  }

  @Override
  public Class<?> owner() {
    return body.owner();
  }

  @Override
  public @Nullable Predicate<Class<?>> hostCode() {
    if (waitsOnHost()) {
      return type -> true; // Text is made by the code of any class.
    }
    return backend().runsInJava() ? type -> type.isRecord() || uses(type) : null;
  }

  @Override
  public boolean canFault() {
    return backend().runsInJava() || variant().canFault() || waitsOnHost();
  }

  @Override
  public boolean waitsOnHost() {
    return kernel.printLog >= 0;
  }

  @Override
  public String variantName() {
    return Objects.requireNonNullElse(Objects.requireNonNull(work).variantName(), choice.name());
  }

  @Override
  public Supplier<Throwable> explain(Fault fault) {
    kernel.samples.restart();
    arrays.met = kernel.reruns.isMeeting(fault);
    return kernel.faults.explain(fault, range.rank(), nulls, launched());
  }

  Replay.Launched launched() {
    return new Replay.Launched(body.receiver(), arrays.objects, snapshot, values);
  }

  @Override
  public BackendQueue queue() {
    return queue;
  }

  @Override
  public boolean isBlocking() {
    return blocking;
  }

  @Override
  public List<Integer> group() {
    return choice.turn() == null ? List.of() : choice.turn().candidate().group();
  }

  @Override
  public @Nullable LongConsumer timer() {
    return choice.turn() == null ? null : choice.turn().timer();
  }

  Backend backend() {
    return device.memory().backend();
  }

  /** The checks that the variant makes, as a clause; empty if there are none. */
  private String checks() {
    Variants plan = choice.plan().variants;
    Variants general = kernel.adaptations.plan(backend(), bound()::valueOf).variants;
    if (general.list().size() > 1 && variant().equals(general.checked(isDistinct()))) {
      return ", with every check";
    }
    return plan.kept().isEmpty()
        ? ""
        : plan.kept().stream()
            .map(check -> check.at().fileAndLine())
            .distinct()
            .collect(Collectors.joining(", ", ", with checks at ", ""));
  }

  private Choice choose(Set<Integer> shared, Map<Integer, Site> marked, boolean sampled) {
    checkMemory();
    boolean distinct = shared.isEmpty();
    TermTable.Values terms = kernel.built.terms.evaluate(bound()::valueOf);
    List<BoundInputs.Arising> dependences = kernel.dependences(terms);
    bound().refuse(kernel.name, dependences);
    Backend backend = backend();
    LinkedVariants plan = kernel.adaptations.plan(backend, bound()::valueOf);
    TermTable.Values own =
        plan.equals(kernel.built) ? terms : plan.terms.evaluate(this::rememberedValueOf);
    Variant checked = plan.variants.checked(distinct);
    Variant variant =
        device.alwaysChecks() ? checked : Objects.requireNonNull(plan.first(own, distinct));
    boolean onDevice = !backend.runsInJava() && range.count() > 0;
    if (onDevice && !marked.isEmpty()) {
      plan = kernel.adaptations.marking(backend, shared, marked, bound()::valueOf);
      variant =
          Objects.requireNonNull(
              plan.first(plan.terms.evaluate(this::rememberedValueOf), distinct));
    } else if (sampled
        || (onDevice
            && variant.equals(checked)
            && plan.variants.list().size() > 1
            && !device.alwaysChecks())) {
      LinkedVariants other =
          kernel
              .replans
              .find(backend, terms, shared, sampled, this::rememberedValueOf)
              .orElse(plan);
      Variant better = other.first(other.terms.evaluate(this::rememberedValueOf), distinct);
      plan = better == null ? plan : other;
      variant = better == null ? checked : better;
    }
    kernel.adaptations.meet(plan.obstacles.get(variant.label()), backend);
    var filled = new BitSet();
    kernel.spec.overwrites().forEach((input, term) -> filled.set(input, terms.holds(term)));
    boolean free =
        distinct
            && marked.isEmpty()
            && !variant.equals(checked)
            && plan.obstacles.isEmpty()
            && onDevice
            && !sampled;
    boolean forced = free && System.getProperty(ForcedMerges.PROPERTY) != null;
    var chosen =
        new Choice(
            plan,
            variant,
            distinct,
            filled,
            dependences,
            colliding(terms, shared, marked.keySet()),
            onDevice && !sampled && !forced && isInDoubt(terms),
            privateBytes(terms),
            new AtomicReference<>(),
            free && !forced && kernel.tuners.suit(range, backend)
                ? new TunedChoices(kernel.tuners)
                : null,
            null,
            variant.label());
    return forced ? kernel.forcedMerges.apply(chosen, this) : chosen;
  }

  /** The check takes an int for each element, which must not crowd out the arrays. */
  private boolean isInDoubt(TermTable.Values terms) {
    long marks = 0;
    for (Map.Entry<Integer, Term> apart : kernel.spec.hazards().apart().entrySet()) {
      if (!terms.holds(apart.getValue())) {
        marks += (long) Integer.BYTES * array(apart.getKey()).storage().count();
      }
    }
    return marks > 0
        && range.count() > 1
        && marks <= Math.min(device.maxAllocation(), device.globalMemory() / 8);
  }

  @Override
  public boolean isConfined() {
    return arrays.isConfined();
  }

  @Override
  public List<Class<?>> initialising() {
    return kernel.initialisers.running();
  }

  @Override
  public boolean isDistinct() {
    return choice.distinct();
  }

  @Override
  public List<Hazards.Updated> colliding() {
    return choice.colliding();
  }

  private List<Hazards.Updated> colliding(
      TermTable.Values terms, Set<Integer> shared, Set<Integer> marked) {
    List<Hazards.Updated> colliding = new ArrayList<>();
    List<Integer> alone = new ArrayList<>(marked);
    List<Integer> caches =
        kernel.spec.inputs().stream().filter(Input::isCache).map(Input::number).toList();
    if (caches.size() > 1) {
      alone.addAll(caches); // A thread could find a cache's flag set, and not yet its value.
    }
    for (int input : alone) {
      colliding.add(new Hazards.Updated(input, null, new Terms().of(0)));
    }
    for (Hazards.Updated array : kernel.spec.hazards().updated()) {
      if (shared.contains(array.input())) {
        // A copy would hide the updates from the array's other name.
        colliding.add(new Hazards.Updated(array.input(), null, array.owned()));
      } else if (array.input() >= 0 && !terms.holds(array.owned())) {
        colliding.add(array);
      }
    }
    return colliding;
  }

  /** What the launch does to the memory of each array. */
  List<Use> uses() {
    var uses = new ArrayList<Use>(values.length + 1);
    for (int i = 0; range.count() > 0 && i < values.length; i++) {
      LinkedInput input = kernel.inputs[i];
      if (input.writes) {
        Use.Mode partial = choice.filled().get(i) ? Use.Mode.REWRITE : Use.Mode.UPDATE;
        uses.add(array(i).use(overwrites(i, isDistinct()) ? Use.Mode.OVERWRITE : partial));
      } else if (input.spec.use() == Input.Use.READ) {
        uses.add(array(i).use(Use.Mode.READ));
      } else if (input.isArray) {
        // It touches no element, but the buffer must outlive it.
        uses.add(new Use(array(i).allocation(), 0, 0, Use.Mode.READ));
      }
    }
    if (kernel.resultArray != null) {
      uses.add(result().use(Use.Mode.OVERWRITE));
    }
    return uses;
  }

  /** Tells each temporary copy which copies its arrays need. */
  void planCopies() {
    for (LaunchArrays.Copied array : arrays.copied) {
      int slot = array.slot();
      if (slot == values.length) {
        array.temporary().plan(array.host(), false, true);
      } else {
        // Forcing the checks is a way to test the proofs, so then it trusts none of them.
        boolean skip = overwrites(slot, variant().distinct());
        LinkedInput input = kernel.inputs[slot];
        array
            .temporary()
            .plan(array.host(), input.spec.use() != Input.Use.NONE && !skip, input.writes);
        if (input.writes && !choice.filled().get(slot)) {
          array.temporary().mergeOnReturn(device.memory());
        }
      }
    }
  }

  @Override
  public String name() {
    return kernel.name;
  }

  @Override
  public KernelSpec kernel() {
    return kernel.spec;
  }

  @Override
  public Variant variant() {
    return choice.variant();
  }

  @Override
  public String program() {
    return choice.plan().program(choice.variant());
  }

  @Override
  public AtomicReference<@Nullable Object> memo() {
    return choice.memo();
  }

  @Override
  public Body body() {
    return body;
  }

  @Override
  public Range range() {
    return range;
  }

  @Override
  public Object value(int input) {
    return values[input];
  }

  @Override
  public boolean isNull(int input) {
    return kernel.inputs[input].isAbsent(values[input]);
  }

  @Override
  public View array(int input) {
    return arrays.view(input);
  }

  @Override
  public int length(int input) {
    return bound().length(input);
  }

  @Override
  public ElementType elementType(int input) {
    return kernel.inputs[input].elementType;
  }

  @Override
  public long privateBytes() {
    return choice.privateBytes();
  }

  private long privateBytes(TermTable.Values terms) {
    Term term = kernel.spec.privateBytes();
    long bytes = term == null ? 0 : terms.of(term);
    // A term that overflows is negative.
    return bytes < 0 ? Integer.MAX_VALUE : bytes;
  }

  @Override
  public IntSupplier zeros() {
    return kernel.zeros.of(range, values);
  }

  @Override
  public View result() {
    return arrays.view(values.length);
  }

  /** Whether the old elements do not matter. */
  private boolean overwrites(int input, boolean distinct) {
    return distinct
        && kernel.inputs[input].spec.use() == Input.Use.WRITE
        && choice.filled().get(input);
  }

  /** A choice is reused for other values of the scalars that the build's terms do not read. */
  long rememberedValueOf(Expr.Host leaf) {
    return leaf.isValue() && !kernel.recent.compares(leaf) ? TermTable.NONE : bound().valueOf(leaf);
  }

  private BoundInputs bound() {
    return new BoundInputs(kernel.inputs, range, values, arrays);
  }

  private void checkMemory() {
    long local = kernel.spec.localBytes();
    long constant = 0;
    for (int i = 0; i < values.length; i++) {
      LinkedInput input = kernel.inputs[i];
      if (input.spec.use() == Input.Use.LOCAL) {
        local += (long) length(i) * input.elementType.size();
      } else if (input.spec.constant()) {
        constant += (long) array(i).storage().count() * input.elementType.size();
      }
    }
    checkBytes("local", local, device.localMemory());
    checkBytes("constant", constant, device.constantMemory());
  }

  private void checkBytes(String kind, long needed, long limit) {
    if (needed > limit) {
      throw kernel.refusal(
          "needs %s bytes of %s memory, but %s has %s"
              .formatted(needed, kind, device.name(), limit));
    }
  }
}
