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
import javax.lang.model.element.Modifier;

/** Answers what the JVM would of classes: their supertypes, fields and overriding methods. */
final class Hierarchy {
  private static final String OBJECT = ClassType.OBJECT.javaName();

  private final CallableCode program;
  private final Map<String, Optional<ClassModel>> models = new HashMap<>();
  private final Map<MethodRef, Optional<Set<Modifier>>> modifiers = new HashMap<>();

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
            .filter(model -> overrides(model.name(), called))
            .findFirst();
    if (found.isEmpty()) {
      // An interface may make a default method abstract again.
      List<ClassModel> defaults =
          supertypes(className)
              .filter(
                  declares.or(
                      model ->
                          model.kind() == ClassModel.Kind.INTERFACE
                              && has(called.in(model.name()), Modifier.ABSTRACT)))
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

  /**
   * Whether a class's method of the same signature runs for a call. One that is private to another
   * package must have been made public or protected there.
   */
  private boolean overrides(String className, MethodRef called) {
    String home = packageOf(called.owner());
    if (packageOf(className).equals(home) || modifiers(called).isEmpty() || isOpen(called)) {
      return true;
    }
    return lineage(className).stream()
        .map(ClassModel::name)
        .takeWhile(name -> !name.equals(called.owner()))
        .anyMatch(name -> packageOf(name).equals(home) && isOpen(called.in(name)));
  }

  private boolean isOpen(MethodRef method) {
    return has(method, Modifier.PUBLIC) || has(method, Modifier.PROTECTED);
  }

  private boolean has(MethodRef method, Modifier modifier) {
    return modifiers(method).filter(all -> all.contains(modifier)).isPresent();
  }

  /** The JDK's are left out, since a twin may give an abstract method a body. */
  private Optional<Set<Modifier>> modifiers(MethodRef method) {
    return Deferred.isJdk(method.owner())
        ? Optional.empty()
        : modifiers.computeIfAbsent(method, program::modifiers);
  }

  private static String packageOf(String className) {
    return className.substring(0, className.lastIndexOf('.') + 1);
  }
}
