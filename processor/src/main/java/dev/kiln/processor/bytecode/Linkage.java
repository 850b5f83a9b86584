package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import dev.kiln.compiler.classfile.ClassFile;
import dev.kiln.compiler.classfile.Digest;
import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds classes, and resolves types, fields and methods as the JVM does. */
final class Linkage {

  private final ClassSource source;
  private final Map<String, List<ClassFile>> files = new HashMap<>();
  private final Set<ClassFile> ofJdk = new HashSet<>();
  private final Map<String, Type> types = new HashMap<>();

  record Found(ClassFile file, ClassFile.Member member) {}

  Linkage(ClassSource source) {
    this.source = source;
  }

  static Primitive primitive(char descriptor) {
    return Primitive.valueOf(name(String.valueOf(descriptor)).toUpperCase(Locale.ROOT));
  }

  /** The name of a descriptor's type, as {@link Type#javaName} has it. */
  static String name(String descriptor) {
    return org.objectweb.asm.Type.getType(descriptor).getClassName();
  }

  static MethodRef ref(Symbol.Reference method) {
    return new MethodRef(
        method.owner().startsWith("[") ? ClassType.OBJECT.javaName() : method.owner(),
        method.name(),
        descriptors(method.descriptor()).map(Linkage::name).toList());
  }

  private static Stream<String> descriptors(String method) {
    return Arrays.stream(org.objectweb.asm.Type.getArgumentTypes(method)).map(Object::toString);
  }

  /** Nothing if a class is missing. Otherwise its twin, if it has one, and then its own file. */
  List<ClassFile> files(String name) {
    List<ClassFile> found = files.get(name);
    if (found == null) {
      found = new ArrayList<>();
      Optional<byte[]> own = name.startsWith("java.") ? Optional.empty() : source.read(name);
      Optional<byte[]> content = own.or(() -> Jdk.classFile(name));
      if (content.isPresent()) {
        Optional<byte[]> twin = Jdk.twin(name).flatMap(source::read);
        if (twin.isPresent()) {
          found.add(parse(name, twin.get()));
        }
        found.add(parse(name, content.get()));
        if (own.isEmpty()) {
          ofJdk.add(found.get(found.size() - 1));
        }
      }
      files.put(name, found);
    }
    return found;
  }

  private static ClassFile parse(String name, byte[] content) {
    try {
      return new ClassFile(content, Jdk::original);
    } catch (RuntimeException e) {
      throw new UncheckedIOException(
          new IOException("the class file of " + name + " is damaged", e));
    }
  }

  Optional<ClassFile> file(String name) {
    return files(name).stream().reduce((twin, own) -> own);
  }

  boolean isJdk(ClassFile file) {
    return ofJdk.contains(file);
  }

  boolean isTwin(ClassFile file) {
    return file.name.startsWith("java.") && !isJdk(file);
  }

  /** A top-level class may have a dollar sign in its own name. */
  String topLevel(String name) {
    for (int end = name.indexOf('$', 1); end > 0; end = name.indexOf('$', end + 1)) {
      if (file(name.substring(0, end)).isPresent()) {
        return name.substring(0, end);
      }
    }
    return name;
  }

  List<Type> parameters(String method) {
    return descriptors(method).map(this::type).toList();
  }

  Type result(String method) {
    return type(method.substring(method.lastIndexOf(')') + 1));
  }

  Type type(String descriptor) {
    return switch (descriptor.charAt(0)) {
      case 'V' -> Marker.VOID;
      case '[' -> arrayOf(type(descriptor.substring(1)));
      case 'L' -> named(descriptor.substring(1, descriptor.length() - 1));
      default -> primitive(descriptor.charAt(0));
    };
  }

  static ArrayType arrayOf(Type element) {
    return new ArrayType(element instanceof Marker ? new ClassType(element.javaName()) : element);
  }

  /** The same type as the front end for sources gives that class. */
  Type named(String name) {
    Type type = types.get(name);
    if (type == null) {
      // A record that holds itself finds this entry, and so has no device type.
      types.put(name, new ClassType(name));
      try {
        type =
            Marker.of(name)
                .or(() -> file(name).flatMap(this::deviceType))
                .orElse(new ClassType(name));
      } finally {
        types.remove(name);
      }
      types.put(name, type);
    }
    return type;
  }

  private Optional<Type> deviceType(ClassFile file) {
    if (file.is(ACC_ENUM) && file.parent.equals(Enum.class.getName())) {
      return Optional.of(
          new EnumType(
              file.name,
              file.fields.stream()
                  .filter(each -> each.is(ACC_ENUM))
                  .map(ClassFile.Member::name)
                  .toList()));
    } else if (file.is(ACC_ENUM)) {
      return Optional.of(named(file.parent));
    } else if (!file.parent.equals(Record.class.getName())) {
      return Optional.empty();
    }
    return RecordType.of(
        file.name,
        file.fields.stream()
            .filter(each -> !each.is(ACC_STATIC))
            .map(each -> new RecordType.Component(each.name(), type(each.descriptor())))
            .toList());
  }

  /** The JVM looks in a class, then in its interfaces, and then in its superclass. */
  Optional<FieldRef> field(Symbol.Reference field) {
    return field(field.owner(), field);
  }

  private Optional<FieldRef> field(String owner, Symbol.Reference wanted) {
    for (ClassFile file : files(owner)) {
      for (ClassFile.Member each : file.fields) {
        if (each.name().equals(wanted.name()) && each.descriptor().equals(wanted.descriptor())) {
          if (file.fields.stream().filter(other -> other.name().equals(each.name())).count() > 1) {
            throw new Untranslatable("two fields named " + each.name());
          }
          return Optional.of(field(file, each, wanted.owner()));
        }
      }
    }
    return file(owner).stream()
        .flatMap(file -> Stream.concat(file.interfaces.stream(), Stream.of(file.parent)))
        .filter(parent -> !parent.isEmpty())
        .flatMap(parent -> field(parent, wanted).stream())
        .findFirst();
  }

  FieldRef field(ClassFile file, ClassFile.Member field, String via) {
    boolean annotated =
        field.attributes().keySet().stream().anyMatch(name -> name.endsWith("Annotations"));
    return new FieldRef(
        file.name,
        via,
        field.name(),
        type(field.descriptor()),
        field.is(ACC_FINAL),
        annotated ? source.buffer(file.name, field.name()) : null);
  }

  /** Where an interface's method has several bodies, a virtual call chooses among them later. */
  Optional<Found> method(Symbol.Reference method) {
    List<ClassFile> searched = new ArrayList<>();
    for (String owner = ref(method).owner();
        !owner.isEmpty();
        owner = file(owner).map(file -> file.parent).orElse("")) {
      searched.addAll(files(owner));
      Optional<Found> found = first(files(owner), method);
      if (found.isPresent()) {
        return found;
      }
    }
    List<Found> inherited =
        searched.stream()
            .flatMap(this::interfaces)
            .distinct()
            .flatMap(file -> first(List.of(file), method).stream())
            .filter(found -> !found.member().is(ACC_STATIC))
            .toList();
    return inherited.stream()
        .filter(
            found ->
                inherited.stream()
                    .noneMatch(other -> interfaces(other.file()).anyMatch(found.file()::equals)))
        .findFirst();
  }

  /**
   * Whether another method differs from one only in its result, and no bridge joins them. The JVM
   * tells them apart, and a {@link MethodRef} does not.
   */
  boolean hasNamesake(ClassFile file, ClassFile.Member method) {
    if (isStable(file.name) || method.is(ACC_BRIDGE)) {
      return false;
    }
    String parameters = method.descriptor().substring(0, method.descriptor().indexOf(')') + 1);
    List<Found> alike =
        supertypes(file)
            .flatMap(each -> each.methods.stream().map(member -> new Found(each, member)))
            .filter(
                other ->
                    other.member().name().equals(method.name())
                        && other.member().descriptor().startsWith(parameters)
                        && !other.member().descriptor().equals(method.descriptor())
                        && (other.file().equals(file)
                            || !(method.is(ACC_STATIC | ACC_PRIVATE)
                                || other.member().is(ACC_STATIC | ACC_PRIVATE))))
            .toList();
    Set<String> unbridged = new HashSet<>();
    alike.forEach(other -> unbridged.add(other.member().descriptor()));
    alike.stream()
        .filter(other -> other.member().is(ACC_BRIDGE))
        .forEach(bridge -> unbridged.remove(bridge.member().descriptor()));
    return !unbridged.isEmpty();
  }

  private Stream<ClassFile> supertypes(ClassFile file) {
    return Stream.concat(
        Stream.of(file),
        Stream.concat(Stream.of(file.parent), file.interfaces.stream())
            .filter(name -> !name.isEmpty())
            .flatMap(name -> file(name).stream())
            .flatMap(this::supertypes));
  }

  private Stream<ClassFile> interfaces(ClassFile file) {
    return file.interfaces.stream()
        .flatMap(name -> files(name).stream())
        .flatMap(each -> Stream.concat(Stream.of(each), interfaces(each)));
  }

  private static Optional<Found> first(List<ClassFile> files, Symbol.Reference method) {
    return files.stream()
        .flatMap(
            file ->
                file
                    .method(method.name(), method.descriptor())
                    .map(member -> new Found(file, member))
                    .stream())
        .findFirst();
  }

  /**
   * Notes that a kernel rests on a method, as {@code Kernel.uses} has it. The JDK's results and
   * Kiln's own keep their meaning, so newer ones make no kernel stale.
   */
  void use(Found method, Map<String, String> uses) {
    ClassFile file = method.file();
    if (isStable(file.name)) {
      return;
    }
    UnaryOperator<String> noting =
        name -> {
          if (!isStable(name)) {
            uses.put(name + " ", "");
          }
          return name;
        };
    String descriptor = Digest.renamed(method.member().descriptor(), noting);
    uses.put(
        noting.apply(file.name) + " " + method.member().name() + " " + descriptor,
        Long.toHexString(Digest.of(file, method.member(), noting)));
  }

  static boolean isStable(String name) {
    return name.startsWith("java.") || name.startsWith(Type.KILN + "runtime.");
  }
}
