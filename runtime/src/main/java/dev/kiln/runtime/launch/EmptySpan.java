package dev.kiln.runtime.launch;

import dev.kiln.WorkItem;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.spi.Span;
import java.lang.reflect.Array;
import java.util.Objects;

/** A span without work-items, over which a reduction's loop gives the identity. */
final class EmptySpan implements Span {
  private EmptySpan() {}

  static Object identity(Launch.Body body, Object[] values, LinkedInput[] inputs) {
    // The loop casts its arrays, which may be device arrays here, but never uses them.
    Object[] arguments = new Object[values.length];
    for (int i = 0; i < arguments.length; i++) {
      if (!inputs[i].isArray && !inputs[i].isAbsent(values[i])) {
        arguments[i] = values[i];
      }
    }
    return Objects.requireNonNull(body.loop().run(body.receiver(), arguments, new EmptySpan()));
  }

  @Override
  public int from() {
    return 0;
  }

  @Override
  public int to() {
    return 0;
  }

  @Override
  public int index(int dimension) {
    return 0;
  }

  @Override
  public WorkItem item(int index) {
    throw new AssertionError("The span is empty");
  }

  @Override
  public <A> A local(int number, Class<A> type, int... lengths) {
    return type.cast(Array.newInstance(type.getComponentType(), 0));
  }

  @Override
  public RuntimeException fault(int index, Throwable thrown) {
    throw new AssertionError("The span is empty", thrown);
  }
}
