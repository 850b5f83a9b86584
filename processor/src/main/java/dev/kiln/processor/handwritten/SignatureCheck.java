package dev.kiln.processor.handwritten;

import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.model.Parameter;
import dev.kiln.processor.model.Parameter.Role;
import dev.kiln.processor.model.TypeReader;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Pairs the parameters of a Java method with those of the OpenCL kernel that it names. */
public final class SignatureCheck {
  private final Declarations declarations;
  private final KernelMethod kernel;
  private final TypeReader types;
  private final String entry;
  private final Deque<List<String>> left;
  private final List<CParameter> matched = new ArrayList<>();
  private final List<Input> inputs = new ArrayList<>();
  private final List<Variant.Argument> arguments = new ArrayList<>();

  private SignatureCheck(
      Declarations declarations,
      KernelMethod kernel,
      TypeReader types,
      List<List<String>> formals) {
    this.declarations = declarations;
    this.kernel = kernel;
    this.types = types;
    entry = kernel.method().getSimpleName().toString();
    left = new ArrayDeque<>(formals);
  }

  /** Finds and checks the OpenCL C of a kernel, whose class has that package and source file. */
  public static HandWritten run(
      KernelMethod kernel, TypeReader types, SourceFinder finder, String packageName, URI java)
      throws Unfit, IOException {
    var declarations = new Declarations();
    for (String file : kernel.sources()) {
      declarations.add(file, finder.read(file, packageName, java));
    }
    String entry = kernel.method().getSimpleName().toString();
    Map<String, List<List<List<String>>>> kernels = declarations.kernels();
    Unfit unfit =
        new Unfit(
            Problem.SOURCE_KERNEL,
            String.join(", ", kernel.sources())
                + " defines no kernel "
                + entry
                + (kernels.isEmpty() ? "" : ", only " + String.join(", ", kernels.keySet())),
            "Give the kernel and the method one name. For a kernel that a macro writes, use Device.compile");
    for (List<List<String>> formals : kernels.getOrDefault(entry, List.of())) {
      try {
        return new SignatureCheck(declarations, kernel, types, formals).pair();
      } catch (Unfit e) {
        unfit = e;
      }
    }
    throw unfit;
  }

  private HandWritten pair() throws Unfit {
    long needed = kernel.arguments().stream().filter(p -> p.role() != Role.SPECIALIZED).count();
    for (Parameter parameter : kernel.parameters()) {
      Type type = types.read(parameter.element().asType()).orElseThrow();
      switch (parameter.role()) {
        case INDEX, WORK_ITEM -> {}
        case SPECIALIZED -> special(parameter, type);
        case FIXED_LOCAL -> fixedLocal(parameter, ((ArrayType) type).leaf(), left.size() > needed);
        case SIZED_LOCAL, ARRAY, VALUE -> {
          argument(parameter, type);
          needed--;
        }
      }
    }
    if (!left.isEmpty()) {
      throw mismatch("Java has no parameter for '" + text(left.element()) + "'");
    }
    List<String> formals = matched.stream().map(CParameter::toString).toList();
    String prototype =
        "kernel void "
            + entry
            + "("
            + (formals.isEmpty() ? "void" : String.join(", ", formals))
            + ");";
    return new HandWritten(entry, kernel.sources(), prototype, inputs, arguments);
  }

  /** Its name goes into the driver's options, as that of a macro. */
  private void special(Parameter parameter, Type type) throws Unfit {
    if (!parameter.name().matches("\\w+")) {
      throw new Unfit(
          Problem.SOURCE_FORM,
          "take '@Specialize " + parameter.name() + "', which is no name for a C macro",
          "Use ASCII letters, digits and underscores");
    }
    inputs.add(Input.argument(inputs.size(), parameter.name(), type, Input.Use.SPECIAL, false));
  }

  /** The OpenCL C may take such memory as a parameter, or declare it in its body. */
  private void fixedLocal(Parameter parameter, Type element, boolean spare) {
    if (spare
        && !(element instanceof RecordType)
        && next(c -> c.pointsTo(element, true)).isPresent()) {
      arguments.add(
          new Variant.Argument(
              Variant.Kind.LOCALBYTES,
              parameter.shape().stream().reduce(element.bytes(), (a, b) -> a * b)));
    }
  }

  private void argument(Parameter parameter, Type type) throws Unfit {
    String java =
        parameter.element().asType().toString().replaceAll("(\\w+\\.)+", "")
            + " "
            + parameter.name();
    if (type instanceof ArrayType array
        ? array.dimensions() > 1 || array.leaf() instanceof RecordType
        : type instanceof RecordType record && !record.isVector()) {
      throw new Unfit(
          Problem.SOURCE_FORM,
          "take '" + java + "', whose layout is Kiln's own",
          "Pass primitives, enums, vectors, images, samplers and one-dimensional arrays of primitives");
    }
    boolean local = parameter.role() == Role.SIZED_LOCAL;
    String formal = left.isEmpty() ? "" : text(left.element());
    CParameter c =
        next(found ->
                type instanceof ArrayType array
                    ? found.pointsTo(array.leaf(), local)
                    : found.takes(type))
            .orElseThrow(
                () ->
                    mismatch(
                        formal.isEmpty()
                            ? "it has no parameter for '" + java + "'"
                            : "'"
                                + formal
                                + "' cannot take "
                                + (local ? "'@Local " : "'")
                                + java
                                + "'"));
    Input.Use use =
        local
            ? Input.Use.LOCAL
            : !Input.Use.ordinary(type).isArray()
                ? Input.Use.VALUE
                : c.writes() ? Input.Use.READWRITE : Input.Use.READ;
    var input =
        Input.argument(inputs.size(), parameter.name(), type, use, c.space().equals("constant"));
    arguments.add(Variant.Argument.whole(input));
    inputs.add(input);
  }

  /** Takes the next parameter of the OpenCL C, if one of its readings passes a test. */
  private Optional<CParameter> next(Predicate<CParameter> fits) {
    Optional<CParameter> found =
        Optional.ofNullable(left.peek()).stream()
            .flatMap(tokens -> declarations.readings(withoutName(tokens)).stream())
            .map(CParameter::of)
            .filter(fits)
            .findFirst();
    if (found.isPresent()) {
      left.remove();
      matched.add(found.get());
    }
    return found;
  }

  /** It also turns {@code float x[]} into a pointer. */
  private static List<String> withoutName(List<String> tokens) {
    int bracket = tokens.indexOf("[");
    List<String> type =
        new ArrayList<>(
            tokens.subList(0, Math.max(0, (bracket < 0 ? tokens.size() : bracket) - 1)));
    if (bracket >= 0) {
      type.add("*");
    }
    return type;
  }

  private static String text(List<String> tokens) {
    return String.join(" ", tokens).replace("* ", "*");
  }

  private Unfit mismatch(String detail) {
    return new Unfit(Problem.SOURCE_SIGNATURE, entry, String.join(", ", kernel.sources()), detail);
  }
}
