package dev.kiln.processor;

import dev.kiln.processor.diagnostic.Finding;
import dev.kiln.processor.front.Members;
import dev.kiln.processor.ir.Kernel;
import dev.kiln.processor.lower.Linker;
import dev.kiln.processor.lower.Program;
import dev.kiln.processor.model.KernelClass;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.sync.Uniformity;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Unit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;

/** Links, lowers and checks the kernels of one class. */
final class ClassCompiler implements Program {
  private final KernelClass kernels;
  private final String unit;
  private final Members members;
  private final Units units;
  private final Reporter reporter;

  ClassCompiler(KernelClass kernels, String unit, Members members, Units units, Reporter reporter) {
    this.kernels = kernels;
    this.unit = unit;
    this.members = members;
    this.units = units;
    this.reporter = reporter;
  }

  /**
   * Reports the errors of all kernels, or hands them to the back end.
   *
   * @throws NotYet if they call a class that javac has still to analyse
   */
  void compile(Background background) {
    var linker = new Linker(this, unit);
    List<Kernel> lowered = new ArrayList<>();
    for (KernelMethod kernel : kernels.kernels()) {
      if (kernel.valid()) {
        reporter.guard(kernel.method(), () -> check(linker.lower(kernel)).ifPresent(lowered::add));
      }
    }
    if (lowered.size() == kernels.kernels().size()) {
      background.start(kernels, lowered);
    }
  }

  private Optional<Kernel> check(Linker.Result lowered) {
    List<Finding> findings =
        Stream.concat(lowered.findings().stream(), Uniformity.check(lowered.body()).stream())
            .toList();
    findings.forEach(reporter::report);
    return lowered.kernel().filter(unused -> findings.isEmpty());
  }

  @Override
  public Unit unit(String name) throws IOException {
    return units.find(name);
  }

  @Override
  public MethodRef dispatch(MethodRef called) {
    return members.dispatch(kernels.type(), called);
  }

  @Override
  public MethodRef ref(ExecutableElement method) {
    return members.ref(method);
  }
}
