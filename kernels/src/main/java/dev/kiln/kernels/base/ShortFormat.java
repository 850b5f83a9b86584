package dev.kiln.kernels.base;

import dev.kiln.math.Tile;

/** Views 16-bit numbers as a matrix: {@code Tile::halves} or {@code Tile::bfloat16s}. */
public interface ShortFormat {
  Tile.Matrix of(short[] array, int rows, int columns, int offset, int stride);
}
