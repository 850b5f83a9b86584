package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.and;
import static dev.kiln.compiler.tile.Ints.over;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.rest;
import static dev.kiln.compiler.tile.Ints.roundUp;
import static dev.kiln.compiler.tile.Ints.times;
import static dev.kiln.compiler.tile.Ints.xor;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.TileStep.Format;

/**
 * A factor in local memory, as tensor cores read it. Its lines run along the depth or across it,
 * and are cut into panels of up to 128 bytes. The chunks of 16 bytes in a line of a panel are
 * permuted, so that those of eight neighbouring lines lie in different banks.
 */
final class Stage {
  static final int CHUNK_BYTES = 16;

  final Factors.Factor factor;
  final Format format;

  /** Whether its lines run along the depth. */
  final boolean alongDepth;

  final int lines;
  final int width;

  /** The elements in a line of a panel, and in a chunk. */
  final int panel;

  final int chunk;

  private final Group group;
  private int copies = 1;
  private Expr current = Build.ZERO;

  Stage(Group group, Factors.Factor factor, Format format) {
    this.group = group;
    this.factor = factor;
    this.format = format;
    int bytes = format.packed.bytes();
    chunk = CHUNK_BYTES / bytes;
    // The hardware transposes only 16-bit elements, and doubles are read one by one.
    alongDepth = factor.alongDepth() || (bytes != Short.BYTES && format != Format.DOUBLE);
    Layout layout = group.layout;
    int outer =
        factor.isLeft() ? layout.paddedRows(factor.outer()) : layout.paddedColumns(factor.outer());
    int depth = roundUp(factor.depth(), step(format));
    lines = alongDepth ? outer : depth;
    width = alongDepth ? depth : outer;
    int share = alongDepth || factor.isLeft() ? width : layout.span(factor.outer());
    panel = Math.min(Integer.lowestOneBit(share), 8 * chunk);
  }

  /** The depth of one instruction. */
  static int step(Format format) {
    return Math.max(8, 2 * CHUNK_BYTES / format.packed.bytes());
  }

  /** Makes room for several turns of a loop, and says which holds the present one's. */
  void rotate(int count, Expr turn) {
    copies = count;
    current = turn;
  }

  Expr current() {
    return current;
  }

  Memory memory() {
    return group.memory(
        this,
        factor.isLeft() ? "left" : "right",
        format.packed,
        Memory.Space.LOCAL,
        copies * lines * width);
  }

  /**
   * The place of an element of a line.
   *
   * @param phase equals the line but for a multiple of eight, and is simpler
   * @param panels what comes before the element in whole panels, as a number of elements
   */
  Expr.Load place(Expr copy, Expr line, Expr phase, Expr panels, Expr element) {
    int chunks = panel / chunk;
    Expr turn =
        format == Format.DOUBLE
            ? and(times(phase, 2), chunks - 1)
            : rest(over(phase, 8 / chunks), chunks);
    Expr index =
        plus(
            xor(rest(element, panel), times(turn, chunk)),
            times(over(element, panel), lines * panel),
            times(panels, lines),
            times(line, panel),
            times(copy, lines * width));
    return (Expr.Load) Build.load(memory(), index);
  }

  Expr.Load place(Expr copy, Expr line, Expr element) {
    return place(copy, line, line, Build.ZERO, element);
  }
}
