package dev.kiln.runtime.memory;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.order.Use;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets every element of an array to the only one of {@code single}. */
public record Fill(BackendQueue queue, View target, Object single) implements Work {
  public static Fill of(BackendQueue queue, View target, @Nullable Object value) {
    return new Fill(queue, target, target.storage().type().single(value));
  }

  public List<Use> uses() {
    return List.of(target.use(Use.Mode.OVERWRITE));
  }

  @Override
  public Command start(List<Command> after) {
    Command first = null;
    Command last = null;
    for (Placement.Stretch part : target.placement().stretches()) {
      last = queue.fill(target.storage(), part.position(), part.count(), single, after);
      first = first == null ? last : first;
    }
    return first == null || last == null ? queue.marker(after) : last.since(first);
  }

  @Override
  public String name() {
    return "fill";
  }

  @Override
  public long bytes() {
    return target.bytes();
  }
}
