package dev.kiln.processor.front;

import dev.kiln.compiler.type.ClassType;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Describes javac's classes as the JVM will see them. */
public final class ClassModels {
  private final Javac javac;
  private final TypeReader types;
  private final Members members;

  public ClassModels(Javac javac, TypeReader types) {
    this.javac = javac;
    this.types = types;
    members = new Members(javac);
  }

  /** A class that has a name, which may have no source. */
  public Optional<ClassModel> named(String binaryName) {
    return element(binaryName).map(type -> of(type, List.of(), Map.of()));
  }

  /** Those of a method that a class with a name declares. */
  public Optional<Set<Modifier>> modifiers(MethodRef method) {
    return element(method.owner()).stream()
        .flatMap(type -> ElementFilter.methodsIn(type.getEnclosedElements()).stream())
        .filter(
            each ->
                each.getSimpleName().contentEquals(method.name())
                    && members.ref(each).equals(method))
        .findFirst()
        .map(ExecutableElement::getModifiers);
  }

  private Optional<? extends TypeElement> element(String binaryName) {
    String top = members.topLevel(binaryName);
    return javac
        .elements
        .getAllTypeElements(top + binaryName.substring(top.length()).replace('$', '.'))
        .stream()
        .findFirst();
  }

  /** The extra fields hold what a local class captures. */
  ClassModel of(TypeElement type, List<FieldRef> extra, Map<Integer, String> bodies) {
    List<FieldRef> fields = new ArrayList<>(extra);
    if (Members.hasOuter(type)) {
      fields.add(members.outerField(type));
    }
    for (VariableElement field : ElementFilter.fieldsIn(type.getEnclosedElements())) {
      if (!field.getModifiers().contains(Modifier.STATIC)) {
        fields.add(
            members.ref(field, members.name(type), types.any(javac.types.erasure(field.asType()))));
      }
    }
    List<MethodRef> methods = new ArrayList<>(bridges(type).keySet());
    for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
      if (Collections.disjoint(
              method.getModifiers(), Set.of(Modifier.STATIC, Modifier.ABSTRACT, Modifier.PRIVATE))
          && !isImplicit(type, method)) {
        methods.add(members.ref(method));
      }
    }
    Set<Modifier> modifiers = type.getModifiers();
    return new ClassModel(
        types
            .read(type)
            .filter(own -> own.isValue() && own.javaName().equals(members.name(type)))
            .orElse(new ClassType(members.name(type))),
        type.getKind().isInterface()
            ? ClassModel.Kind.INTERFACE
            : modifiers.contains(Modifier.ABSTRACT)
                ? ClassModel.Kind.ABSTRACT
                : modifiers.contains(Modifier.FINAL) ? ClassModel.Kind.FINAL : ClassModel.Kind.OPEN,
        type.getSuperclass().getKind() == TypeKind.DECLARED
            ? members.name(type.getSuperclass())
            : type.getKind().isInterface() ? ClassType.OBJECT.javaName() : "",
        type.getInterfaces().stream().map(members::name).toList(),
        type.getPermittedSubclasses().stream().map(members::name).toList(),
        fields,
        methods,
        bodies);
  }

  private boolean isImplicit(TypeElement type, ExecutableElement method) {
    return type.getKind() == ElementKind.RECORD
        && javac.trees.getTree(method) == null
        && Set.of("equals", "hashCode", "toString").contains(method.getSimpleName().toString())
        && method.getModifiers().contains(Modifier.FINAL);
  }

  /** The signatures that its methods override under another erasure, and the method for each. */
  Map<MethodRef, ExecutableElement> bridges(TypeElement type) {
    Map<MethodRef, ExecutableElement> bridges = new LinkedHashMap<>();
    members
        .virtualMethods(type)
        .filter(method -> !TypeReader.ownerOf(method).equals(type))
        .filter(
            method ->
                method.getModifiers().contains(Modifier.ABSTRACT)
                    || method.getParameters().stream()
                        .anyMatch(parameter -> isGeneric(parameter.asType())))
        .forEach(
            method -> {
              ExecutableElement target = members.dispatch(type, method);
              MethodRef bridge = members.ref(method).in(members.name(type));
              // An inherited generic method may give what the interface rules out.
              boolean castsResult =
                  !target.getModifiers().contains(Modifier.ABSTRACT)
                      && !javac.types.isSubtype(
                          javac.types.erasure(target.getReturnType()),
                          javac.types.erasure(method.getReturnType()));
              if (castsResult || !members.ref(target).parameters().equals(bridge.parameters())) {
                bridges.putIfAbsent(bridge, target);
              }
            });
    return bridges;
  }

  static boolean isGeneric(TypeMirror type) {
    return type instanceof javax.lang.model.type.ArrayType array
        ? isGeneric(array.getComponentType())
        : type.getKind() == TypeKind.TYPEVAR;
  }
}
