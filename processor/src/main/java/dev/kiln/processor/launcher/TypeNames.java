package dev.kiln.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import dev.kiln.processor.model.Parameter;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/** The types that a launcher names. */
final class TypeNames {
  static final ClassName DEVICE = ClassName.get("dev.kiln", "Device");
  static final ClassName DEVICE_ARRAY = ClassName.get("dev.kiln", "DeviceArray");
  static final ClassName EVENT = ClassName.get("dev.kiln", "Event");
  static final ClassName KEPT = ClassName.get("dev.kiln", "Kept");
  static final ClassName QUEUE = ClassName.get("dev.kiln", "CommandQueue");
  static final ClassName RANGE = ClassName.get("dev.kiln", "Range");
  static final ClassName KERNELS = ClassName.get("dev.kiln.spi", "Kernels");
  static final ClassName LAUNCHES = ClassName.get("dev.kiln.spi", "Launches");
  static final ClassName SITES = ClassName.get("dev.kiln.spi", "Sites");
  static final ClassName SPAN = ClassName.get("dev.kiln.spi", "Span");

  private TypeNames() {}

  /** The erasure. What a launcher cannot name, which only an invalid kernel has, is Object. */
  static TypeName of(TypeMirror type) {
    return switch (type.getKind()) {
      case ARRAY -> ArrayTypeName.of(of(((ArrayType) type).getComponentType()));
      case DECLARED -> {
        var element = (TypeElement) ((DeclaredType) type).asElement();
        yield isHidden(element) ? ClassName.OBJECT : ClassName.get(element);
      }
      case TYPEVAR -> of(((TypeVariable) type).getUpperBound());
      case INTERSECTION -> of(((IntersectionType) type).getBounds().get(0));
      case VOID -> TypeName.VOID;
      default -> type.getKind().isPrimitive() ? TypeName.get(type) : ClassName.OBJECT;
    };
  }

  /** The type that the blocking launch method takes for a parameter. */
  static TypeName ofArgument(Parameter parameter) {
    TypeMirror type = parameter.element().asType();
    return parameter.role() == Parameter.Role.SIZED_LOCAL
        ? TypeName.INT
        : canName(type) ? TypeName.get(type) : of(type);
  }

  /** Whether a launcher can write a type with its arguments. */
  private static boolean canName(@Nullable TypeMirror type) {
    if (type instanceof WildcardType wildcard) {
      return canName(wildcard.getExtendsBound()) && canName(wildcard.getSuperBound());
    } else if (type instanceof ArrayType array) {
      return canName(array.getComponentType());
    } else if (type instanceof DeclaredType declared) {
      return type.getKind() == TypeKind.DECLARED
          && !isHidden(declared.asElement())
          && canName(declared.getEnclosingType())
          && declared.getTypeArguments().stream().allMatch(TypeNames::canName);
    }
    return type == null || type.getKind().isPrimitive() || type.getKind() == TypeKind.NONE;
  }

  /** Whether the class and all those around it are public. */
  static boolean isPublic(TypeElement type) {
    return type.getModifiers().contains(Modifier.PUBLIC)
        && (!(type.getEnclosingElement() instanceof TypeElement outer) || isPublic(outer));
  }

  private static boolean isHidden(Element type) {
    return type.getModifiers().contains(Modifier.PRIVATE)
        || (type.getEnclosingElement() instanceof TypeElement outer && isHidden(outer));
  }
}
