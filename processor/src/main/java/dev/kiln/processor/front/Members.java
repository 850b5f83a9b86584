package dev.kiln.processor.front;

import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.MethodRef;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Names javac's methods and fields, and finds overrides. */
public final class Members {
  private final Elements elements;
  private final Types types;

  public Members(Javac javac) {
    elements = javac.elements;
    types = javac.types;
  }

  public MethodRef ref(ExecutableElement method) {
    TypeElement owner = TypeReader.ownerOf(method);
    return new MethodRef(
        name(topLevel(owner)),
        name(owner),
        method.getSimpleName().toString(),
        method.getParameters().stream().map(p -> name(types.erasure(p.asType()))).toList());
  }

  /** The method that a virtual call runs on an instance of exactly that class. */
  public MethodRef dispatch(TypeElement receiver, MethodRef called) {
    List<ExecutableElement> named =
        hierarchy(receiver)
            .distinct()
            .flatMap(type -> ElementFilter.methodsIn(type.getEnclosedElements()).stream())
            .filter(method -> method.getSimpleName().contentEquals(called.name()))
            .toList();
    ExecutableElement best =
        named.stream().filter(method -> ref(method).equals(called)).findFirst().orElse(null);
    if (best == null) {
      return called;
    }
    for (int pass = 0; pass < named.size(); pass++) {
      for (ExecutableElement method : named) {
        best = elements.overrides(method, best, receiver) ? method : best;
      }
    }
    return ref(best);
  }

  private Stream<TypeElement> hierarchy(TypeElement type) {
    return Stream.concat(
        Stream.of(type),
        types.directSupertypes(type.asType()).stream()
            .flatMap(parent -> hierarchy((TypeElement) types.asElement(parent))));
  }

  public String name(TypeElement type) {
    return elements.getBinaryName(type).toString();
  }

  private String name(TypeMirror type) {
    if (type instanceof javax.lang.model.type.ArrayType array) {
      return name(array.getComponentType()) + "[]";
    }
    return types.asElement(type) instanceof TypeElement declared
        ? name(declared)
        : type.getKind().name().toLowerCase(Locale.ROOT);
  }

  static TypeElement topLevel(TypeElement type) {
    TypeElement top = type;
    for (Element around = type; around != null; around = around.getEnclosingElement()) {
      top = around instanceof TypeElement outer ? outer : top;
    }
    return top;
  }
}
