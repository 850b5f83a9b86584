package dev.kiln.tests.differential;

import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.tests.differential.Signature.Kind;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One call of a kernel in plain Java, with one work-item running at any time. */
final class PlainRun {
  enum Order {
    FORWARD,
    BACKWARD,
    UNTIL_A_FAULT
  }

  private final Signature signature;
  private final Method kernel;
  private final Call call;
  private final Range range;
  private final Order order;
  private final Set<Class<?>> faults = new HashSet<>();
  private final Set<String> messages = new HashSet<>();
  private final List<Object> results = new ArrayList<>();

  PlainRun(Signature signature, Method kernel, Call call, Order order) {
    this.signature = signature;
    this.kernel = kernel;
    this.call = call;
    this.range = call.range();
    this.order = order;
  }

  Outcome run() {
    if (signature.count(Kind.WORK_ITEM) > 0) {
      runGroups();
    } else {
      Object[] arguments = arguments();
      for (int[] place : places(range.size(0), range.size(1), range.size(2))) {
        for (int d = 0; d < signature.count(Kind.INDEX); d++) {
          arguments[d] = range.offset(d) + place[d];
        }
        if (!invoke(arguments) && order == Order.UNTIL_A_FAULT) {
          break;
        }
      }
    }
    Object result = null;
    if (signature.reduction() != null) {
      try {
        result = Fold.of(signature.reduction(), kernel, results);
      } catch (ReflectiveOperationException e) {
        note(e);
      }
    }
    return new Outcome(call, result, faults, messages);
  }

  private void runGroups() {
    List<int[]> members = places(range.group(0), range.group(1), range.group(2));
    for (int[] group :
        places(
            range.size(0) / range.group(0),
            range.size(1) / range.group(1),
            range.size(2) / range.group(2))) {
      Object[] shared = arguments();
      new PlainGroup(range, group, members, signature.subgroup())
          .run(item -> invoke(withItem(shared, item)));
      if (!faults.isEmpty() && order == Order.UNTIL_A_FAULT) {
        return;
      }
    }
  }

  private Object[] withItem(Object[] shared, WorkItem item) {
    Object[] arguments = shared.clone();
    for (int p = 0; p < arguments.length; p++) {
      switch (signature.slots().get(p).kind()) {
        case INDEX -> arguments[p] = item.globalId(p);
        case WORK_ITEM -> arguments[p] = item;
        default -> {}
      }
    }
    return arguments;
  }

  /** The kernel's arguments with new local memory, and gaps for what differs between items. */
  private Object[] arguments() {
    var arguments = new Object[signature.slots().size()];
    var passed = call.arguments().iterator();
    for (int p = 0; p < arguments.length; p++) {
      Signature.Slot slot = signature.slots().get(p);
      switch (slot.kind()) {
        case ARGUMENT -> arguments[p] = passed.next();
        case SIZED_LOCAL -> arguments[p] = local(p, (Integer) passed.next());
        case FIXED_LOCAL ->
            arguments[p] = local(p, slot.lengths().stream().mapToInt(n -> n).toArray());
        default -> {}
      }
    }
    return arguments;
  }

  private Object local(int parameter, int... lengths) {
    Class<?> element = kernel.getParameterTypes()[parameter];
    while (element.isArray()) {
      element = element.getComponentType();
    }
    return Array.newInstance(element, lengths);
  }

  /** Runs one item, and tells whether it ended without a fault. */
  private boolean invoke(Object[] arguments) {
    try {
      @Nullable Object result = kernel.invoke(call.receiver(), arguments);
      if (result != null) {
        results.add(result);
      }
      return true;
    } catch (ReflectiveOperationException e) {
      note(e);
      return false;
    }
  }

  private void note(ReflectiveOperationException e) {
    Throwable thrown = e.getCause();
    if (!(e instanceof InvocationTargetException) || thrown == null) {
      throw new LinkageError("Cannot call " + kernel, e);
    }
    if (!(thrown instanceof PlainGroup.Abandoned)) {
      faults.add(thrown.getClass());
      Case options = kernel.getAnnotation(Case.class);
      if (options != null && options.message()) {
        messages.add(Outcome.text(thrown));
      }
    }
  }

  private List<int[]> places(int width, int height, int depth) {
    var places = new ArrayList<int[]>();
    for (int z = 0; z < depth; z++) {
      for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
          places.add(new int[] {x, y, z});
        }
      }
    }
    if (order == Order.BACKWARD) {
      Collections.reverse(places);
    }
    return places;
  }
}
