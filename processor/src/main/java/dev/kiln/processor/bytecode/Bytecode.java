package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import dev.kiln.compiler.classfile.ClassFile;
import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.MethodRef;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The classes and methods of class files, as trees. */
public final class Bytecode {
  private final Linkage linkage;
  private final Map<MethodRef, Optional<Linked>> methods = new HashMap<>();

  private final Map<String, Optional<ClassModel>> models = new HashMap<>();

  public Bytecode(ClassSource source) {
    linkage = new Linkage(source);
  }

  /** Whether kernels run code of Kiln's for some methods of one of the JDK's classes. */
  public static boolean hasTwin(String name) {
    return Jdk.twin(name).isPresent();
  }

  /**
   * Empty if its class or the method is missing, or if it is the JDK's and Kiln does not take it.
   */
  public Optional<Linked> method(MethodRef ref) {
    Optional<Linked> method = methods.get(ref);
    if (method == null && ref.name().startsWith(MethodRef.FIELD)) {
      method = new ConstantLambdas(linkage).maker(ref);
      methods.put(ref, method);
    } else if (method == null) {
      method =
          declared(ref)
              .or(() -> declared(onAnyArray(ref)).filter(found -> linkage.isTwin(found.file())))
              .map(found -> new MethodTranslator(linkage, ref, found).translate());
      methods.put(ref, method);
    }
    return method;
  }

  private Optional<Linkage.Found> declared(MethodRef ref) {
    return linkage.files(ref.owner()).stream()
        .filter(file -> !linkage.isJdk(file) || Jdk.takes(ref.owner(), ref.name()))
        .flatMap(file -> named(file, ref).map(member -> new Linkage.Found(file, member)).stream())
        .findFirst();
  }

  /** A twin has one method for the arrays of all primitives. */
  private static MethodRef onAnyArray(MethodRef ref) {
    return new MethodRef(
        ref.owner(),
        ref.name(),
        ref.parameters().stream()
            .map(type -> type.matches("[a-z]+\\[]") ? ClassType.OBJECT.javaName() : type)
            .toList());
  }

  /** A bridge that differs only in its result calls the other method. */
  private static Optional<ClassFile.Member> named(ClassFile file, MethodRef ref) {
    return file.methods.stream()
        .filter(each -> each.name().equals(ref.name()) && ref(file, each).equals(ref))
        .min(Comparator.comparing(each -> each.is(ACC_BRIDGE)));
  }

  private static MethodRef ref(ClassFile file, ClassFile.Member method) {
    return Linkage.ref(new Symbol.Reference(file.name, method.name(), method.descriptor()));
  }

  /** The classes that initialisers and constructors make on the way to assigning a field. */
  public List<String> madeFor(FieldRef field) {
    return new Factories(linkage).madeFor(field);
  }

  /** The classes that a static method may make. */
  public List<String> madeBy(MethodRef factory) {
    return declared(factory).map(new Factories(linkage)::madeBy).orElse(List.of());
  }

  /** Empty if the class is missing. */
  public Optional<ClassModel> model(String name) {
    Optional<ClassModel> model = models.get(name);
    if (model == null) {
      model = linkage.file(name).map(this::model);
      models.put(name, model);
    }
    return model;
  }

  private ClassModel model(ClassFile own) {
    List<ClassFile> files = linkage.files(own.name);
    // A twin with fields is what a kernel makes, even where the JDK has an interface.
    ClassFile state =
        files.stream()
            .filter(file -> file.fields.stream().anyMatch(each -> !each.is(ACC_STATIC)))
            .findFirst()
            .orElse(own);
    Type type = linkage.named(own.name);
    type = type.javaName().equals(own.name) ? type : new ClassType(own.name);
    return new ClassModel(
        type,
        state.is(ACC_INTERFACE)
            ? ClassModel.Kind.INTERFACE
            : state.is(ACC_ABSTRACT)
                ? ClassModel.Kind.ABSTRACT
                : state.is(ACC_FINAL) ? ClassModel.Kind.FINAL : ClassModel.Kind.OPEN,
        own.parent,
        own.interfaces,
        own.permitted(),
        state.fields.stream()
            .filter(each -> !each.is(ACC_STATIC))
            .map(each -> linkage.field(state, each, own.name))
            .toList(),
        files.stream()
            .flatMap(
                file ->
                    file.methods.stream()
                        .filter(each -> isVirtual(file, each))
                        .map(each -> ref(file, each)))
            .distinct()
            .toList(),
        type instanceof EnumType constants ? new Enums(linkage).bodies(own, constants) : Map.of());
  }

  private static boolean isVirtual(ClassFile file, ClassFile.Member method) {
    if (method.is(ACC_STATIC | ACC_PRIVATE | ACC_ABSTRACT) || method.name().startsWith("<")) {
      return false;
    } else if (method.is(ACC_BRIDGE)) {
      // One that only changes the result of a virtual call would seem to call itself.
      MethodRef own = ref(file, method);
      return named(file, own).filter(each -> each.is(ACC_ABSTRACT)).isEmpty()
          && file.code(method).stream()
              .flatMap(code -> code.instructions().stream())
              .filter(each -> each.opcode() == INVOKEVIRTUAL || each.opcode() == INVOKEINTERFACE)
              .noneMatch(
                  each ->
                      each.constant() instanceof Symbol.Reference called
                          && Linkage.ref(called).in(file.name).equals(own));
    }
    return !file.parent.equals(Record.class.getName())
        || file.code(method).stream()
            .flatMap(code -> code.instructions().stream())
            .noneMatch(
                each ->
                    each.constant() instanceof Symbol.Dynamic site
                        && site.bootstrap().owner().equals("java.lang.runtime.ObjectMethods"));
  }
}
