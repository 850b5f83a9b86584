package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Work;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Work that moves bytes, under the name that profiles give it. */
public record Copy(String name, long bytes, boolean waitsOnHost, List<Object> targets, Work work)
    implements Work {
  public Copy(String name, long bytes, Work work) {
    this(name, bytes, false, List.of(), work);
  }

  /** Records come back through their constructors. */
  @Override
  public @Nullable Predicate<Class<?>> hostCode() {
    return !targets.isEmpty() && targets.get(0) instanceof Record[] ? Class::isRecord : null;
  }

  @Override
  public Command start(List<Command> after) {
    return work.start(after);
  }
}
