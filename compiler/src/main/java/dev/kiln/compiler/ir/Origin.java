package dev.kiln.compiler.ir;

import dev.kiln.compiler.diagnostic.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the user wrote an access of memory. All origins are equal, so that two accesses of one
 * element stay the same expression.
 *
 * @param trail its place, and the calls that lead there
 */
public record Origin(List<Position> trail) {
  /** That of an access which the compiler made up. */
  public static final Origin NONE = new Origin(List.of());

  /** The trail from the first place outside Kiln's and the JDK's code, or else the kernel's. */
  public List<Position> inUserCode(Kernel kernel) {
    List<Position> own = trail.stream().dropWhile(Position::isBuiltIn).toList();
    return own.isEmpty() ? List.of(kernel.at()) : own;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Origin;
  }

  @Override
  public int hashCode() {
    return 0;
  }
}
