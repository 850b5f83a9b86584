package dev.kiln.processor;

import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.front.Javac;
import dev.kiln.processor.front.Members;
import dev.kiln.processor.front.UnitTranslator;
import dev.kiln.processor.handwritten.HandWritten;
import dev.kiln.processor.handwritten.SignatureCheck;
import dev.kiln.processor.handwritten.SourceFinder;
import dev.kiln.processor.handwritten.Unfit;
import dev.kiln.processor.jvm.ClassFiles;
import dev.kiln.processor.lower.CallableCode;
import dev.kiln.processor.model.ClassReader;
import dev.kiln.processor.model.KernelClass;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.model.Resources;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.site.Sites;
import dev.kiln.processor.tree.Unit;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;

/**
 * Follows javac from class to class. Errors are reported while a class that they concern is still
 * unwritten: after an error at the very end, Maven would find nothing to compile and succeed.
 */
final class Compilation implements Javac.Listener {
  private final ProcessingEnvironment environment;
  private final Javac javac;
  private final Units units;
  private final ClassFiles classFiles;
  private final Reporter reporter;
  private final Background background;
  private final SourceFinder finder;
  private final Set<String> expected = new HashSet<>();

  /** Any that is left at the end shows that javac has stopped for an error of its own. */
  private final Set<String> ungenerated = new HashSet<>();

  /** The compilations of kernel classes, by the class that each waits for. */
  private final Map<String, List<Runnable>> waiting = new LinkedHashMap<>();

  /** The top-level classes whose kernels have had to wait, and so were written unchecked. */
  private final Set<String> late = new HashSet<>();

  Compilation(ProcessingEnvironment environment, Javac javac) {
    this.environment = environment;
    this.javac = javac;
    classFiles = new ClassFiles(environment);
    units = new Units(environment, javac, classFiles);
    reporter = new Reporter(environment, javac);
    background = new Background(units, reporter);
    finder = new SourceFinder(environment.getFiler());
  }

  /** Notes top-level classes that javac will analyse. */
  void expect(Set<TypeElement> classes) {
    for (TypeElement type : classes) {
      expected.add(type.getQualifiedName().toString());
      ungenerated.add(environment.getElementUtils().getBinaryName(type).toString());
    }
  }

  @Override
  public void analysed(TypeElement top) {
    String name = top.getQualifiedName().toString();
    if (units.isAnalysed(name)) {
      return;
    }
    List<Runnable> ready =
        new ArrayList<>(Objects.requireNonNullElse(waiting.remove(name), List.of()));
    List<TypeElement> classes = UnitTranslator.kilnClasses(javac, top);
    units.add(Unit.empty(name));
    units.initialisers.note(top);
    if (!classes.isEmpty()) {
      units.initialisers.noteWhole(top);
      reporter.guard(top, () -> ready.addAll(translate(top, classes)));
    } else if (classFiles.areInMemory() || (!ready.isEmpty() && !classFiles.areOnDisk())) {
      reporter.guard(
          top,
          () ->
              units.translated(
                  new UnitTranslator(javac).translate(top).unit(), javac.fingerprint(top)));
    }
    expected.remove(name);
    run(ready);
    if (!waiting.isEmpty() && !classes.isEmpty()) {
      late.add(name);
    }
  }

  private void run(List<Runnable> ready) {
    for (Runnable compiler : ready) {
      try {
        compiler.run();
      } catch (CallableCode.NotYet later) {
        waiting
            .computeIfAbsent(String.valueOf(later.getMessage()), unused -> new ArrayList<>())
            .add(compiler);
      }
    }
    background.collect(expected.isEmpty());
  }

  private List<Runnable> translate(TypeElement top, List<TypeElement> classes) throws IOException {
    var translator = new UnitTranslator(javac);
    UnitTranslator.Result result = translator.translate(top);
    units.add(result.unit());
    result.findings().forEach(reporter::report);
    if (!result.unit().stored().isEmpty()) {
      units.write(Resources.stem(result.unit().name()) + ".ir", result.unit().write());
    }
    List<Runnable> compilers = new ArrayList<>();
    String fingerprint = javac.fingerprint(top);
    units.translated(result.unit(), fingerprint);
    classFiles.expect(result.unit().name(), fingerprint, result.unit().hash(), classes);
    for (TypeElement type : classes) {
      ClassReader.Result read =
          new ClassReader(environment.getElementUtils(), environment.getTypeUtils())
              .read(type, fingerprint);
      read.mistakes().forEach(reporter::report);
      Sites sites = result.sites().getOrDefault(type, Sites.NONE);
      if (read.kernels().isPresent() || !sites.kernels().isEmpty()) {
        String name = new Members(javac).name(type);
        KernelClass kernels =
            read.kernels().orElse(new KernelClass(type, name, "", fingerprint, List.of()));
        List<AparapiClass.Field> bridged = translator.bridged(type);
        classFiles.expect(kernels, sites.anchors(), bridged);
        var compiler =
            new ClassCompiler(
                kernels,
                sites.kernels(),
                bridged,
                handWritten(kernels),
                result.unit().name(),
                new Members(javac),
                units,
                reporter);
        compilers.add(() -> compiler.compile(background));
      }
    }
    if (result.unit().name().equals(StoredRoutines.ANCHOR)) {
      compilers.add(
          () -> reporter.guard(top, new StoredRoutines(units, new Members(javac))::write));
    }
    return compilers;
  }

  /** Checks the hand-written kernels of a class, and gives those that fit. */
  private Map<String, HandWritten> handWritten(KernelClass kernels) {
    Map<String, HandWritten> found = new LinkedHashMap<>();
    var elements = environment.getElementUtils();
    String packageName = elements.getPackageOf(kernels.type()).getQualifiedName().toString();
    for (KernelMethod kernel : kernels.kernels()) {
      if (kernel.valid() && !kernel.sources().isEmpty()) {
        reporter.guard(
            kernel.method(),
            () -> {
              try {
                found.put(
                    kernel.name(),
                    SignatureCheck.run(
                        kernel,
                        new TypeReader(elements),
                        finder,
                        packageName,
                        javac.sourceOf(kernels.type())));
              } catch (Unfit e) {
                reporter.report(e.at(kernel.method()));
              }
            });
      }
    }
    return found;
  }

  @Override
  public void generating() {
    reporter.javacHasNoErrors();
  }

  @Override
  public void generated(String name) {
    ungenerated.remove(name);
    if (reporter.hasErrors()) {
      return; // javac still says so of classes that it has left unwritten.
    }
    try { // IntelliJ IDEA holds classes in memory until its build ends.
      if (!classFiles.amend(name)) {
        units.write(Resources.stem(name) + ".unstamped", new byte[0]);
        for (String links : classFiles.unlinked(name).stream().toList()) {
          units.write(Resources.stem(name) + ".sites", links.getBytes(StandardCharsets.UTF_8));
        }
      }
    } catch (ClassFiles.Unlinkable e) {
      reporter.report(e.finding);
    } catch (IOException | RuntimeException e) {
      background.collect(true); // A resource that fails for the same reason has a line to show.
      if (!reporter.hasErrors()) {
        error("Kiln cannot write the class " + name + ": " + e);
      }
    }
    List<Runnable> ready = waiting.remove(name);
    if (ready != null) {
      run(ready);
    }
  }

  private void error(String detail) {
    environment
        .getMessager()
        .printMessage(Diagnostic.Kind.ERROR, Problem.ENVIRONMENT.message(List.of(detail)));
  }

  @Override
  public void finished() {
    background.collect(true);
    if (reporter.hasErrors() || !waiting.isEmpty()) {
      late.forEach(this::unwrite);
    }
    if (!reporter.hasErrors() && ungenerated.isEmpty()) {
      waiting.forEach(
          (name, compilers) ->
              error(
                  "Kernels call "
                      + name
                      + ", which javac did not compile. Compile it with them, or before them"));
    }
  }

  private void unwrite(String name) {
    try {
      classFiles.delete(name);
    } catch (IOException e) {
      error("Kiln cannot delete the class " + name + ", whose kernels are not compiled: " + e);
    }
  }
}
