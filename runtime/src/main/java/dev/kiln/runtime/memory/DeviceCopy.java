package dev.kiln.runtime.memory;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.order.Use;
import java.util.List;

/** A copy between two arrays of one device. */
public record DeviceCopy(BackendQueue queue, View source, View target) implements Work {
  public DeviceCopy {
    Shape from = source.placement().shape();
    Shape to = target.placement().shape();
    if (!from.matches(to)) {
      throw new IllegalArgumentException(
          "The shapes differ: the source is %s, and the target is %s".formatted(from, to));
    }
    if (source.overlaps(target)) {
      throw new IllegalArgumentException("The source and the target of a copy overlap");
    }
  }

  public List<Use> uses() {
    return List.of(source.use(Use.Mode.READ), target.use(Use.Mode.OVERWRITE));
  }

  @Override
  public Command start(List<Command> after) {
    Placement from = source.placement();
    Command first = null;
    Command last = null;
    for (int leaf = 0; leaf < from.shape().leafCount(); leaf++) {
      int length = from.shape().leafLength(leaf);
      if (length > 0) {
        int to = target.placement().position(leaf);
        last =
            queue.copy(source.storage(), from.position(leaf), target.storage(), to, length, after);
        first = first == null ? last : first;
      }
    }
    return first == null || last == null ? queue.marker(after) : last.since(first);
  }

  @Override
  public String name() {
    return "copy";
  }

  @Override
  public long bytes() {
    return target.bytes();
  }
}
