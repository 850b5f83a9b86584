package dev.kiln.processor.front;

import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.model.Annotations;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Names javac's methods and fields, and finds overrides. */
public final class Members {
  private final Javac javac;
  private final Elements elements;
  private final Types types;

  /** javac searches every module for a name. */
  private final Map<String, String> topLevels = new HashMap<>();

  public Members(Javac javac) {
    this.javac = javac;
    elements = javac.elements;
    types = javac.types;
  }

  public MethodRef ref(ExecutableElement method) {
    TypeElement owner = TypeReader.ownerOf(method);
    return new MethodRef(
        name(owner),
        method.getSimpleName().toString(),
        Stream.concat(
                Stream.of(owner)
                    .filter(
                        type -> method.getKind() == ElementKind.CONSTRUCTOR && isInnerMember(type))
                    .map(type -> name(outer(type))),
                method.getParameters().stream().map(p -> name(types.erasure(p.asType()))))
            .toList());
  }

  public FieldRef ref(VariableElement field, String via, Type type) {
    String buffer =
        Annotations.has(field, "Buffer")
            ? Annotations.text(field, "Buffer", "value").orElse("COPIED")
            : AparapiClass.isSubclass(TypeReader.ownerOf(field)) ? "COPIED" : null;
    return new FieldRef(
        name(TypeReader.ownerOf(field)),
        via,
        field.getSimpleName().toString(),
        type,
        field.getModifiers().contains(Modifier.FINAL),
        AparapiClass.buffer(field, TypeReader.ownerOf(field)).orElse(buffer));
  }

  /** The field in which a local class keeps a variable, named as javac names it. */
  FieldRef captured(TypeElement owner, VariableElement variable, Type type) {
    String buffer = AparapiClass.buffer(variable, owner).orElse("COPIED");
    return new FieldRef(
        name(owner), name(owner), "val$" + variable.getSimpleName(), type, true, buffer);
  }

  /** The method that a lambda of an interface implements. */
  ExecutableElement functionOf(TypeElement type) {
    List<ExecutableElement> ofObject =
        ElementFilter.methodsIn(elements.getTypeElement("java.lang.Object").getEnclosedElements());
    return ElementFilter.methodsIn(elements.getAllMembers(type)).stream()
        .filter(m -> m.getModifiers().contains(Modifier.ABSTRACT))
        .filter(m -> ofObject.stream().noneMatch(o -> elements.overrides(m, o, type)))
        .findFirst()
        .orElseThrow();
  }

  /** Whether its constructors take the outer instance first. */
  static boolean isInnerMember(TypeElement type) {
    return type.getNestingKind() == NestingKind.MEMBER && hasOuter(type);
  }

  /** Whether its objects belong to one of the class round it. */
  static boolean hasOuter(TypeElement type) {
    return type.getNestingKind().isNested()
        && type.getKind() == ElementKind.CLASS
        && !type.getModifiers().contains(Modifier.STATIC)
        && (type.getNestingKind() == NestingKind.MEMBER
            || !java.util.Objects.requireNonNull(type.getEnclosingElement())
                .getModifiers()
                .contains(Modifier.STATIC));
  }

  /** The class round a class or a variable. */
  static TypeElement outer(Element type) {
    Element around = type.getEnclosingElement();
    while (!(around instanceof TypeElement)) {
      around = java.util.Objects.requireNonNull(around).getEnclosingElement();
    }
    return (TypeElement) around;
  }

  /** The field for the outer instance, named as javac names it. */
  FieldRef outerField(TypeElement type) {
    int depth = 0;
    for (TypeElement around = outer(type); hasOuter(around); around = outer(around)) {
      depth++;
    }
    return new FieldRef(
        name(type), name(type), "this$" + depth, new ClassType(name(outer(type))), true, null);
  }

  /** The method that a virtual call runs on an instance of exactly that class. */
  public MethodRef dispatch(TypeElement receiver, MethodRef called) {
    return virtualMethods(receiver)
        .filter(
            method ->
                method.getSimpleName().contentEquals(called.name()) && ref(method).equals(called))
        .findFirst()
        .map(method -> ref(dispatch(receiver, method)))
        .orElse(called);
  }

  /** The JVM lets a method override past a class of another package, which does not inherit. */
  private boolean overridesInPackage(ExecutableElement method, ExecutableElement other) {
    TypeElement owner = TypeReader.ownerOf(other);
    return elements.getPackageOf(method).equals(elements.getPackageOf(other))
        && ref(method).parameters().equals(ref(other).parameters())
        && Stream.iterate(
                TypeReader.ownerOf(method).getSuperclass(),
                DeclaredType.class::isInstance,
                type -> ((TypeElement) ((DeclaredType) type).asElement()).getSuperclass())
            .anyMatch(type -> ((DeclaredType) type).asElement().equals(owner));
  }

  ExecutableElement dispatch(TypeElement receiver, ExecutableElement called) {
    List<ExecutableElement> named =
        virtualMethods(receiver)
            .filter(method -> method.getSimpleName().equals(called.getSimpleName()))
            .toList();
    ExecutableElement best = called;
    for (int pass = 0; pass < named.size(); pass++) {
      for (ExecutableElement method : named) {
        best =
            elements.overrides(method, best, receiver) || overridesInPackage(method, best)
                ? method
                : best;
      }
    }
    return best;
  }

  /** Those of a class and of all its supertypes, its own first. */
  Stream<ExecutableElement> virtualMethods(TypeElement type) {
    return hierarchy(type)
        .distinct()
        .flatMap(each -> ElementFilter.methodsIn(each.getEnclosedElements()).stream())
        .filter(
            method ->
                !method.getModifiers().contains(Modifier.STATIC)
                    && !method.getModifiers().contains(Modifier.PRIVATE));
  }

  Stream<TypeElement> hierarchy(TypeElement type) {
    return Stream.concat(
        Stream.of(type),
        types.directSupertypes(type.asType()).stream()
            .flatMap(parent -> hierarchy((TypeElement) types.asElement(parent))));
  }

  public String name(TypeElement type) {
    return elements.getBinaryName(type).toString();
  }

  String name(TypeMirror type) {
    if (type instanceof javax.lang.model.type.ArrayType array) {
      return name(array.getComponentType()) + "[]";
    }
    return types.asElement(type) instanceof TypeElement declared
        ? name(declared)
        : type.getKind().name().toLowerCase(Locale.ROOT);
  }

  /** By binary names. A top-level class may have a dollar sign in its own. */
  public String topLevel(String type) {
    return topLevels.computeIfAbsent(type, this::findTopLevel);
  }

  private String findTopLevel(String type) {
    for (int end = type.indexOf('$', 1); end > 0; end = type.indexOf('$', end + 1)) {
      if (javac.hasClass(type.substring(0, end))) {
        return type.substring(0, end);
      }
    }
    return type;
  }

  static TypeElement topLevel(TypeElement type) {
    TypeElement top = type;
    for (Element around = type; around != null; around = around.getEnclosingElement()) {
      top = around instanceof TypeElement outer ? outer : top;
    }
    return top;
  }
}
