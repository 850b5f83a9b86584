package dev.kiln.runtime.launch;

import dev.kiln.Range;
import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.description.Input;
import dev.kiln.runtime.description.KernelSpec;
import dev.kiln.runtime.description.Terms;
import dev.kiln.runtime.description.Variant;
import dev.kiln.runtime.device.KilnDevice;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.order.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What follows from a launch's inputs: the variant that runs, and what it does to each array. */
final class Plan implements Job {
  private final LinkedKernel kernel;
  private final Body body;
  private final Range range;
  private final Object[] values;
  private final Binding binding;
  private final Choice choice;

  Plan(
      LinkedKernel kernel,
      Body body,
      Range range,
      Object[] values,
      Binding binding,
      KilnDevice device) {
    this.kernel = kernel;
    this.body = body;
    this.range = range;
    this.values = values;
    this.binding = binding;
    // A mirror lasts for one launch, so no later one could match.
    boolean lasting = binding.mirrors.isEmpty();
    Choice known = lasting ? kernel.recent.find(device, range, values, binding) : null;
    choice = known != null ? known : choose(device);
    if (lasting && known == null) {
      kernel.recent.add(device, range, values, binding, choice);
    }
  }

  /** What the launch does to the memory of each array. */
  List<Use> uses() {
    return choice.uses();
  }

  /** Why no faster variant runs, as a clause; empty if one does, or if there is none. */
  String whyChecked() {
    List<Variant> variants = kernel.spec.variants();
    if (choice.proved().needsDistinct() || variants.size() == 1) {
      return "";
    }
    return kernel
        .spec
        .unproved(choice.terms())
        .map(site -> ", as the check at %s:%s might fail".formatted(site.file(), site.line()))
        .orElse(", as an array that it writes is reached twice");
  }

  private Choice choose(KilnDevice device) {
    checkMemory(device);
    boolean distinct = binding.isDistinct();
    long[] terms = kernel.spec.terms().evaluate(this::valueOf);
    List<Variant> variants = kernel.spec.variants();
    int first = 0;
    while (!variants.get(first).applies(terms, distinct)) {
      first++;
    }
    Variant proved = variants.get(first);
    Variant variant = device.alwaysChecks() ? variants.get(variants.size() - 1) : proved;
    return new Choice(terms, proved, variant, uses(terms, proved), new AtomicReference<>());
  }

  private List<Use> uses(long[] terms, Variant proved) {
    var uses = new ArrayList<Use>(values.length + 1);
    for (int i = 0; i < values.length; i++) {
      LinkedInput input = kernel.inputs[i];
      if (input.writes) {
        uses.add(array(i).use(overwrites(i, terms, proved) ? Use.Mode.OVERWRITE : Use.Mode.UPDATE));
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

  /** Tells each mirror which copies its arrays need. */
  void planCopies() {
    for (Binding.Copied array : binding.copied) {
      int slot = array.slot();
      if (slot == values.length) {
        array.mirror().plan(array.host(), false, true);
      } else {
        // Forcing the checks is a way to test the proofs, so then it trusts none of them.
        boolean skip =
            overwrites(slot, choice.terms(), choice.proved()) && variant().equals(choice.proved());
        LinkedInput input = kernel.inputs[slot];
        array
            .mirror()
            .plan(array.host(), input.spec.use() != Input.Use.NONE && !skip, input.writes);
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
  public View array(int input) {
    return binding.view(input);
  }

  @Override
  public int length(int input) {
    return kernel.inputs[input].isArray
        ? array(input).placement().shape().length()
        : (Integer) values[input];
  }

  @Override
  public ElementType elementType(int input) {
    return kernel.inputs[input].elementType;
  }

  @Override
  public long privateBytes() {
    int term = kernel.spec.privateBytes();
    long bytes = term < 0 ? 0 : choice.terms()[term];
    // A term that overflows is negative.
    return bytes < 0 ? Integer.MAX_VALUE : bytes;
  }

  @Override
  public View result() {
    return binding.view(values.length);
  }

  private boolean overwrites(int input, long[] terms, Variant proved) {
    Integer term = kernel.spec.overwrites().get(input);
    return term != null && proved.needsDistinct() && Terms.holds(terms[term]);
  }

  private long valueOf(Terms.Term term) {
    int first = term.first();
    return switch (term.op()) {
      case VALUE -> Scalars.bits(Scalars.at(values[first], term.path()));
      case LENGTH -> length(first);
      case START -> array(first).placement().start();
      case SHORTEST -> array(first).placement().shape().shortest((int) term.second());
      case SIZE -> range.size(first);
      case ORIGIN -> range.offset(first);
      case GROUP -> range.group(first);
      default -> throw new AssertionError(term);
    };
  }

  private void checkMemory(KilnDevice device) {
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
    checkBytes("local", local, device.localMemory(), device);
    checkBytes("constant", constant, device.constantMemory(), device);
  }

  private void checkBytes(String kind, long needed, long limit, KilnDevice device) {
    if (needed > limit) {
      throw kernel.refusal(
          "needs %s bytes of %s memory, but %s has %s"
              .formatted(needed, kind, device.name(), limit));
    }
  }
}
