package dev.kiln.processor;

import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.description.Description;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Verifier;
import dev.kiln.compiler.opencl.SourceFile;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.plan.Planner;
import dev.kiln.processor.handwritten.Twin;
import dev.kiln.processor.jvm.NamesClass;
import dev.kiln.processor.jvm.SplitClass;
import dev.kiln.processor.model.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Turns the lowered kernels of a class into its resources. It touches nothing of javac's, so it can
 * run on any thread.
 */
final class ResourceWriter {
  private ResourceWriter() {}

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
    List<Plan> plans = new ArrayList<>();
    List<KernelSpec> specs = new ArrayList<>();
    for (int i = 0; i < kernels.size(); i++) {
      try {
        Verifier.after("lowering", kernels.get(i).body());
        Plan plan = Planner.plan(kernels.get(i));
        plans.add(plan);
        specs.add(
            KernelSpec.of(
                plan,
                source,
                SplitClass.write(plan.kernel(), stem + "." + i + ".jvm", resources::put)));
      } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
        throw new Failure(i, e);
      }
    }
    for (Twin twin : twins) {
      try {
        specs.add(
            twin.spec(
                twin.opaque()
                    ? KernelSpec.Split.none(
                        "its Java twin is not in the kernel language, or reads fields")
                    : SplitClass.write(
                        twin.java(), stem + "." + specs.size() + ".jvm", resources::put)));
      } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
        throw new Failure(specs.size(), e);
      }
    }
    List<Kernel> lowered = Stream.concat(kernels.stream(), twins.stream().map(Twin::java)).toList();
    var names = new NamesClass(owner);
    resources.put(
        stem + ".kiln",
        Codec.write(
            Description.of(owner, fingerprint, source.text(), lowered, specs), names::notice));
    names.write(resources::put);
    resources.put(stem + ".cl", source.text().getBytes(StandardCharsets.US_ASCII));
    return new Output(plans, resources);
  }
}
