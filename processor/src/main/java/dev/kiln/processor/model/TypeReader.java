package dev.kiln.processor.model;

import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;

/** Turns javac's types into those of device code. */
public final class TypeReader {

  private final Elements elements;
  private final Map<TypeElement, Optional<Type>> known = new HashMap<>();

  public TypeReader(Elements elements) {
    this.elements = elements;
  }

  /** Empty if a device has no such type. */
  public Optional<Type> read(TypeMirror mirror) {
    if (mirror.getKind().isPrimitive()) {
      return Optional.of(Primitive.valueOf(mirror.getKind().name()));
    }
    return switch (mirror.getKind()) {
      case VOID -> Optional.of(Marker.VOID);
      case ARRAY ->
          read(((javax.lang.model.type.ArrayType) mirror).getComponentType())
              .filter(element -> !(element instanceof Marker))
              .map(ArrayType::new);
      case DECLARED -> read((TypeElement) ((DeclaredType) mirror).asElement());

      default -> Optional.empty();
    };
  }

  public Optional<Type> read(TypeElement type) {
    Optional<Type> result = known.get(type);
    if (result == null) {
      // A record that holds itself finds this entry, and so has no device type.
      known.put(type, Optional.empty());
      result = declared(type);
      known.put(type, result);
    }
    return result;
  }

  /** Any type, once it is erased. */
  public Type any(TypeMirror erased) {
    if (erased instanceof javax.lang.model.type.ArrayType array) {
      Type element = any(array.getComponentType());
      return new ArrayType(element instanceof Marker ? new ClassType(element.javaName()) : element);
    }
    return read(erased)
        .orElseGet(
            () ->
                erased instanceof DeclaredType declared
                    ? new ClassType(binaryName((TypeElement) declared.asElement()))
                    : ClassType.OBJECT);
  }

  /** Gives a class of another library a device type. */
  public void define(TypeElement type, Type meaning) {
    known.put(type, Optional.of(meaning));
  }

  /** Whether a method has a parameter of a functional interface. */
  public boolean takesFunctions(ExecutableElement method) {
    return method.getParameters().stream()
        .anyMatch(
            p ->
                p.asType() instanceof DeclaredType type
                    && elements.isFunctionalInterface((TypeElement) type.asElement()));
  }

  public String binaryName(TypeElement type) {
    return elements.getBinaryName(type).toString();
  }

  /** The class that declares a method or a field. */
  public static TypeElement ownerOf(Element member) {
    return (TypeElement) Objects.requireNonNull(member.getEnclosingElement());
  }

  /** Whether javac has already reported the type as unknown. */
  public static boolean isErroneous(TypeMirror mirror) {
    return mirror instanceof javax.lang.model.type.ArrayType array
        ? isErroneous(array.getComponentType())
        : mirror.getKind() == TypeKind.ERROR;
  }

  private Optional<Type> declared(TypeElement type) {
    if (type.getSimpleName().isEmpty()) {
      // The body of an enum constant is a class of its own.
      return read(type.getSuperclass()).filter(parent -> parent instanceof EnumType);
    } else if (type.getKind() == ElementKind.ENUM) {
      return Optional.of(
          new EnumType(
              binaryName(type),
              type.getEnclosedElements().stream()
                  .filter(member -> member.getKind() == ElementKind.ENUM_CONSTANT)
                  .map(member -> member.getSimpleName().toString())
                  .toList()));
    }
    return Marker.of(binaryName(type))
        .or(() -> type.getKind() == ElementKind.RECORD ? components(type) : Optional.empty());
  }

  private Optional<Type> components(TypeElement record) {
    List<RecordType.Component> components = new ArrayList<>();
    for (RecordComponentElement component : record.getRecordComponents()) {
      Optional<Type> type = read(component.asType()).filter(Type::isValue);
      if (type.isEmpty()) {
        return Optional.empty();
      }
      components.add(new RecordType.Component(component.getSimpleName().toString(), type.get()));
    }
    return RecordType.of(binaryName(record), List.copyOf(components));
  }
}
