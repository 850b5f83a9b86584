package dev.kiln.runtime.check;

import dev.kiln.Sampler;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.layout.Access;
import java.util.Arrays;
import java.util.Objects;

/** Runs the instructions of one item at a time. */
final class Machine {
  private final Job job;
  private final Instruction[] code;
  private final Areas areas;
  private final Clock clock;
  private final Watcher watcher;

  Machine(Job job, Listing listing, Areas areas, Clock clock, Watcher watcher) {
    this.job = job;
    this.areas = areas;
    this.clock = clock;
    this.watcher = watcher;
    code = listing.code().toArray(Instruction[]::new);
  }

  /** Runs until the item waits or ends, and returns the number of that instruction. */
  int run(int from, long[] r) {
    int at = from;
    while (true) {
      Instruction step = code[at];
      int next = at + 1;
      switch (step.op) {
        case JUMP -> next = at + step.first;
        case IF -> next = r[step.a] != 0 ? at + step.first : next;
        case UNLESS -> next = r[step.a] == 0 ? at + step.first : next;
        case CALL -> {
          r[step.a] = next;
          next = at + step.first;
        }
        case BACK -> next = (int) r[step.a];
        case END, BARRIER, SUBBARRIER, MEET, SHUFFLE, BALLOT -> {
          return at;
        }
        case INDEX -> checkIndex(step, r[step.a], r[step.b]);
        case NEED -> {
          if (r[step.a] == 0) {
            throw fault(step, 0, 0);
          }
        }
        case FAULT -> throw fault(step, r[step.a], r[step.b]);
        case BUILTIN -> r[step.a] = builtin(step, r);
        case ALLOCATE ->
            areas.allocate(step.first, Arrays.stream(step.operands).map(i -> (int) r[i]).toArray());
        case ROW -> r[step.a] = rows(step)[2 * (int) r[step.b] + step.second];
        case LOAD, STORE, PEEK, UPDATE -> access(step, at, r);
        case READ, SAMPLE, WRITE -> image(step, at, r);
        default -> r[step.a] = Arithmetic.apply(step.op, r[step.b], r[step.c]);
      }
      at = next;
    }
  }

  private void access(Instruction step, int at, long[] r) {
    Area area = areas.get(step.first);
    int position = area.start() + (int) r[step.a];
    // An access without a place is the compiler's own.
    if (step.second >= 0 && (area.shadow() != null || !area.unpushed().isEmpty())) {
      int leaves = area.declared().leaves().size();
      int elements = leaves == 1 ? step.operands.length - 1 : 1;
      for (int i = 0; i < elements; i++) {
        watcher.access(step.op, area, position + i, at);
      }
    }
    if (step.op.writes()) {
      area.cells().store(position, r, step.operands);
    } else {
      area.cells().load(position, r, step.operands);
    }
  }

  /** No launch both reads and writes an image, so only writes can race. */
  private void image(Instruction step, int at, long[] r) {
    Area area = areas.get(step.first);
    var image = (ImageCells) area.cells();
    if (step.op == Op.SAMPLE) {
      image.sample((Sampler) job.value(step.second), r, step.operands);
      return;
    }
    int position = image.position(r[step.a], r[step.b]);
    if (step.op == Op.WRITE) {
      watcher.access(step.op, area, position, at);
      image.store(position, r, step.operands);
    } else {
      image.load(position, r, step.operands);
    }
  }

  private int[] rows(Instruction step) {
    return ((BufferCells) areas.get(step.first).cells()).placement.rows();
  }

  private void checkIndex(Instruction step, long index, long length) {
    if (index < 0 || index + step.second > length) {
      // Of a vector that starts inside, the first lane that is missing is the one at the length.
      throw fault(step, index >= 0 && index < length ? length : index, length);
    }
  }

  private long builtin(Instruction step, long[] r) {
    try {
      return (long)
          Objects.requireNonNull(step.method).invokeExact(r[step.b], r[step.c], r[step.operand(3)]);
    } catch (ArithmeticException | IllegalArgumentException e) {
      throw step.first < 0 ? e : fault(step, 0, 0);
    } catch (Throwable e) {
      throw Access.rethrow(e);
    }
  }

  private Stop fault(Instruction step, long first, long second) {
    return new Stop(
        new Fault.AtSite(clock.indexes(clock.now()), step.first, (int) first, (int) second));
  }
}
