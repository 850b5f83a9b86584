package dev.kiln.processor.model;

import dev.kiln.processor.aparapi.AparapiClass;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * A method marked {@code @Kernel}.
 *
 * @param name the name of its launch methods, unique in its class
 * @param group the group size that it requires; empty if any will do
 * @param subgroup the width of its subgroups; 1 if any group size will do
 * @param sources the files of its hand-written OpenCL C; empty if Kiln compiles it
 * @param takesFunctions whether a launch may give it a lambda
 * @param valid false if its signature has an error. The launcher then declares its methods with
 *     bodies that throw, so that callers add no errors of their own to the report.
 */
public record KernelMethod(
    ExecutableElement method,
    String name,
    List<Parameter> parameters,
    List<Integer> group,
    int subgroup,
    boolean fast,
    List<String> sources,
    @Nullable Reduction reduction,
    boolean takesFunctions,
    boolean valid) {

  public boolean isStatic() {
    return method.getModifiers().contains(Modifier.STATIC);
  }

  /** Whether it is the {@code run()} of an Aparapi class. */
  public boolean isAparapi() {
    return AparapiClass.isRun(method);
  }

  /** The number of {@code @Index} parameters. */
  public int indexes() {
    return (int) parameters.stream().filter(p -> p.role() == Parameter.Role.INDEX).count();
  }

  /** Whether it takes a {@code WorkItem}, and so can see its group. */
  public boolean grouped() {
    return parameters.stream().anyMatch(p -> p.role() == Parameter.Role.WORK_ITEM);
  }

  /** The parameters that its launch methods take after the range. */
  public List<Parameter> arguments() {
    return parameters.stream().filter(p -> p.role().isArgument()).toList();
  }

  /** The fields are the bridged ones of its class, which count if it is an Aparapi class's. */
  public KernelForm form(List<AparapiClass.Field> fields) {
    List<KernelForm.Place> places = new ArrayList<>();
    parameters.forEach(p -> places.add(new KernelForm.Place(places.size(), p.role(), p.shape())));
    return new KernelForm(
        name,
        isStatic(),
        isAparapi() ? fields : null,
        places,
        group,
        subgroup,
        fast,
        sources,
        reduction);
  }
}
