package dev.kiln.runtime.check;

import dev.kiln.Image2D;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.jtp.JtpStorage;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Shape;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each memory of a kernel its place in one launch. */
final class Areas {
  private final Launch launch;
  private final List<Memory> memories;
  private final Clock clock;
  private final int frames;
  private final @Nullable Area[] areas;

  /** Only a buffer that the kernel can write needs one. */
  private final IdentityHashMap<Storage, Shadow> shadows = new IdentityHashMap<>();

  /**
   * @param unpushed by input
   * @param result the array of one element in which each item leaves its part of a reduction
   */
  Areas(
      Launch launch,
      Code code,
      Clock clock,
      Map<Integer, Map<Integer, Object>> unpushed,
      @Nullable Object result) {
    this.launch = launch;
    this.clock = clock;
    memories = code.memories;
    frames = code.waits ? clock.size : 1;
    areas = new Area[memories.size()];
    for (MemoryAccess access : code.accesses) {
      Memory memory = memories.get(access.memory());
      if (access.writes()
          && memory.input() >= 0
          && memory.isBuffer()
          && !launch.kernel().inputs().get(memory.input()).isCache()) {
        shadows.computeIfAbsent(
            launch.array(memory.input()).storage(), s -> new Shadow(clock, s.count(), false));
      }
    }
    for (int i = 0; i < areas.length; i++) {
      Memory memory = memories.get(i);
      if (memory.input() < 0 && memory.isBuffer()) {
        areas[i] = result(memory, Objects.requireNonNull(result));
      } else if (memory.input() >= 0 && memory.space() == Memory.Space.LOCAL) {
        allocate(i, new int[] {launch.length(memory.input())});
      } else if (memory.input() >= 0) {
        areas[i] = input(memory, unpushed.getOrDefault(memory.input(), Map.of()));
      }
    }
  }

  Area get(int memory) {
    return Objects.requireNonNull(areas[memory]);
  }

  void zeroLocalMemory() {
    for (Area area : areas) {
      if (area != null && area.memory().space() == Memory.Space.LOCAL) {
        ((OwnCells) area.cells()).zero();
      }
    }
  }

  /** Makes local or private memory. */
  void allocate(int number, int[] lengths) {
    Memory memory = memories.get(number);
    boolean local = memory.space() == Memory.Space.LOCAL;
    var cells = new OwnCells(lengths, memory.element(), local ? 1 : frames, clock::item);
    areas[number] =
        new Area(memory, cells, 0, local ? new Shadow(clock, cells.count, true) : null, Map.of());
  }

  private Area input(Memory memory, Map<Integer, Object> unpushed) {
    Launch.Operand array = launch.array(memory.input());
    Shadow shadow = shadows.get(array.storage());
    if (launch.value(memory.input()) instanceof Image2D image) {
      return new Area(memory, new ImageCells(image), 0, shadow, Map.of());
    }
    var cells = new BufferCells((JtpStorage) array.storage(), array.placement(), memory.element());
    return new Area(memory, cells, array.placement().start(), shadow, unpushed);
  }

  private Area result(Memory memory, Object array) {
    var storage = new JtpStorage(launch.result().storage().type(), List.of(array));
    var placement = new Placement(Shape.of(array.getClass(), 1), 0);
    return new Area(
        memory, new BufferCells(storage, placement, memory.element()), 0, null, Map.of());
  }
}
