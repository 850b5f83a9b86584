package dev.kiln.compiler.ir;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.EnumType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A lowered kernel. Its body is that of one work-item.
 *
 * @param indexes how many dimensions it has indexes for
 * @param grouped whether it can see its group
 * @param routines the code of the built-ins that a device must not compute in its own way
 * @param subgroup the width of its subgroups
 * @param uses the hash of each other top-level class whose code it holds
 */
public record Kernel(
    String name,
    Position at,
    int indexes,
    boolean grouped,
    List<Integer> group,
    int subgroup,
    boolean fast,
    List<Input> inputs,
    List<Site> sites,
    List<Stmt> body,
    @Nullable Reducer reducer,
    Map<Builtin, Helper> routines,
    Links links,
    Map<String, String> uses,
    List<EnumType> enums) {

  public Kernel withGroup(List<Integer> other) {
    return new Kernel(
        name, at, indexes, grouped, other, subgroup, fast, inputs, sites, body, reducer, routines,
        links, uses, enums);
  }

  public Kernel with(List<Stmt> newBody) {
    return new Kernel(
        name, at, indexes, grouped, group, subgroup, fast, inputs, sites, newBody, reducer,
        routines, links, uses, enums);
  }

  /**
   * Whether a memory holds a one-dimensional array of the host's, which has a start in its buffer.
   */
  public boolean isFlatBuffer(Memory memory) {
    return memory.isBuffer() && ((ArrayType) inputs.get(memory.input()).type()).dimensions() == 1;
  }

  /** Whether a memory holds a field of each of the host's numbered objects. */
  public boolean isColumn(Memory memory) {
    return memory.isBuffer() && memory.input() >= 0 && inputs.get(memory.input()).isColumn();
  }
}
