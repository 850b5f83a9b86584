package dev.kiln.runtime.launch;

import dev.kiln.DeviceArray;
import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.device.KilnDevice;
import dev.kiln.runtime.image.ImageHandle;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.RecordMaker;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.memory.ArrayHandle;
import dev.kiln.runtime.memory.HostCopies;
import dev.kiln.runtime.memory.JavaArrayGuards;
import dev.kiln.runtime.memory.Packing;
import dev.kiln.runtime.memory.Residency;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.objects.HostObjects;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Attempts;
import dev.kiln.runtime.order.Operation;
import dev.kiln.runtime.order.Recorder;
import dev.kiln.runtime.order.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds each array of one launch a place on the device, so that memory that is reached twice is the
 * same memory. It copies nothing, and holds what it found until it is closed.
 */
final class LaunchArrays implements AutoCloseable {
  /**
   * A Java array that lies in a temporary copy. Its slot is its input, or one more for a result.
   */
  record Copied(int slot, HostArray host, TemporaryCopy temporary) {}

  private record Member(int slot, HostArray host) {}

  /** Java arrays that share leaves. */
  private record Group(List<Member> members, Packing packing) {}

  // Most launches that are short enough for it to matter have none of either.
  List<TemporaryCopy> temporaries = List.of();
  List<Copied> copied = List.of();

  /** Null unless the kernel uses the host's objects. */
  @Nullable HostObjects objects;

  /** Whether a device has found two items at one element. */
  volatile boolean met;

  private final KilnDevice device;
  private final LinkedInput[] inputs;
  private final @Nullable View[] views;
  private final List<Allocation> held;
  private volatile List<Runnable> checks = List.of();

  /** Those of kept arrays that the kernel writes. */
  private volatile List<Runnable> startChecks = List.of();

  LaunchArrays(KilnDevice device, LinkedInput[] inputs) {
    this.device = device;
    this.inputs = inputs;
    held = new ArrayList<>(inputs.length + 1);
    views = new View[inputs.length + 1];
  }

  View view(int slot) {
    return Objects.requireNonNull(views[slot]);
  }

  @Nullable View viewOrNull(int slot) {
    return views[slot];
  }

  /** Whether the launch has its own copy of an array that the device holds no part of. */
  boolean isFromHost(int slot) {
    return copied.stream().anyMatch(one -> one.slot() == slot && !one.temporary().hasResident());
  }

  void bindInputs(Object[] values) {
    boolean unplaced = false;
    boolean rows = false;
    for (int i = 0; i < inputs.length; i++) {
      LinkedInput input = inputs[i];
      if (input.spec.source() == Input.Source.PRINTS) {
        values[i] = device.printLog();
      }
      if (input.isArray) {
        views[i] = find(input, values[i]);
        unplaced |= views[i] == null;
        rows |= views[i] == null && input.type.getComponentType().isArray();
      } else if (values[i] instanceof HostObjects gathered) {
        objects = gathered;
      }
    }
    if (unplaced) {
      // Only an array with rows can be resident in part, and so share with one that has a place.
      for (Group group : groups(values, rows)) {
        place(group, values);
      }
      refuseDuplicates(values);
    }
  }

  /** Binds element 0 of a device array, or a new Java array, to take a reduction's result. */
  void bindResult(@Nullable Object array, Class<?> type, String label) {
    int slot = inputs.length;
    if (array != null && array.getClass() == type) {
      var member = new Member(slot, HostArray.of(array, label));
      var packing = new Packing();
      packing.add(member.host().leaves());
      copyTemporarily(new Group(List.of(member), packing), Map.of());
      return;
    }
    View view = deviceArray(array, type, label);
    if (view.placement().shape().length() == 0) {
      throw new IllegalArgumentException(label + " is empty");
    }
    views[slot] = view.slice(0, 1);
  }

  /**
   * The arrays that share written memory with another, or with themselves. Some sharing is refused.
   */
  Set<Integer> shared() {
    Set<Integer> shared = Set.of();
    for (int w = 0; w < inputs.length; w++) {
      if (!inputs[w].writes) {
        continue;
      }
      if (view(w).placement().repeats()
          || (objects != null && inputs[w].spec.isColumn() && objects.repeats(list -> true))) {
        shared = with(shared, w, w);
      }
      for (int i = 0; i < inputs.length; i++) {
        if (i != w && inputs[i].isArray && view(w).overlaps(view(i))) {
          refuseIfReadOnly(inputs[i], inputs[w]);
          if (!view(w).allocation().equals(view(i).allocation())) {
            throw new IllegalArgumentException(
                "%s is written, but shares memory with %s, which has another type. Java's arrays cannot, so use one type or two launches."
                    .formatted(inputs[w].label, inputs[i].spec.name()));
          }
          shared = with(shared, i, w);
        }
      }
    }
    return shared;
  }

  /** Most launches share nothing, and then need no set of their own. */
  private static Set<Integer> with(Set<Integer> shared, int one, int other) {
    Set<Integer> more = shared.isEmpty() ? new TreeSet<>() : shared;
    more.add(one);
    more.add(other);
    return more;
  }

  @Override
  public void close() {
    temporaries.forEach(TemporaryCopy::close);
    held.forEach(Allocation::release);
    if (!temporaries.isEmpty()) {
      Attempts.forEach(temporaries, TemporaryCopy::end);
    }
    if (objects != null) {
      objects.writeBack();
    }
  }

  /**
   * The inputs that are kept Java arrays in place, which only the host can change before the launch
   * starts. Any other is watched by the work that comes first.
   */
  List<Integer> idleInPlace() {
    List<Integer> idle = new ArrayList<>(0);
    for (int i = 0; i < inputs.length; i++) {
      View view = views[i];
      if (view != null
          && view.storage().isInPlace()
          && !device.memory().scheduler().isAwaited(view.use(Use.Mode.READ))) {
        idle.add(i);
      }
    }
    copied.forEach(array -> idle.remove((Integer) array.slot()));
    return idle;
  }

  /**
   * Notes their elements and those of the arrays that are not kept, for {@link #checkUnchanged}.
   */
  void watch(List<Integer> idle, Object[] values) {
    List<Runnable> noted = watchRows(values);
    for (Copied array : copied) {
      for (Object leaf : array.temporary().hostLeaves(array.host())) {
        noted.add(watch(inputs[array.slot()], new Run.Piece(leaf, 0)));
      }
    }
    var untilStart = new ArrayList<Runnable>();
    for (int slot : idle) {
      View view = view(slot);
      boolean written =
          IntStream.range(0, views.length)
              .anyMatch(
                  i ->
                      (i == inputs.length || inputs[i].writes)
                          && views[i] != null
                          && view.overlaps(view(i)));
      for (Placement.Stretch part : view.placement().stretches()) {
        view.storage()
            .inPlace(part.position(), part.count())
            .forEach(piece -> (written ? untilStart : noted).add(watch(inputs[slot], piece)));
      }
    }
    checks = noted;
    startChecks = untilStart;
  }

  /** A kernel in Java would follow a row that the host has put in another's place since. */
  private List<Runnable> watchRows(Object[] values) {
    var noted = new ArrayList<Runnable>();
    for (int i = 0; i < inputs.length; i++) {
      LinkedInput input = inputs[i];
      if (input.isArray
          && values[i] instanceof Object[] rows
          && rows.getClass().componentType().isArray()) {
        HostArray then = HostArray.withNullRows(rows);
        noted.add(
            () -> {
              if (!then.isCurrent(rows)) {
                throw input.changedWhileHeld();
              }
            });
      }
    }
    return noted;
  }

  private static Runnable watch(LinkedInput input, Run.Piece piece) {
    Object then = piece.copy();
    return () -> {
      if (input.spec.use() != Input.Use.NONE && !RecordMaker.isEqual(then, piece.copy())) {
        throw input.changedWhileHeld();
      }
    };
  }

  /** Throws if a Java array has changed that another device would have copied at the call. */
  void checkUnchanged(boolean ended) {
    if (!ended) {
      startChecks.forEach(Runnable::run);
    }
    checks.forEach(Runnable::run);
    if (device.memory().backend().sharesHostMemory()) {
      checkObjects();
    }
  }

  private void checkObjects() {
    int changed = objects == null ? -1 : objects.changed();
    if (changed >= 0) {
      throw inputs[changed].changedWhileHeld();
    }
  }

  /** Refuses the Java arrays that a recording cannot hold, and has its runs check the others. */
  void guard(Recorder recorder, Object[] values) {
    Residency residency = device.residency();
    if (device.memory().backend().sharesHostMemory()) {
      checks = watchRows(values);
    }
    for (int i = 0; i < inputs.length; i++) {
      LinkedInput input = inputs[i];
      Object array = values[i];
      if (!input.isArray || !array.getClass().isArray() || input.isAbsent(array)) {
        continue;
      }
      int slot = i;
      boolean temporary = copied.stream().anyMatch(one -> one.slot() == slot);
      if (JavaArrayGuards.isResident(residency, array)) {
        if (temporary
            || (!input.spec.deviceOnly()
                && residency.isDeviceOnly(HostArray.withNullRows(array)))) {
          throw notKept(input);
        }
        JavaArrayGuards.staysAt(recorder, residency, array, view(i), input.label);
      } else {
        if (input.writes) {
          throw notKept(input);
        }
        JavaArrayGuards.unchanged(recorder, residency, array, input.label);
        if (input.spec.route() != null) {
          recorder.guard(this, () -> this::checkObjects);
        }
      }
    }
  }

  private static IllegalStateException notKept(LinkedInput input) {
    return new IllegalStateException(
        input.label
            + " would be copied at each launch, so it cannot be recorded. Keep it as a whole, with"
            + " keep() or resident(), or use a device array.");
  }

  /** Whether only the calling thread may use some of the kernel's objects. */
  boolean isConfined() {
    return objects != null && objects.isConfined();
  }

  /** Does for device-only arrays what the end of a scope does for kept ones. */
  void settleDeviceOnly(Object[] values, Operation launch) {
    for (int i = 0; device.residency().hasDeviceOnly() && i < inputs.length; i++) {
      LinkedInput input = inputs[i];
      if (input.spec.deviceOnly()) {
        device.residency().afterDeviceOnlyUse(HostArray.withNullRows(values[i]));
      } else if (input.isArray && values[i].getClass().isArray()) {
        device.residency().afterPlainUse(HostArray.withNullRows(values[i]), input.writes, launch);
      }
    }
  }

  private @Nullable View find(LinkedInput input, Object value) {
    if (value instanceof DeviceArray<?>) {
      return deviceArray(value, input.type, input.label);
    } else if (input.isImage) {
      return hold(ImageHandle.acquire(device.memory(), value, input.label));
    }
    if (input.spec.deviceOnly()) {
      device.residency().pin(HostArray.withNullRows(value));
    } else if (device.residency().hasDeviceOnly()) {
      device.residency().beforePlainUse(HostArray.withNullRows(value));
    }
    View view = device.residency().acquire(value);
    if (view == null) {
      HostCopies.awaitDownloads(value);
      return null;
    }
    return hold(view);
  }

  private View deviceArray(@Nullable Object array, Class<?> type, String label) {
    View view = hold(ArrayHandle.acquire(device.memory(), array, label));
    // An unchecked cast must not become a read past the end of a buffer.
    if (view.placement().shape().type() != type) {
      throw new ClassCastException(
          label + " must be " + type.getTypeName() + ", but is " + view.placement().shape());
    }
    return view;
  }

  private List<Group> groups(Object[] values, boolean includePlaced) {
    List<Group> groups = new ArrayList<>();
    for (int i = 0; i < inputs.length; i++) {
      if (!inputs[i].isArray
          || inputs[i].isImage
          || values[i] instanceof DeviceArray<?>
          || (views[i] != null && !includePlaced)) {
        continue;
      }
      HostArray host = HostArray.withNullRows(values[i]);
      var joined = new Group(new ArrayList<>(1), new Packing());
      for (var others = groups.iterator(); others.hasNext(); ) {
        Group other = others.next();
        if (other.packing().sharesWith(host.leaves())) {
          others.remove();
          joined.members().addAll(other.members());
          joined.packing().add(other.packing().leaves());
        }
      }
      joined.members().add(new Member(i, host));
      joined.packing().add(host.leaves());
      groups.add(joined);
    }
    return groups;
  }

  private void place(Group group, Object[] values) {
    Map<Object, View> resident = device.residency().acquireEach(group.packing().leaves());
    resident.values().forEach(this::hold);
    boolean placed = !resident.isEmpty();
    for (Member member : group.members()) {
      views[member.slot()] = placed ? Residency.combine(member.host(), resident) : null;
      placed = views[member.slot()] != null;
    }
    if (placed) {
      return;
    }
    int slot = group.members().get(0).slot();
    LinkedInput input = inputs[slot];
    if (group.members().size() == 1
        && !input.writes
        && (input.isTable() || input.spec.constant() || input.spec.route() != null)
        && device.tables().suits(values[slot])) {
      views[slot] = hold(device.tables().acquire(input, values[slot]));
    } else {
      copyTemporarily(group, resident);
    }
  }

  private void copyTemporarily(Group group, Map<Object, View> resident) {
    ElementType type = ElementType.of(group.members().get(0).host().shape().type());
    Allocation allocation = device.memory().allocateFor(type, group.packing());
    held.add(allocation);
    var temporary =
        new TemporaryCopy(
            allocation, group.packing(), resident, device.memory().backend().sharesHostMemory());
    if (temporaries.isEmpty()) {
      temporaries = new ArrayList<>(views.length);
      copied = new ArrayList<>(views.length);
    }
    temporaries.add(temporary);
    for (Member member : group.members()) {
      views[member.slot()] = temporary.view(member.host());
      copied.add(new Copied(member.slot(), member.host(), temporary));
    }
  }

  /** A view of a kept row cannot follow that row into a temporary copy. */
  private void refuseDuplicates(Object[] values) {
    for (int i = 0; i < inputs.length; i++) {
      for (Copied other : values[i] instanceof DeviceArray<?> ? copied : List.<Copied>of()) {
        if ((inputs[i].writes || inputs[other.slot()].writes)
            && other.temporary().duplicates(view(i))) {
          throw new IllegalArgumentException(
              "%s is a view of a row of %s, whose rows are not kept together. Keep it as a whole."
                  .formatted(inputs[i].label, inputs[other.slot()].spec.name()));
        }
      }
    }
  }

  private static void refuseIfReadOnly(LinkedInput shared, LinkedInput written) {
    if (shared.isImage && shared.spec.use() != Input.Use.NONE) {
      throw new IllegalArgumentException(
          "%s is written, but is the same image as %s. Write to a second image."
              .formatted(written.label, shared.spec.name()));
    } else if (shared.spec.constant()) {
      throw new IllegalArgumentException(
          "%s is written, but shares memory with the constant buffer %s, which a kernel may not write"
              .formatted(written.label, shared.spec.name()));
    }
  }

  private View hold(View view) {
    held.add(view.allocation());
    return view;
  }
}
