package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.LOOKUPSWITCH;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.RET;

import dev.kiln.compiler.classfile.Code;
import dev.kiln.compiler.classfile.Instruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cuts a method into blocks. A subroutine, as old compilers wrote for {@code finally}, is copied
 * for each of its calls.
 */
final class FlowGraph {
  private static final int MOST_BLOCKS = 50_000;

  private final Code code;
  private final BitSet starts = new BitSet();
  private final Map<Place, Block> blocks = new HashMap<>();
  private final Deque<Place> unread = new ArrayDeque<>();

  /** An instruction, and where the subroutines round it return to. */
  private record Place(int index, List<Integer> returns) {}

  private FlowGraph(Code code) {
    this.code = code;
  }

  /** The first block, which is empty and which nothing jumps to. */
  static Block of(Code code) {
    var graph = new FlowGraph(code);
    for (Instruction each : code.instructions()) {
      each.targets().forEach(graph.starts::set);
    }
    for (Code.Handler handler : code.handlers()) {
      List.of(handler.from(), handler.to(), handler.target()).forEach(graph.starts::set);
    }
    var entry = new Block(-1);
    entry.successors.add(graph.block(0, List.of()));
    while (!graph.unread.isEmpty()) {
      graph.read(graph.unread.remove());
    }
    return entry;
  }

  /** The block of the first instruction from here that does work. */
  private Block block(int from, List<Integer> returns) {
    int index = from;
    for (int left = code.instructions().size(); left > 0; left--) {
      Instruction each = code.instructions().get(index);
      if (each.opcode() != NOP && each.opcode() != GOTO) {
        break;
      }
      index = each.opcode() == NOP ? index + 1 : each.targets().get(0);
    }
    if (blocks.size() > MOST_BLOCKS) {
      throw new Untranslatable("so many subroutines");
    }
    return blocks.computeIfAbsent(
        new Place(index, returns),
        place -> {
          unread.add(place);
          return new Block(place.index());
        });
  }

  private void read(Place place) {
    List<Integer> returns = place.returns();
    Block block = block(place.index(), returns);
    for (Code.Handler row : code.handlers()) {
      if (block.position >= row.from() && block.position < row.to()) {
        Block handler = block(row.target(), outside(row, returns));
        handler.isHandler = true;
        String caught = row.className().isEmpty() ? Throwable.class.getName() : row.className();
        block.handlers.add(new Block.Handler(caught, handler));
      }
    }
    for (int index = block.position; ; index++) {
      Instruction each = code.instructions().get(index);
      if (each.opcode() == RET) {
        int last = returns.size() - 1;
        block.successors.add(block(returns.get(last), returns.subList(0, last)));
        return;
      } else if (each.opcode() == JSR) {
        // A subroutine that was left by a jump is still on the list when it is called again.
        int left = returns.indexOf(index + 1);
        List<Integer> inside = new ArrayList<>(left < 0 ? returns : returns.subList(0, left));
        inside.add(index + 1);
        var address = new Instruction(ACONST_NULL, 0, "", List.of(), each.line());
        block.code.add(new Op.Plain(address, index));
        block.successors.add(block(each.targets().get(0), inside));
        return;
      } else if (each.opcode() != NOP && each.opcode() != GOTO) {
        block.code.add(new Op.Plain(each, index));
      }
      block.isSwitch = each.opcode() == LOOKUPSWITCH;
      each.targets().forEach(target -> block.successors.add(block(target, returns)));
      if (!each.fallsThrough()) {
        return;
      } else if (each.isConditional() || starts.get(index + 1)) {
        block.successors.add(block(index + 1, returns));
        return;
      }
    }
  }

  /** An exception leaves the subroutines that were called inside its handler's range. */
  private static List<Integer> outside(Code.Handler row, List<Integer> returns) {
    return returns.stream().takeWhile(next -> next <= row.from() || next > row.to()).toList();
  }

  /**
   * The blocks that can be reached, in reverse postorder and else as in the source. It sets their
   * order and predecessors.
   */
  static List<Block> sorted(Block entry) {
    record Visit(Block block, Iterator<Block> targets) {
      Visit(Block block) {
        this(
            block,
            block.targets().stream()
                .sorted(Comparator.comparingInt(target -> -target.position))
                .iterator());
      }
    }
    List<Block> sorted = new ArrayList<>();
    Set<Block> seen = new HashSet<>();
    Deque<Visit> path = new ArrayDeque<>(List.of(new Visit(entry)));
    while (!path.isEmpty()) {
      if (!path.element().targets().hasNext()) {
        sorted.add(path.pop().block());
        continue;
      }
      Block target = path.element().targets().next();
      if (seen.add(target)) {
        target.predecessors.clear();
        path.push(new Visit(target));
      }
    }
    Collections.reverse(sorted);
    for (int i = 0; i < sorted.size(); i++) {
      Block block = sorted.get(i);
      block.order = i;
      block.targets().forEach(target -> target.predecessors.add(block));
    }
    return sorted;
  }
}
