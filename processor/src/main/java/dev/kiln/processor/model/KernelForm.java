package dev.kiln.processor.model;

import dev.kiln.processor.aparapi.AparapiClass;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a method runs as a kernel. The components are those of {@link KernelMethod}.
 *
 * @param bridged null unless it is the {@code run()} of an Aparapi class
 */
public record KernelForm(
    String name,
    boolean isStatic,
    @Nullable List<AparapiClass.Field> bridged,
    List<Place> parameters,
    List<Integer> group,
    int subgroup,
    boolean fast,
    List<String> sources,
    @Nullable Reduction reduction) {

  /** What a parameter is to the kernel, and the lengths of fixed local memory. */
  public record Place(int position, Parameter.Role role, List<Integer> shape) {}

  /** One that takes any groups. */
  public static KernelForm plain(
      String name, List<Place> parameters, @Nullable Reduction reduction) {
    return new KernelForm(name, true, null, parameters, List.of(), 1, false, List.of(), reduction);
  }

  /** That of a method which calls this kernel's. */
  public KernelForm with(String otherName, List<Place> otherParameters) {
    return new KernelForm(
        otherName, true, null, otherParameters, group, subgroup, fast, sources, reduction);
  }

  public boolean isAparapi() {
    return bridged != null;
  }

  public List<Place> arguments() {
    return parameters.stream().filter(p -> p.role().isArgument()).toList();
  }

  public int indexes() {
    return (int) parameters.stream().filter(p -> p.role() == Parameter.Role.INDEX).count();
  }

  public boolean grouped() {
    return parameters.stream().anyMatch(p -> p.role() == Parameter.Role.WORK_ITEM);
  }
}
