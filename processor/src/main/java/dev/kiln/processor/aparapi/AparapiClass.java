package dev.kiln.processor.aparapi;

import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;

/** What the declarations of a subclass of Aparapi's {@code Kernel} say. */
public final class AparapiClass {
  /** The class that they extend. */
  static final String KERNEL = "com.aparapi.Kernel";

  /** The kind of buffer of a field that only {@code run()} can use. */
  public static final String BRIDGED = "APARAPI";

  private static final String ATOMIC = "java.util.concurrent.atomic.AtomicInteger";
  private static final String PRIVATE_SUFFIX = "_$private$";

  /** Where the elements of a bridged field live. */
  public enum Space {
    GLOBAL,
    LOCAL,
    PRIVATE
  }

  /**
   * An array field that does not reach the device as it is.
   *
   * @param owner the binary name of its class
   * @param depth how many superclasses above the kernel's class it is declared
   * @param atomic whether it holds {@code AtomicInteger}s, which on a device are ints
   * @param length that of a private array
   */
  public record Field(
      String owner,
      String name,
      int depth,
      Space space,
      Primitive type,
      int rank,
      boolean atomic,
      int length) {
    /** As the bridge reads it. */
    public String text() {
      return space.name().toLowerCase(Locale.ROOT) + " " + depth + " " + name + " " + length;
    }
  }

  private AparapiClass() {}

  /** Whether a method is the {@code run()} of a subclass. */
  public static boolean isRun(ExecutableElement method) {
    return method.getSimpleName().contentEquals("run")
        && method.getParameters().isEmpty()
        && isSubclass(ownerOf(method));
  }

  /** Whether Aparapi leaves a call of the method out of its OpenCL. */
  public static boolean isHostOnly(ExecutableElement method) {
    return method.getReturnType().getKind() == TypeKind.VOID && find(method, "NoCL").isPresent();
  }

  /**
   * {@code AtomicInteger}, which stands for an array of one int, if a source file has a subclass.
   */
  public static Optional<TypeElement> atomicType(List<TypeElement> classes, Elements elements) {
    return classes.stream()
        .filter(AparapiClass::isSubclass)
        .findAny()
        .map(unused -> elements.getTypeElement(ATOMIC));
  }

  /** The kind of buffer that Aparapi's annotations, suffixes and types make of a field, if any. */
  public static Optional<String> buffer(VariableElement field, TypeElement owner) {
    if (isAtomic(field.asType())) {
      return Optional.of(BRIDGED);
    } else if (field.asType().getKind() != TypeKind.ARRAY || !isSubclass(owner)) {
      return Optional.empty();
    } else if (space(field) != Space.GLOBAL) {
      return Optional.of(BRIDGED);
    }
    return Optional.of("CONSTANT")
        .filter(unused -> !isStatic(field) && isMarked(field, "Constant", "_$constant$"));
  }

  /** Whether a field is one of {@link #fields}. */
  public static boolean isBridged(VariableElement field) {
    return isSubclass(ownerOf(field)) && read(field, "", 0).isPresent();
  }

  /**
   * The well-formed bridged fields of a class and its superclasses.
   *
   * @param captured gives the variables that a local class keeps in fields
   */
  public static List<Field> fields(
      TypeElement type,
      Function<TypeElement, String> names,
      Function<TypeElement, List<VariableElement>> captured) {
    List<Field> fields = new ArrayList<>();
    List<TypeElement> classes = belowKernel(type);
    for (int depth = 0; depth < classes.size(); depth++) {
      TypeElement owner = classes.get(depth);
      var all = new ArrayList<>(ElementFilter.fieldsIn(owner.getEnclosedElements()));
      all.addAll(captured.apply(owner));
      for (VariableElement field : all) {
        read(field, names.apply(owner), depth).ifPresent(fields::add);
      }
    }
    return fields;
  }

  private static Optional<Field> read(VariableElement field, String owner, int depth) {
    TypeMirror leaf = field.asType();
    int rank = 0;
    for (; leaf instanceof javax.lang.model.type.ArrayType array; rank++) {
      leaf = array.getComponentType();
    }
    String name = (field.getKind().isField() ? "" : "val$") + field.getSimpleName();
    Space space = space(field);
    int length = privateLength(field).orElse(0);
    if (isStatic(field) || rank == 0) {
      return Optional.empty();
    } else if (rank == 1 && isAtomic(leaf) && space != Space.PRIVATE) {
      return Optional.of(new Field(owner, name, depth, space, Primitive.INT, 1, true, 0));
    }
    return leaf.getKind().isPrimitive()
            && (space == Space.LOCAL ? rank <= 3 : rank == 1 && length > 0)
        ? Optional.of(
            new Field(
                owner,
                name,
                depth,
                space,
                Primitive.valueOf(leaf.getKind().name()),
                rank,
                false,
                length))
        : Optional.empty();
  }

  private static Space space(VariableElement field) {
    if (privateLength(field).isPresent()) {
      return Space.PRIVATE;
    }
    return isMarked(field, "Local", "_$local$") ? Space.LOCAL : Space.GLOBAL;
  }

  /** Zero if the field is private but its length cannot be read. */
  private static Optional<Integer> privateLength(VariableElement field) {
    String name = field.getSimpleName().toString();
    return find(field, "PrivateMemorySpace")
        .flatMap(annotation -> annotation.getElementValues().values().stream().findFirst())
        .map(value -> String.valueOf(value.getValue()))
        .or(
            () ->
                Optional.of(name.substring(name.lastIndexOf('$') + 1))
                    .filter(unused -> name.contains(PRIVATE_SUFFIX)))
        .map(text -> text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0);
  }

  public static boolean isSubclass(TypeElement type) {
    return !belowKernel(type).isEmpty();
  }

  /** A class and its superclasses below Aparapi's; empty if that is not among them. */
  private static List<TypeElement> belowKernel(TypeElement type) {
    List<TypeElement> classes = new ArrayList<>();
    TypeElement next = type;
    while (!next.getQualifiedName().contentEquals(KERNEL)) {
      if (classes.contains(next) || !(next.getSuperclass() instanceof DeclaredType parent)) {
        return List.of();
      }
      classes.add(next);
      next = (TypeElement) parent.asElement();
    }
    return classes;
  }

  /** Whether a type is {@code AtomicInteger}, or an array of them. */
  public static boolean isAtomic(TypeMirror type) {
    return type instanceof javax.lang.model.type.ArrayType array
        ? isAtomic(array.getComponentType())
        : isNamed(type, ATOMIC);
  }

  private static TypeElement ownerOf(Element member) {
    return (TypeElement) Objects.requireNonNull(member.getEnclosingElement());
  }

  private static boolean isStatic(VariableElement field) {
    return field.getModifiers().contains(Modifier.STATIC);
  }

  private static boolean isMarked(VariableElement field, String annotation, String suffix) {
    return find(field, annotation).isPresent() || field.getSimpleName().toString().endsWith(suffix);
  }

  private static Optional<? extends AnnotationMirror> find(Element element, String annotation) {
    // Aparapi cannot see the annotations of a captured variable.
    return element.getAnnotationMirrors().stream()
        .filter(unused -> element.getKind() != ElementKind.LOCAL_VARIABLE)
        .filter(mirror -> isNamed(mirror.getAnnotationType(), KERNEL + "." + annotation))
        .findFirst();
  }

  private static boolean isNamed(TypeMirror type, String name) {
    return type instanceof DeclaredType declared
        && ((TypeElement) declared.asElement()).getQualifiedName().contentEquals(name);
  }
}
