package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.compiler.description.Description;
import dev.kiln.compiler.description.DescriptionReader;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.StoredCode;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.runtime.backend.Resource;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The resources of one class, read and found to be as new as the code around them. */
record Resources(Description description, ClassNames classes, String source) {

  static Resources load(Class<?> owner, String stem, String fingerprint) {
    String name = stem + ".kiln";
    Description description;
    try {
      description = DescriptionReader.read(Resource.required(owner, name), Description.class);
    } catch (IOException e) {
      throw Resource.unusable(owner, name, e.getMessage());
    }
    String source = new String(Resource.required(owner, stem + ".cl"), StandardCharsets.UTF_8);
    if (Description.checksum(source) != description.source()) {
      throw Resource.unusable(owner, stem + ".cl", "it is damaged, or comes from another build");
    }
    if (!description.fingerprint().equals(fingerprint)) {
      throw stale(owner, name + " and the launcher come from different builds");
    }
    var classes = new ClassNames(owner, description.className());
    String nested = owner.getName().substring(owner.getNestHost().getName().length());
    String unit =
        description.className().substring(0, description.className().length() - nested.length());
    checkStamp(owner, owner.getNestHost(), unit, "Kiln " + fingerprint + " ");
    description
        .uses()
        .forEach(
            (used, hash) -> {
              checkCode(owner, used, hash);
              checkStamp(owner, classes.find(used), used, " " + hash);
            });
    for (Type type : description.types()) {
      checkMembers(
          owner,
          classes.load(type.javaName()),
          type instanceof EnumType constants
              ? constants.constants()
              : ((RecordType) type)
                  .components().stream()
                      .map(
                          c ->
                              (c.type() instanceof Primitive ? c.type().javaName() + " " : "")
                                  + c.name())
                      .toList());
    }
    return new Resources(description, classes, source);
  }

  /** It throws if a method that the kernel has from a class file has changed. */
  @Nullable KernelSpec kernel(String name) {
    Map<String, String> methods = description.methods().get(name);
    if (methods != null) {
      new CompiledMethods(classes).check(methods);
    }
    for (KernelSpec kernel : description.kernels()) {
      if (kernel.name().equals(name)) {
        return kernel;
      }
    }
    return null;
  }

  static KilnException stale(Class<?> owner, String reason) {
    return new KilnException(
        "The kernels of "
            + owner.getName()
            + " are stale: "
            + reason
            + ". Rebuild the project from scratch, for example after mvn clean.");
  }

  /** The processor stamps each top-level class, and any other build of it lacks that stamp. */
  private static void checkStamp(
      Class<?> owner, @Nullable Class<?> type, String unit, String stamp) {
    byte[] file =
        type == null ? null : Resource.read(type, type.getName().replace('.', '/') + ".class");
    if (file != null
        && !new String(file, StandardCharsets.ISO_8859_1).contains(stamp)
        && Resource.read(owner, stem(unit) + ".unstamped") == null) {
      throw stale(
          owner,
          unit
              + " has since been compiled without Kiln's processor, as Eclipse's compiler does, or has changed");
    }
  }

  static String stem(String unit) {
    var path = new StringBuilder("META-INF/kiln/");
    for (int i = 0; i < unit.length(); i++) {
      char c = unit.charAt(i);
      path.append(c < 128 ? String.valueOf(c) : "-" + HexFormat.of().toHexDigits(c));
    }
    return path.toString();
  }

  /** A jar may have been stripped of stored code, which only the processor needs. */
  private static void checkCode(Class<?> owner, String used, String hash) {
    byte[] code = Resource.read(owner, stem(used) + ".ir");
    try {
      if (code != null && !DescriptionReader.read(code, StoredCode.class).hash().equals(hash)) {
        throw stale(owner, used + " has changed since they were compiled");
      }
    } catch (IOException e) {
      throw stale(owner, "they use " + used + ", and " + e.getMessage());
    }
  }

  private static void checkMembers(Class<?> owner, Class<?> type, List<String> assumed) {
    List<String> actual = List.of();
    if (type.isEnum()) {
      // Asking for the constants would initialise it before its turn.
      actual =
          Arrays.stream(type.getDeclaredFields())
              .filter(Field::isEnumConstant)
              .map(Field::getName)
              .toList();
    } else if (type.isRecord()) {
      actual =
          Arrays.stream(type.getRecordComponents())
              .map(c -> (c.getType().isPrimitive() ? c.getType() + " " : "") + c.getName())
              .toList();
    }
    if (!actual.equals(assumed)) {
      throw stale(owner, type.getName() + " had " + assumed + " and now has " + actual);
    }
  }
}
