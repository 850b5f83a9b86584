package dev.kiln.runtime.description;

import dev.kiln.Sampler;
import java.util.ArrayList;
import java.util.List;

/** Describes a kernel that was built at run time, and so has no stored description. */
public final class BuiltSpec {
  private BuiltSpec() {}

  /** Each input is one parameter. The group is the one that the kernel requires, or empty. */
  public static KernelSpec of(String name, List<Input> inputs, List<Integer> group) {
    var kernel = new KernelReader(name, List.of(), file -> "");
    kernel.statement("rank", new Words("1 3"));
    if (!group.isEmpty()) {
      kernel.statement("group", words(group));
    }
    List<String> arguments = new ArrayList<>();
    for (Input input : inputs) {
      String kind =
          input.use() == Input.Use.LOCAL
              ? "local"
              : !input.use().isArray()
                  ? (input.type().equals(Sampler.class.getName()) ? "sampler" : "value")
                  : input.type().endsWith("[]") ? "buffer" : "image";
      arguments.add(kind + ":" + arguments.size());
      kernel.add(input);
    }
    kernel.statement("variant", new Words("handwritten " + name));
    kernel.statement("source", new Words("%"));
    if (!arguments.isEmpty()) {
      kernel.statement("args", words(arguments));
    }
    return kernel.finish();
  }

  private static Words words(List<?> items) {
    return new Words(String.join(" ", items.stream().map(String::valueOf).toList()));
  }
}
