package dev.kiln.processor.model;

import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.aparapi.AparapiClass;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Reads and checks the signature of one kernel. */
final class MethodReader {
  private final ExecutableElement method;
  private final TypeReader typeReader;
  private final Types types;
  private final List<Mistake> mistakes;
  private boolean valid = true;

  MethodReader(
      ExecutableElement method, TypeReader typeReader, Types types, List<Mistake> mistakes) {
    this.method = method;
    this.typeReader = typeReader;
    this.types = types;
    this.mistakes = mistakes;
  }

  KernelMethod read() {
    checkDeclaration();
    List<Parameter> parameters = method.getParameters().stream().map(this::parameter).toList();
    boolean grouped = parameters.stream().anyMatch(p -> p.role() == Parameter.Role.WORK_ITEM);
    int indexes = checkIndexes(parameters, grouped);
    for (Parameter parameter : parameters) {
      if (!grouped && Annotations.has(parameter.element(), "Local")) {
        refuse(
            parameter.element(),
            Problem.LOCAL_MEMORY,
            "is shared by a group, so its kernel must take a WorkItem");
      }
    }
    List<Integer> group = Annotations.numbers(method, "Kernel", "group");
    if (group.size() > 3 || group.stream().anyMatch(size -> size < 1)) {
      refuse(method, Problem.GROUP, "must be one to three positive numbers");
    } else if (!group.isEmpty() && indexes > 0 && group.size() != indexes) {
      refuse(method, Problem.GROUP, "must have one number for each @Index parameter");
    }
    int subgroup = subgroup(group);
    Reduction reduction = reduction(grouped || !group.isEmpty());
    String name =
        Annotations.text(method, "Kernel", "name")
            .filter(text -> !text.isEmpty())
            .orElse(method.getSimpleName().toString());
    boolean fast = Annotations.text(method, "Kernel", "math").orElse("").equals("FAST");
    List<String> sources = sources();
    if (!sources.isEmpty()
        && parameters.stream().anyMatch(p -> p.role() == Parameter.Role.OBJECT)) {
      refuse(
          method,
          Problem.SOURCE_FORM,
          "take an object",
          "Pass primitives, enums, records of those, and arrays of them");
    }
    return new KernelMethod(
        method,
        name,
        parameters,
        group,
        subgroup,
        fast,
        sources,
        reduction,
        typeReader.takesFunctions(method),
        valid);
  }

  private List<String> sources() {
    List<String> sources = Annotations.texts(method, "Kernel", "source");
    if (!sources.isEmpty() && !method.getModifiers().contains(Modifier.STATIC)) {
      refuse(
          method,
          Problem.SOURCE_FORM,
          "see an object's fields",
          "Make the method static, and pass them as arguments");
    } else if (!sources.isEmpty() && Annotations.has(method, "Reduce")) {
      refuse(method, Problem.SOURCE_FORM, "be a reduction", "Write the result to an array");
    }
    return sources;
  }

  private int subgroup(List<Integer> group) {
    int widest = Integer.lowestOneBit(group.stream().reduce(1, (a, b) -> a * b) | 32);
    int width = Annotations.number(method, "Kernel", "subgroup").orElse(0);
    if (width != 0 && group.isEmpty()) {
      refuse(method, Problem.NO_GROUP);
    } else if (width != 0 && (Integer.bitCount(width) != 1 || width < 0 || width > widest)) {
      refuse(method, Problem.SUBGROUP, String.valueOf(width));
    }
    return width == 0 ? widest : width;
  }

  private void checkDeclaration() {
    for (Modifier modifier :
        List.of(Modifier.PRIVATE, Modifier.ABSTRACT, Modifier.NATIVE, Modifier.SYNCHRONIZED)) {
      if (method.getModifiers().contains(modifier)) {
        refuse(method, Problem.DECLARATION, modifier.toString(), "Remove the modifier.");
      }
    }
    if (!method.getTypeParameters().isEmpty()) {
      refuse(method, Problem.DECLARATION, "generic", "Name its types.");
    }
  }

  private int checkIndexes(List<Parameter> parameters, boolean grouped) {
    int indexes = 0;
    for (int i = 0; i < parameters.size(); i++) {
      Parameter parameter = parameters.get(i);
      if (parameter.role() != Parameter.Role.INDEX) {
        continue;
      }
      if (parameter.element().asType().getKind() != TypeKind.INT) {
        refuse(
            parameter.element(),
            Problem.INDEXES,
            "The index " + parameter.name() + " is not an int");
      } else if (i > indexes) {
        refuse(
            parameter.element(),
            Problem.INDEXES,
            "The index " + parameter.name() + " follows another kind of parameter");
      } else if (i >= 3) {
        refuse(parameter.element(), Problem.INDEXES, "A range has at most three dimensions");
      }
      indexes++;
    }
    if (indexes == 0 && !grouped && !AparapiClass.isRun(method)) {
      refuse(
          method, Problem.INDEXES, method.getSimpleName() + "() cannot tell which work-item it is");
    }
    return indexes;
  }

  private Parameter parameter(VariableElement element) {
    Type type = typeReader.read(element.asType()).orElse(Marker.VOID);
    if (Annotations.has(element, "Index")) {
      return new Parameter(element, Parameter.Role.INDEX, List.of());
    } else if (TypeReader.isErroneous(element.asType())) {
      valid = false;
    } else if (Annotations.has(element, "Local")) {
      return local(element, type);
    } else if (Annotations.has(element, "Specialize")) {
      if (type instanceof Primitive || type instanceof EnumType) {
        return new Parameter(element, Parameter.Role.SPECIALIZED, List.of());
      }
      refuse(element, Problem.MISPLACED, "@Specialize", "primitive and enum parameters");
    } else if (type.equals(Marker.WORK_ITEM)) {
      return new Parameter(element, Parameter.Role.WORK_ITEM, List.of());
    } else if (type == Marker.PEERS
        || (type instanceof ArrayType array && array.dimensions() > 3)
        || (type == Marker.VOID && hasMarkers(element.asType()))) {
      refuse(element, Problem.PARAMETER_TYPE, element.asType().toString());
    } else if (isHidden(element.asType())) {
      refuse(
          element,
          Problem.DECLARATION,
          "declared with the private type " + element.asType(),
          "Let its package see the type.");
    }
    if (type == Marker.VOID) {
      return new Parameter(element, Parameter.Role.OBJECT, List.of());
    }
    boolean array = element.asType().getKind() == TypeKind.ARRAY;
    return new Parameter(element, array ? Parameter.Role.ARRAY : Parameter.Role.VALUE, List.of());
  }

  /** Whether it is an array of images, samplers or work-items. */
  private boolean hasMarkers(TypeMirror type) {
    return type instanceof javax.lang.model.type.ArrayType array
        ? hasMarkers(array.getComponentType())
        : typeReader.read(type).filter(Marker.class::isInstance).isPresent();
  }

  private Parameter local(VariableElement element, Type type) {
    List<Integer> shape = Annotations.numbers(element, "Local", "value");
    if (!(type instanceof ArrayType array)) {
      refuse(element, Problem.LOCAL_MEMORY, "must be an array of primitives, enums or records");
    } else if (array.dimensions() != Math.max(shape.size(), 1)) {
      refuse(
          element,
          Problem.LOCAL_MEMORY,
          "must give one length for each dimension, as in @Local({16, 16})");
    } else if (shape.stream().anyMatch(length -> length < 1)) {
      refuse(element, Problem.LOCAL_MEMORY, "must have positive lengths");
    } else if (shape.stream()
            .mapToDouble(Integer::doubleValue)
            .reduce(array.leaf().bytes(), (a, b) -> a * b)
        > 1 << 26) {
      refuse(element, Problem.LOCAL_MEMORY, "is over 64 MiB, which no device has");
    }
    return new Parameter(
        element, shape.isEmpty() ? Parameter.Role.SIZED_LOCAL : Parameter.Role.FIXED_LOCAL, shape);
  }

  private @Nullable Reduction reduction(boolean choosesGroup) {
    Type result = typeReader.read(method.getReturnType()).orElse(ClassType.OBJECT);
    if (!Annotations.has(method, "Reduce")) {
      if (!result.equals(Marker.VOID)) {
        refuse(method, Problem.RESULT, method.getSimpleName().toString());
      }
      return null;
    }
    if (choosesGroup) {
      refuse(
          method,
          Problem.REDUCTION,
          "forms its own groups, so it can take no WorkItem and require no group size");
    }
    if (!result.isValue() || isHidden(method.getReturnType())) {
      refuse(
          method,
          Problem.REDUCTION,
          "must return a primitive, an enum or a record that is not private");
      return null;
    }
    String operation = Annotations.text(method, "Reduce", "value").orElse("CUSTOM");
    if (operation.equals("CUSTOM")) {
      ExecutableElement combine = sibling("combine", 2);
      ExecutableElement identity = sibling("identity", 0);
      return combine == null || identity == null ? null : new Reduction.Custom(combine, identity);
    }
    if (Stream.of("combine", "identity")
        .anyMatch(m -> !Annotations.text(method, "Reduce", m).orElse("").isEmpty())) {
      refuse(method, Problem.REDUCTION, "names both an operation and methods; keep one of the two");
    }
    boolean bitwise = operation.equals("AND") || operation.equals("OR");
    Set<Primitive> allowed =
        bitwise
            ? EnumSet.of(Primitive.BOOLEAN, Primitive.INT, Primitive.LONG)
            : EnumSet.range(Primitive.INT, Primitive.DOUBLE);
    if (!(result instanceof Primitive primitive && allowed.contains(primitive))) {
      refuse(
          method,
          Problem.REDUCTION,
          "must return "
              + (bitwise ? "boolean, int or long" : "int, long, float or double")
              + " for "
              + operation);
    }
    return Reduction.Standard.valueOf(operation);
  }

  private @Nullable ExecutableElement sibling(String member, int arity) {
    String name = Annotations.text(method, "Reduce", member).orElse("");
    TypeMirror result = method.getReturnType();
    for (ExecutableElement other :
        ElementFilter.methodsIn(TypeReader.ownerOf(method).getEnclosedElements())) {
      if (other.getSimpleName().contentEquals(name)
          && other.getParameters().size() == arity
          && other.getModifiers().contains(Modifier.STATIC)
          && !other.getModifiers().contains(Modifier.PRIVATE)
          && types.isSameType(other.getReturnType(), result)
          && other.getParameters().stream().allMatch(p -> types.isSameType(p.asType(), result))) {
        return other;
      }
    }
    String parameters = String.join(", ", Collections.nCopies(arity, result.toString()));
    refuse(
        method,
        Problem.REDUCTION,
        "needs "
            + member
            + " to name a method of its class that is not private: static "
            + result
            + " "
            + (name.isEmpty() ? member : name)
            + "("
            + parameters
            + ")");
    return null;
  }

  private static boolean isHidden(TypeMirror type) {
    if (type instanceof javax.lang.model.type.ArrayType array) {
      return isHidden(array.getComponentType());
    }
    Element element = type instanceof DeclaredType declared ? declared.asElement() : null;
    for (; element instanceof TypeElement; element = element.getEnclosingElement()) {
      if (element.getModifiers().contains(Modifier.PRIVATE)) {
        return true;
      }
    }
    return false;
  }

  private void refuse(Element element, Problem problem, String... details) {
    valid = false;
    mistakes.add(Mistake.of(element, problem, details));
  }
}
