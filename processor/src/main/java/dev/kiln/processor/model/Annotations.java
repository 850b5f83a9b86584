package dev.kiln.processor.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/** Reads Kiln's annotations by name, since the processor does not depend on the runtime. */
public final class Annotations {
  private Annotations() {}

  public static boolean has(Element element, String simpleName) {
    return find(element, simpleName).isPresent();
  }

  /** The text of a string or enum member, if it is given. */
  public static Optional<String> text(Element element, String annotation, String member) {
    return member(element, annotation, member).map(Object::toString);
  }

  /** The value of an {@code int} member, if it is given. */
  public static Optional<Integer> number(Element element, String annotation, String member) {
    return member(element, annotation, member)
        .filter(Integer.class::isInstance)
        .map(Integer.class::cast);
  }

  /** The numbers of an {@code int[]} member; empty if it is not given. */
  public static List<Integer> numbers(Element element, String annotation, String member) {
    List<Integer> numbers = new ArrayList<>();
    if (member(element, annotation, member).orElse(null) instanceof List<?> values) {
      for (Object value : values) {
        if (((AnnotationValue) value).getValue() instanceof Integer number) {
          numbers.add(number);
        }
      }
    }
    return List.copyOf(numbers);
  }

  /** The strings of a {@code String[]} member; empty if it is not given. */
  public static List<String> texts(Element element, String annotation, String member) {
    return member(element, annotation, member).orElse(null) instanceof List<?> values
        ? values.stream()
            .map(value -> String.valueOf(((AnnotationValue) value).getValue()))
            .toList()
        : List.of();
  }

  private static Optional<Object> member(Element element, String annotation, String member) {
    return find(element, annotation).stream()
        .flatMap(mirror -> mirror.getElementValues().entrySet().stream())
        .filter(entry -> entry.getKey().getSimpleName().contentEquals(member))
        .<Object>map(
            entry ->
                entry.getValue().getValue() instanceof VariableElement constant
                    ? constant.getSimpleName()
                    : entry.getValue().getValue())
        .findFirst();
  }

  private static Optional<AnnotationMirror> find(Element element, String simpleName) {
    for (AnnotationMirror mirror : element.getAnnotationMirrors()) {
      if (mirror.getAnnotationType().asElement() instanceof TypeElement type
          && type.getQualifiedName().contentEquals("dev.kiln." + simpleName)) {
        return Optional.of(mirror);
      }
    }
    return Optional.empty();
  }
}
