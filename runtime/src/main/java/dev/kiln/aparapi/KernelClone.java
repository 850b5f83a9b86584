package dev.kiln.aparapi;

import com.aparapi.Kernel;
import com.aparapi.internal.kernel.IKernelBarrier;
import dev.kiln.KilnException;
import dev.kiln.WorkItem;
import dev.kiln.spi.Span;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A clone of a kernel that runs one span on JTP. It is for launchers, not for users. Aparapi runs
 * clones too, but its own share their local and private arrays, which groups that run at once
 * cannot.
 */
public final class KernelClone {
  /** A private array, and as many zeros. */
  private record Private(Object array, Object zeros, int length) {}

  /**
   * Aparapi's own {@code clone()}. An override could copy the arrays, and the results with them.
   */
  private static final MethodHandle CLONE = plainClone();

  private final Kernel kernel;
  private final int[] globalIds;
  private final int[] localIds;
  private final int groupStart;
  private final List<Private> privates = new ArrayList<>();

  KernelClone(List<BridgedField> fields, Object receiver, Object[] arguments, Span span) {
    kernel = shallowCopy((Kernel) receiver);
    WorkItem item = span.item(span.from());
    Kernel.KernelState state = kernel.getKernelState();
    state.setPassId((Integer) arguments[0]);
    state.setRange(Ranges.forState(item::globalSize, item::localSize));
    state.setLocalBarrier(new Barrier(item));
    for (int d = 0; d < 3; d++) {
      state.setGlobalId(d, item.globalId(d));
      state.setLocalId(d, item.localId(d));
      state.setGroupId(d, item.groupId(d));
    }
    globalIds = state.getGlobalIds();
    localIds = state.getLocalIds();
    groupStart = globalIds[0] - localIds[0];
    int next = 1;
    for (int number = 0; number < fields.size(); number++) {
      BridgedField field = fields.get(number);
      if (field.space() == BridgedField.Space.LOCAL) {
        // The field itself may have changed since the call, if the launch was held back.
        Class<?> type = field.field().getType();
        int[] shape = new int[type.getName().lastIndexOf('[') + 1];
        next += shape.length > 1 ? 1 : 0; // The size comes before a shape.
        for (int d = 0; d < shape.length; d++) {
          shape[d] = (Integer) arguments[next++];
        }
        field.set(kernel, local(span, number, type, shape));
      } else if (field.space() == BridgedField.Space.PRIVATE) {
        var own = new Private(zeros(field), zeros(field), field.length());
        privates.add(own);
        field.set(kernel, own.array());
      } else {
        next++;
      }
    }
  }

  public Object kernel() {
    return kernel;
  }

  /** Gives it the ids and the private memory of the work-item at an index of the span. */
  public void moveTo(int index) {
    globalIds[0] = index;
    localIds[0] = index - groupStart;
    for (int i = 0; i < privates.size(); i++) {
      Private own = privates.get(i);
      System.arraycopy(own.zeros(), 0, own.array(), 0, own.length());
    }
  }

  private static MethodHandle plainClone() {
    try {
      return MethodHandles.privateLookupIn(Kernel.class, MethodHandles.lookup())
          .findSpecial(Kernel.class, "clone", MethodType.methodType(Kernel.class), Kernel.class);
    } catch (ReflectiveOperationException e) {
      throw new KilnException("Cannot reach clone() in Aparapi's Kernel", e);
    }
  }

  private static Kernel shallowCopy(Kernel kernel) {
    try {
      return (Kernel) CLONE.invokeExact(kernel);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new KilnException("Cannot clone " + kernel.getClass().getName(), e);
    }
  }

  private static Object zeros(BridgedField field) {
    return Array.newInstance(field.field().getType().getComponentType(), field.length());
  }

  private static Object local(Span span, int number, Class<?> type, int[] shape) {
    Object shared = span.local(number, type, shape);
    if (shared instanceof AtomicInteger[] atomics && atomics.length > 0) {
      // With a thread for each item, several get here at once.
      synchronized (atomics) {
        if (atomics[0] == null) {
          Arrays.setAll(atomics, unused -> new AtomicInteger());
        }
      }
    }
    return shared;
  }

  /** JTP itself ends the wait when an item faults. */
  private record Barrier(WorkItem item) implements IKernelBarrier {
    @Override
    public boolean block() {
      item.barrier();
      return true;
    }

    @Override
    public boolean isReleasable() {
      return false;
    }

    @Override
    public void cancelBarrier() {}

    @Override
    public void breakBarrier(Throwable cause) {}
  }
}
