package dev.kiln.processor;

import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.opencl.SourceFile;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.plan.Planner;
import dev.kiln.processor.check.CheckFile;
import dev.kiln.processor.description.DescriptionWriter;
import dev.kiln.processor.description.Twin;
import dev.kiln.processor.jvm.SplitClass;
import dev.kiln.processor.model.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns the lowered kernels of a class into its resources. It touches nothing of javac's, so it can
 * run on any thread.
 */
final class Backend {
  private Backend() {}

  /** The plans of a class's kernels, and its resources by path. */
  record Output(List<Plan> plans, Map<String, byte[]> resources) {}

  /** Says which kernel the compiler failed on. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int kernel;

    Failure(int kernel, Throwable cause) {
      super(cause);
      this.kernel = kernel;
    }
  }

  static Output run(String owner, String fingerprint, List<Kernel> kernels, List<Twin> twins) {
    String stem = Resources.stem(owner);
    Map<String, byte[]> resources = new LinkedHashMap<>();
    var source = new SourceFile(owner);
    var checked = new CheckFile();
    List<Plan> plans = new ArrayList<>();
    List<List<String>> splits = new ArrayList<>();
    for (int i = 0; i < kernels.size(); i++) {
      try {
        Plan plan = Planner.plan(kernels.get(i));
        plans.add(plan);
        checked.add(kernels.get(i));
        plan.variants().forEach(variant -> source.entry(plan, variant.entry()));
        splits.add(SplitClass.write(plan.kernel(), stem + "." + i + ".jvm", resources::put));
      } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
        throw new Failure(i, e);
      }
    }
    for (Twin twin : twins) {
      try {
        if (twin.lowered()) {
          checked.add(twin.java());
        } else {
          checked.addUnseen(twin.java());
        }
        splits.add(
            twin.opaque()
                ? List.of("unsplit", "its Java twin is not in the kernel language, or reads fields")
                : SplitClass.write(
                    twin.java(), stem + "." + splits.size() + ".jvm", resources::put));
      } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
        throw new Failure(splits.size(), e);
      }
    }
    String description = DescriptionWriter.write(owner, fingerprint, plans, twins, splits, source);
    resources.put(stem + ".kiln", description.getBytes(StandardCharsets.US_ASCII));
    resources.put(stem + ".check", checked.text(description).getBytes(StandardCharsets.US_ASCII));
    resources.put(stem + ".cl", source.text().getBytes(StandardCharsets.US_ASCII));
    return new Output(plans, resources);
  }
}
