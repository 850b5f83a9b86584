package dev.kiln.processor.bytecode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Finds the loops of a method, and where each block belongs. One that several others lead to comes
 * after the block that dominates it, one that leaves a loop comes after that loop, and any other
 * stands where the jump to it is.
 */
final class Nesting {
  /** The entry stands for no loop. */
  private static final int NONE = 0;

  private final List<Block> blocks;
  private final int[] dominators;

  /** By a block's order, the header of its innermost loop, which for a header is itself. */
  private final int[] loops;

  /** By a header's order, the loop round its own. */
  private final int[] outer;

  /** By a header's order, the last position in its loop. */
  private final int[] ends;

  private final List<List<Block>> joins = new ArrayList<>();
  private final List<List<Block>> exits = new ArrayList<>();

  Nesting(List<Block> blocks) {
    this.blocks = blocks;
    dominators = new int[blocks.size()];
    loops = new int[blocks.size()];
    outer = new int[blocks.size()];
    ends = new int[blocks.size()];
    for (Block block : blocks) {
      joins.add(new ArrayList<>());
      exits.add(new ArrayList<>());
      dominators[block.order] =
          entrances(block).stream()
              .mapToInt(each -> each.order)
              .reduce((a, b) -> common(dominators, a, b))
              .orElse(0);
    }
    blocks.stream().filter(this::isHeader).forEach(this::findLoop);
    blocks.stream().skip(1).forEach(this::place);
  }

  boolean isHeader(Block block) {
    return !latches(block).isEmpty();
  }

  /** The blocks that jump back to one. */
  List<Block> latches(Block block) {
    return block.predecessors.stream().filter(each -> each.order >= block.order).toList();
  }

  /** Those that follow a block's own code, in order. */
  List<Block> joins(Block block) {
    return joins.get(block.order);
  }

  /** Those that follow a loop, in order. */
  List<Block> exits(Block header) {
    return exits.get(header.order);
  }

  boolean contains(Block header, Block block) {
    return common(outer, header.order, loops[block.order]) == header.order;
  }

  private static List<Block> entrances(Block block) {
    return block.predecessors.stream().filter(each -> each.order < block.order).toList();
  }

  /** The nearest ancestor of two blocks in a tree whose parents come first. */
  private static int common(int[] parents, int first, int second) {
    int a = first;
    int b = second;
    while (a != b) {
      if (a > b) {
        a = parents[a];
      } else {
        b = parents[b];
      }
    }
    return a;
  }

  private void findLoop(Block header) {
    int loop = header.order;
    outer[loop] = loops[loop];
    loops[loop] = loop;
    ends[loop] = header.position;
    Deque<Block> members = new ArrayDeque<>(latches(header));
    while (!members.isEmpty()) {
      Block member = members.remove();
      if (member.order < loop) {
        throw new Untranslatable("a jump into the middle of a loop");
      } else if (loops[member.order] != loop) {
        loops[member.order] = loop;
        ends[loop] = Math.max(ends[loop], member.position);
        members.addAll(member.predecessors);
      }
    }
  }

  private void place(Block block) {
    int[] enclosing = isHeader(block) ? outer : loops;
    // Code that ends in a break or a return never repeats, but its place says that it was inside.
    int loop =
        entrances(block).stream()
            .mapToInt(each -> loops[each.order])
            .reduce((a, b) -> common(outer, a, b))
            .orElse(NONE);
    while (loop != enclosing[block.order] && block.position > ends[loop]) {
      loop = outer[loop];
    }
    enclosing[block.order] = loop;
    int left = loops[dominators[block.order]];
    if (left != loop) {
      while (outer[left] != loop) {
        left = outer[left];
      }
      exits.get(left).add(block);
    } else if (entrances(block).size() > 1 || isTargetTwice(block)) {
      joins.get(dominators[block.order]).add(block);
    }
  }

  private boolean isTargetTwice(Block block) {
    Block from = blocks.get(dominators[block.order]);
    return block.isHandler || (from.isTest() && from.successors.stream().allMatch(block::equals));
  }
}
