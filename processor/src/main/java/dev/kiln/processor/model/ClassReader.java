package dev.kiln.processor.model;

import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.processor.aparapi.AparapiClass;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Reads the kernels that a class declares. */
public final class ClassReader {
  private static final String LAUNCHER = "Launcher";

  private final Elements elements;
  private final Types types;
  private final TypeReader typeReader;

  /**
   * What was read.
   *
   * @param kernels empty if the class can have no launcher
   */
  public record Result(Optional<KernelClass> kernels, List<Mistake> mistakes) {}

  public ClassReader(Elements elements, Types types) {
    this.elements = elements;
    this.types = types;
    typeReader = new TypeReader(elements);
  }

  public Result read(TypeElement type, String fingerprint) {
    List<Mistake> mistakes = new ArrayList<>();
    checkMembers(type, mistakes);
    boolean implicit = isInImplicitClass(type);
    boolean reachable = isReachable(type);
    List<KernelMethod> kernels = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
      if (!Annotations.has(method, "Kernel")) {
        continue;
      }
      if (implicit) {
        mistakes.add(
            Mistake.of(
                method,
                Problem.DECLARATION,
                "in a compact source file",
                "Declare a class round the file's methods and fields."));
        continue;
      } else if (!reachable && !AparapiClass.isRun(method)) {
        mistakes.add(
            Mistake.of(
                method,
                Problem.DECLARATION,
                "in a private, local or anonymous class",
                "Move it to a class that its package can see."));
        continue;
      }
      KernelMethod kernel = new MethodReader(method, typeReader, types, mistakes).read();
      String name = kernel.name();
      if (!javax.lang.model.SourceVersion.isName(name)
          || name.contains(".")
          || name.codePoints().anyMatch(Character::isIdentifierIgnorable)) {
        mistakes.add(
            Mistake.of(method, Problem.LAUNCH_NAME, "\"" + name + "\" is not a Java method name"));
      } else if (names.contains(name) || names.contains(name + "Async")) {
        mistakes.add(
            Mistake.of(
                method,
                Problem.LAUNCH_NAME,
                "The launch methods of " + name + " collide with those of an earlier kernel"));
      } else {
        names.addAll(List.of(name, name + "Async"));
        kernels.add(kernel);
      }
    }
    return new Result(
        kernels.isEmpty()
            ? Optional.empty()
            : Optional.of(
                new KernelClass(
                    type,
                    elements.getBinaryName(type).toString(),
                    reachable ? flatName(type) + LAUNCHER : "",
                    fingerprint,
                    List.copyOf(kernels))),
        mistakes);
  }

  /**
   * Whether a method is one of a launcher that has kernels with functions among their arguments.
   */
  public static boolean takesFunctions(ExecutableElement method) {
    TypeElement owner = TypeReader.ownerOf(method);
    return owner.getSimpleName().toString().endsWith(LAUNCHER)
        && ElementFilter.methodsIn(owner.getEnclosedElements()).stream()
            .flatMap(each -> each.getParameters().stream())
            .anyMatch(each -> each.asType().toString().equals("dev.kiln.spi.Launches"));
  }

  /** The kernel of a launch method, unless its signature has an error. */
  public Optional<KernelMethod> launchedBy(ExecutableElement method) {
    String launcher = TypeReader.ownerOf(method).getSimpleName().toString();
    String name = method.getSimpleName().toString();
    return nested(elements.getPackageOf(method), launcher)
        .flatMap(type -> read(type, "").kernels().stream())
        .flatMap(found -> found.kernels().stream())
        .filter(
            kernel ->
                kernel.valid()
                    && (name.equals(kernel.name()) || name.equals(kernel.name() + "Async")))
        .findFirst();
  }

  /** The classes in a package or a class whose launchers have a name. */
  private static Stream<TypeElement> nested(Element around, String launcher) {
    return ElementFilter.typesIn(around.getEnclosedElements()).stream()
        .filter(type -> launcher.startsWith(flatName(type)))
        .flatMap(
            type ->
                launcher.equals(flatName(type) + LAUNCHER)
                    ? Stream.of(type)
                    : nested(type, launcher));
  }

  /** Whether a class declares a kernel of that name. */
  public static boolean hasKernel(TypeElement type, String name) {
    return type.getEnclosedElements().stream()
        .filter(member -> Annotations.has(member, "Kernel"))
        .anyMatch(
            kernel ->
                kernel.getSimpleName().contentEquals(name)
                    || Annotations.text(kernel, "Kernel", "name").equals(Optional.of(name)));
  }

  private void checkMembers(TypeElement type, List<Mistake> mistakes) {
    for (VariableElement field : ElementFilter.fieldsIn(type.getEnclosedElements())) {
      if (Annotations.has(field, "Buffer")
          && !AparapiClass.isBridged(field)
          && !TypeReader.isErroneous(field.asType())
          && (field.getModifiers().contains(Modifier.STATIC)
              || !(typeReader.read(field.asType()).orElse(null) instanceof ArrayType array
                  && array.dimensions() <= 3))) {
        mistakes.add(
            Mistake.of(
                field,
                Problem.MISPLACED,
                "@Buffer",
                "instance fields that hold arrays of primitives, enums or records"));
      }
    }
    for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
      if (Annotations.has(method, "Reduce") && !Annotations.has(method, "Kernel")) {
        mistakes.add(Mistake.of(method, Problem.MISPLACED, "@Reduce", "@Kernel methods"));
      }
    }
  }

  /** No code can name the class of a compact source file, so javac does not find it by name. */
  private boolean isInImplicitClass(TypeElement type) {
    if (type.getEnclosingElement() instanceof TypeElement outer) {
      return isInImplicitClass(outer);
    }
    return type.getNestingKind() == NestingKind.TOP_LEVEL
        && elements.getPackageOf(type).isUnnamed()
        && !type.equals(elements.getTypeElement(type.getQualifiedName()));
  }

  private static boolean isReachable(TypeElement type) {
    return type.getNestingKind() == NestingKind.TOP_LEVEL
        || (type.getNestingKind() == NestingKind.MEMBER
            && !type.getModifiers().contains(Modifier.PRIVATE)
            && type.getEnclosingElement() instanceof TypeElement outer
            && isReachable(outer));
  }

  private static String flatName(TypeElement type) {
    return (type.getEnclosingElement() instanceof TypeElement outer ? flatName(outer) + "_" : "")
        + type.getSimpleName();
  }
}
