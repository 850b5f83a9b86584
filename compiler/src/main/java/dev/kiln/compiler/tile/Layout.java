package dev.kiln.compiler.tile;

import static dev.kiln.compiler.tile.Ints.and;
import static dev.kiln.compiler.tile.Ints.divideUp;
import static dev.kiln.compiler.tile.Ints.over;
import static dev.kiln.compiler.tile.Ints.plus;
import static dev.kiln.compiler.tile.Ints.rest;
import static dev.kiln.compiler.tile.Ints.roundUp;
import static dev.kiln.compiler.tile.Ints.times;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.TileStep.Format;
import dev.kiln.compiler.ir.TileStep.Kind;
import java.util.Comparator;
import java.util.List;

/**
 * Which elements of a tile each thread holds. It is how NVIDIA's tensor cores leave their sums, and
 * serves other devices as a blocking for registers.
 *
 * <p>The warps form a grid. Blocks of 16 rows are dealt to its rows in turn, and each of its
 * columns takes one span of columns. In a block of 16 x 8, thread {@code 4 g + q} of a warp has
 * rows {@code g} and {@code g + 8} of columns {@code 2 q} and {@code 2 q + 1}. A thread's slots are
 * its rows and its columns. All threads hold a tile's only row or column, and slots past its end
 * are padding.
 */
record Layout(int down, int across) {
  static final int WARP = 32;

  /**
   * The layout for the steps of a kernel. It suits the largest product, or else the largest tile.
   */
  static Layout of(List<Step> steps, MatrixUnit unit) {
    TileStep main =
        steps.stream()
            .map(Step::tile)
            .max(
                Comparator.comparing((TileStep tile) -> tile.kind() == Kind.PRODUCT)
                    .thenComparingInt(Layout::words))
            .orElseThrow();
    int most = steps.stream().mapToInt(step -> words(step.tile())).max().orElseThrow();
    boolean fours =
        unit.kind() == MatrixUnit.Kind.WGMMA && unit.takes(main) && main.format() != Format.DOUBLE;
    // Sums that four warps can hold leave room for a second group, which runs while the first
    // waits.
    int sums =
        steps.stream()
            .filter(step -> step.kind() == Kind.PRODUCT)
            .mapToInt(step -> words(step.tile()))
            .sum();
    boolean large =
        unit.takes(main) ? most > 16_384 || sums > (fours ? 8192 : 16_384) : most > 4096;
    int warps = large ? 8 : most > 1024 || fours ? 4 : 1;
    int down = Math.min(warps, Integer.highestOneBit(divideUp(main.rows(), 16)));
    if (fours) {
      down = Math.max(4, down);
    } else if (steps.stream().noneMatch(step -> step.kind() == Kind.REDUCE_ROWS)) {
      // The squarest share of the sums needs the fewest loads of factors.
      while (down > 1 && 2 * main.rows() / down <= main.columns() * down / warps) {
        down /= 2;
      }
    }
    return new Layout(down, warps / down);
  }

  private static int words(TileStep tile) {
    return tile.rows() * tile.columns() * tile.format().value.bytes() / Integer.BYTES;
  }

  int threads() {
    return WARP * down * across;
  }

  int paddedRows(int rows) {
    return rows == 1 ? 1 : roundUp(rows, 16 * down);
  }

  int paddedColumns(int columns) {
    return columns == 1 ? 1 : across * span(columns);
  }

  int span(int columns) {
    return roundUp(divideUp(columns, across), 16);
  }

  int rowSlots(int rows) {
    return rows == 1 ? 1 : paddedRows(rows) / (8 * down);
  }

  int columnSlots(int columns) {
    return columns == 1 ? 1 : span(columns) / 4;
  }

  Expr warpRow(Expr thread) {
    return rest(over(thread, WARP), down);
  }

  Expr warpColumn(Expr thread) {
    return across == 1 ? Build.ZERO : over(thread, WARP * down);
  }

  Expr row(Expr thread, int rows, Expr slot) {
    return rows == 1
        ? Build.ZERO
        : plus(
            times(warpRow(thread), 16),
            rest(over(thread, 4), 8),
            times(over(slot, 2), 16 * down),
            times(rest(slot, 2), 8));
  }

  Expr column(Expr thread, int columns, Expr slot) {
    return columns == 1
        ? Build.ZERO
        : plus(
            times(warpColumn(thread), span(columns)),
            times(rest(thread, 4), 2),
            times(over(slot, 2), 8),
            rest(slot, 2));
  }

  /** Where a thread keeps an element. The four of a block are neighbours, as are a row's blocks. */
  Expr register(int rows, int columns, Expr i, Expr j) {
    if (rows == 1 || columns == 1) {
      return rows > 1 ? i : columns > 1 ? j : Build.ZERO;
    }
    return plus(
        times(over(i, 2), 2 * columnSlots(columns)),
        times(over(j, 2), 4),
        times(rest(i, 2), 2),
        rest(j, 2));
  }

  /** The bits of their numbers in which the threads that share a row differ. */
  int sharingRows() {
    return 3 | ((across - 1) * WARP * down);
  }

  int sharingColumns() {
    return threads() - 1 - sharingRows();
  }

  /** Whether a thread is the first of those that hold the same elements. */
  Expr isOwner(Expr thread, int rows, int columns) {
    return Ints.isZero(
        and(thread, (rows == 1 ? sharingColumns() : 0) | (columns == 1 ? sharingRows() : 0)));
  }
}
