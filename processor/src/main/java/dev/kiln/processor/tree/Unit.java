package dev.kiln.processor.tree;

import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.description.StoredCode;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The translated methods of a top-level class.
 *
 * @param hash of its {@code @KernelCode}, without positions, so that a new comment changes nothing
 * @param stored the methods that other top-level classes may use
 */
public record Unit(
    String name,
    String hash,
    Map<MethodRef, Method> methods,
    Set<MethodRef> stored,
    Map<String, ClassModel> classes) {
  /** A class without device code. */
  public static Unit empty(String name) {
    return new Unit(name, "", Map.of(), Set.of(), Map.of());
  }

  public static Unit of(
      String name,
      Map<MethodRef, Method> methods,
      Set<MethodRef> stored,
      Map<String, ClassModel> classes) {
    var unit = new Unit(name, "", methods, stored, classes);
    return stored.isEmpty() ? unit : new Unit(name, unit.hashOfStored(), methods, stored, classes);
  }

  /** What a file holds. */
  public record Saved(String name, List<Method> methods, List<ClassModel> classes) {}

  public static Unit read(byte[] file) throws IOException {
    StoredCode code = Codec.read(file, StoredCode.class);
    Saved saved = Codec.read(code.unit(), Saved.class);
    Map<MethodRef, Method> methods = new LinkedHashMap<>();
    saved.methods().forEach(method -> methods.put(method.ref(), method));
    return new Unit(
        saved.name(),
        code.hash(),
        methods,
        methods.keySet(),
        saved.classes().stream().collect(Collectors.toMap(ClassModel::name, model -> model)));
  }

  /** The file that holds its stored methods. */
  public byte[] write() {
    return Codec.write(
        new StoredCode(
            hash,
            Codec.write(
                new Saved(name, storedMethods(), List.copyOf(classes.values())), sharing())));
  }

  private List<Method> storedMethods() {
    return methods.values().stream().filter(method -> stored.contains(method.ref())).toList();
  }

  private String hashOfStored() {
    UnaryOperator<Object> shared = sharing();
    Set<String> owners = stored.stream().map(MethodRef::owner).collect(Collectors.toSet());
    List<Object> parts = new ArrayList<>(storedMethods());
    classes.values().stream()
        .filter(model -> owners.contains(model.name()))
        .forEach(model -> parts.add(List.of(model.parent(), model.interfaces(), model.bodies())));
    // No kernel has a refusal compiled in, so rewording one must make none stale.
    return Hashes.of(
        Codec.write(
            parts,
            part ->
                part instanceof Position || part instanceof Node.Refused
                    ? ""
                    : shared.apply(part)));
  }

  /** Makes equal names one object, so that the bytes do not depend on which of them were. */
  private static UnaryOperator<Object> sharing() {
    Map<Object, Object> first = new HashMap<>();
    return part ->
        part instanceof Type
                || part instanceof MethodRef
                || part instanceof FieldRef
                || part instanceof Local
            ? first.computeIfAbsent(part, same -> same)
            : part;
  }
}
