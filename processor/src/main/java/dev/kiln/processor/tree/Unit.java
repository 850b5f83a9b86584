package dev.kiln.processor.tree;

import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.description.StoredCode;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Type;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The translated methods of a top-level class.
 *
 * @param hash of its {@code @KernelCode}, without positions, so that a new comment changes nothing
 */
public record Unit(String name, String hash, Map<MethodRef, Method> methods) {
  /** A class without device code. */
  public static Unit empty(String name) {
    return new Unit(name, "", Map.of());
  }

  public static Unit read(byte[] file) throws IOException {
    return Codec.read(Codec.read(file, StoredCode.class).unit(), Unit.class);
  }

  /** The file that holds these of its methods. */
  public byte[] write(List<Method> stored) {
    Map<MethodRef, Method> kept = new LinkedHashMap<>();
    stored.forEach(method -> kept.put(method.ref(), method));
    return Codec.write(new StoredCode(hash, Codec.write(new Unit(name, hash, kept), sharing())));
  }

  public static String hash(List<Method> methods) {
    UnaryOperator<Object> shared = sharing();
    // No kernel has a refusal compiled in, so rewording one must make none stale.
    return Hashes.of(
        Codec.write(
            methods,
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
