package dev.kiln.processor.model;

import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.processor.aparapi.AparapiClass;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
      } else if (!reachable) {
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
                    flatName(type) + "Launcher",
                    fingerprint,
                    List.copyOf(kernels))),
        mistakes);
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
