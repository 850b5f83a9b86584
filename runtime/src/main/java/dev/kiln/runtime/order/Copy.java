package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Work;
import java.util.List;

/** Work that moves bytes, under the name that profiles give it. */
public record Copy(String name, long bytes, boolean waitsOnHost, Work work) implements Work {
  public Copy(String name, long bytes, Work work) {
    this(name, bytes, false, work);
  }

  @Override
  public Command start(List<Command> after) {
    return work.start(after);
  }
}
