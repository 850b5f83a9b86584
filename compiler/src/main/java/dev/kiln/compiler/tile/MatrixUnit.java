package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.TileStep.Format;
import java.util.List;

/**
 * What a device multiplies tiles with. Another vendor's instructions need a kind here, a subclass
 * of {@code TensorProduct}, and their text in the printer.
 *
 * @param localBytes the local memory that a kernel may declare
 */
public record MatrixUnit(Kind kind, int localBytes) {
  /** What every device has. OpenCL promises that much local memory. */
  public static final MatrixUnit NONE = new MatrixUnit(Kind.PLAIN, 32 * 1024);

  /**
   * The global memory that the runtime gives each of the first so many groups, for the copy engine.
   */
  public static final int DESCRIPTION_BYTES = 512;

  public static final int MOST_DESCRIBING = 1 << 18;

  /** Each can do what those before it can. */
  public enum Kind {
    PLAIN,
    /** NVIDIA's products of one warp, since Ampere. */
    MMA,
    /** Hopper's products of four warps, which read local memory while the threads go on. */
    WGMMA
  }

  /**
   * Hopper's newer instructions have nothing for doubles, and their fences would only cost time.
   */
  MatrixUnit neededBy(List<Step> steps) {
    boolean gains =
        steps.stream()
            .anyMatch(
                step ->
                    step.kind() == TileStep.Kind.PRODUCT
                        && takes(step.tile())
                        && step.tile().format() != Format.DOUBLE);
    return kind == Kind.WGMMA && !gains ? new MatrixUnit(Kind.MMA, localBytes) : this;
  }

  boolean isPlain() {
    return kind == Kind.PLAIN;
  }

  /** Whether its tensor cores make a product. */
  boolean takes(TileStep product) {
    return !isPlain()
        && product.format() != Format.FLOAT
        && product.format() != Format.INT
        && product.rows() > 1
        && product.columns() > 1;
  }
}
