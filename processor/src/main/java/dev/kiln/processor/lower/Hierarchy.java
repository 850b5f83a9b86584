package dev.kiln.processor.lower;

import dev.kiln.compiler.type.ClassType;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Answers what the JVM would of classes: their supertypes, fields and overriding methods. */
final class Hierarchy {
  private static final String OBJECT = ClassType.OBJECT.javaName();

  private final CallableCode program;
  private final Map<String, Optional<ClassModel>> models = new HashMap<>();

  Hierarchy(CallableCode program) {
    this.program = program;
  }

  Optional<ClassModel> model(String name) {
    return models.computeIfAbsent(name, program::model);
  }

  /** A class and its superclasses, its own first. */
  List<ClassModel> lineage(String name) {
    List<ClassModel> all = new ArrayList<>();
    for (Optional<ClassModel> next = model(name);
        next.isPresent();
        next =
            next.map(ClassModel::parent).filter(parent -> !parent.isEmpty()).flatMap(this::model)) {
      all.add(next.get());
    }
    return all;
  }

  /** The instance fields, inherited ones too. */
  List<FieldRef> fields(String name) {
    return lineage(name).stream().flatMap(model -> model.fields().stream()).toList();
  }

  /** The names are as reflection writes them, but with brackets for arrays. */
  boolean isSubtype(String type, String of) {
    if (type.equals(of)) {
      return true;
    } else if (Boxes.primitive(type) != null) {
      return false;
    } else if (type.endsWith("[]")) {
      return of.endsWith("[]")
          ? isSubtype(type.substring(0, type.length() - 2), of.substring(0, of.length() - 2))
          : Set.of(OBJECT, "java.lang.Cloneable", "java.io.Serializable").contains(of);
    }
    return of.equals(OBJECT) || supertypes(type).anyMatch(model -> model.name().equals(of));
  }

  Stream<ClassModel> supertypes(String name) {
    return lineage(name).stream()
        .flatMap(
            model ->
                Stream.concat(
                    Stream.of(model), model.interfaces().stream().flatMap(this::supertypes)));
  }

  /** The method that a virtual call runs on an instance of exactly that class, if it has a body. */
  Optional<MethodRef> dispatch(String className, MethodRef called) {
    Predicate<ClassModel> declares = model -> model.methods().contains(called.in(model.name()));
    Optional<ClassModel> found =
        lineage(className).stream()
            .filter(model -> model.kind() != ClassModel.Kind.INTERFACE)
            .filter(declares)
            .findFirst();
    if (found.isEmpty()) {
      List<ClassModel> defaults =
          supertypes(className)
              .filter(
                  declares.or(
                      model ->
                          model.kind() == ClassModel.Kind.INTERFACE
                              && model.abstracts().contains(called.in(model.name()))))
              .toList();
      found =
          defaults.stream()
              .filter(declares)
              .filter(
                  model ->
                      defaults.stream()
                          .noneMatch(
                              other ->
                                  !other.equals(model) && isSubtype(other.name(), model.name())))
              .findFirst();
    }
    return found.map(model -> called.in(model.name()));
  }
}
