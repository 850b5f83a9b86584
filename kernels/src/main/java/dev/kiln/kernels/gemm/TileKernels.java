package dev.kiln.kernels.gemm;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Specialize;
import dev.kiln.kernels.base.ShortFormat;
import dev.kiln.kernels.base.Sizes;
import dev.kiln.math.Byte16;
import dev.kiln.math.DoubleTile;
import dev.kiln.math.IntTile;
import dev.kiln.math.Tile;

/**
 * Products by tiles. A factor that is turned is stored as its transpose. Large tiles suit tensor
 * cores, when there are enough of them to fill the device.
 */
final class TileKernels {
  static final int SMALL = 64;

  /** A large tile in the bytes of its sums, of which a group's registers hold no more. */
  static final int HEIGHT_BYTES = 1024;

  static final int WIDTH_BYTES = 512;

  static final int RUN = 32;

  private TileKernels() {}

  /** Both 16-bit formats. */
  @Kernel
  static void shorts(
      @Index int tile,
      @Index int batch,
      @Specialize boolean bfloat16,
      @Specialize boolean large,
      @Specialize boolean aTurned,
      @Specialize boolean bTurned,
      @Specialize boolean adds,
      TileJob job,
      float alpha,
      short[] a,
      short[] b,
      float beta,
      short[] c) {
    var product = new Shorts(job, tile, batch, aTurned, bTurned, adds, alpha, a, b, beta, c);
    if (bfloat16) {
      product.in(Tile::bfloat16s, large);
    } else {
      product.in(Tile::halves, large);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Shorts(
      TileJob job,
      int tile,
      int batch,
      boolean aTurned,
      boolean bTurned,
      boolean adds,
      float alpha,
      short[] a,
      short[] b,
      float beta,
      short[] c) {
    void in(ShortFormat format, boolean large) {
      if (large) {
        multiply(format, HEIGHT_BYTES / Float.BYTES, WIDTH_BYTES / Float.BYTES, 64);
      } else {
        multiply(format, SMALL, SMALL, 64);
      }
    }

    private void multiply(ShortFormat format, int height, int width, int depth) {
      Tile.Matrix left = matrix(format, a, job.a());
      Tile.Matrix right = matrix(format, b, job.b());
      Tile.Matrix out = matrix(format, c, job.c());
      int row = height * job.row(tile);
      int column = width * job.column(tile);
      Tile sum = Tile.filled(height, width, 0);
      for (int step = 0; step < steps(job, depth); step++) {
        int p = step * depth;
        sum =
            sum.addProduct(
                aTurned
                    ? left.load(p, row, depth, height).transpose()
                    : left.load(row, p, height, depth),
                bTurned
                    ? right.load(column, p, width, depth).transpose()
                    : right.load(p, column, depth, width));
      }
      out.store(
          row,
          column,
          adds
              ? sum.combine(
                  out.load(row, column, height, width), (x, old) -> alpha * x + beta * old)
              : sum.map(x -> alpha * x));
    }

    private Tile.Matrix matrix(ShortFormat format, short[] array, TileJob.Place at) {
      return format.of(array, at.rows(), at.columns(), batch * at.step(), at.leading());
    }
  }

  /** The rows of b are the columns of the right factor, as tensor cores need for bytes. */
  @Kernel
  static void bytes(
      @Index int tile,
      @Index int batch,
      @Specialize boolean large,
      @Specialize boolean adds,
      TileJob job,
      int alpha,
      byte[] a,
      byte[] b,
      int beta,
      int[] c) {
    IntTile.Matrix left =
        IntTile.bytes(
            a, job.a().rows(), job.a().columns(), batch * job.a().step(), job.a().leading());
    IntTile.Matrix right =
        IntTile.bytes(
            b, job.b().rows(), job.b().columns(), batch * job.b().step(), job.b().leading());
    IntTile.Matrix out =
        IntTile.ints(
            c, job.c().rows(), job.c().columns(), batch * job.c().step(), job.c().leading());
    if (large) {
      multiply(
          job,
          tile,
          HEIGHT_BYTES / Integer.BYTES,
          WIDTH_BYTES / Integer.BYTES,
          alpha,
          left,
          right,
          adds,
          beta,
          out);
    } else {
      multiply(job, tile, SMALL, SMALL, alpha, left, right, adds, beta, out);
    }
  }

  private static void multiply(
      TileJob job,
      int tile,
      int height,
      int width,
      int alpha,
      IntTile.Matrix a,
      IntTile.Matrix b,
      boolean adds,
      int beta,
      IntTile.Matrix c) {
    int depth = 128;
    int row = height * job.row(tile);
    int column = width * job.column(tile);
    IntTile sum = IntTile.filled(height, width, 0);
    for (int step = 0; step < steps(job, depth); step++) {
      sum =
          sum.addProduct(
              a.load(row, step * depth, height, depth),
              b.load(column, step * depth, width, depth).transpose());
    }
    c.store(
        row,
        column,
        adds
            ? sum.combine(c.load(row, column, height, width), (x, old) -> alpha * x + beta * old)
            : sum.map(x -> alpha * x));
  }

  /**
   * Transposes bytes into rows whose length is a multiple of {@link #RUN}, with zeros at their
   * ends.
   */
  @Kernel
  static void turn(
      @Index int column,
      @Index int run,
      @Index int batch,
      TileJob.Place from,
      byte[] in,
      int runs,
      byte[] out) {
    for (int part = 0; part < RUN / 16; part++) {
      byte[] line = new byte[16];
      for (int i = 0; i < line.length; i++) {
        int row = run * RUN + 16 * part + i;
        line[i] = row < from.rows() ? in[batch * from.step() + row * from.leading() + column] : 0;
      }
      Byte16.load(line, 0)
          .store(out, ((batch * from.columns() + column) * runs + run) * RUN + 16 * part);
    }
  }

  @Kernel
  static void doubles(
      @Index int tile,
      @Specialize boolean aTurned,
      @Specialize boolean bTurned,
      @Specialize boolean adds,
      TileJob job,
      double alpha,
      double[] a,
      double[] b,
      double beta,
      double[] c) {
    DoubleTile.Matrix left = matrix(a, job.a());
    DoubleTile.Matrix right = matrix(b, job.b());
    DoubleTile.Matrix out = matrix(c, job.c());
    int height = HEIGHT_BYTES / Double.BYTES;
    int width = WIDTH_BYTES / Double.BYTES;
    int depth = 32;
    int row = height * job.row(tile);
    int column = width * job.column(tile);
    DoubleTile sum = DoubleTile.filled(height, width, 0);
    for (int step = 0; step < steps(job, depth); step++) {
      int p = step * depth;
      sum =
          sum.addProduct(
              aTurned
                  ? left.load(p, row, depth, height).transpose()
                  : left.load(row, p, height, depth),
              bTurned
                  ? right.load(column, p, width, depth).transpose()
                  : right.load(p, column, depth, width));
    }
    out.store(
        row,
        column,
        adds
            ? sum.combine(out.load(row, column, height, width), (x, old) -> alpha * x + beta * old)
            : sum.map(x -> alpha * x));
  }

  private static DoubleTile.Matrix matrix(double[] array, TileJob.Place at) {
    return DoubleTile.doubles(array, at.rows(), at.columns(), 0, at.leading());
  }

  /** A count of steps cannot overflow, as a position near the greatest int would. */
  private static int steps(TileJob job, int depth) {
    return Sizes.divideUp(job.k(), depth);
  }
}
