package dev.kiln.processor.handwritten;

import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.source.SourceTree;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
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
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Refuses a Java method whose parameters cannot be those of the OpenCL kernel that it names. */
public final class SignatureCheck {
  private final Declarations declarations;
  private final KernelMethod kernel;
  private final TypeReader types;
  private final String entry;

  /** What some definition of the kernel may write. */
  private final Set<Parameter> written = new HashSet<>();

  private SignatureCheck(SourceTree source, KernelMethod kernel, TypeReader types) {
    declarations = new Declarations(source.texts().values());
    this.kernel = kernel;
    this.types = types;
    entry = kernel.method().getSimpleName().toString();
  }

  /** Finds and checks the OpenCL C of a kernel, whose class has that package and source file. */
  public static HandWritten run(
      KernelMethod kernel, TypeReader types, SourceFinder finder, String packageName, URI java)
      throws Unfit, IOException {
    var check = new SignatureCheck(finder.read(kernel.sources(), packageName, java), kernel, types);
    check.checkForms();
    check.checkDefinitions();
    return check.describe();
  }

  private void checkForms() throws Unfit {
    for (Parameter parameter : kernel.arguments()) {
      if (parameter.role() == Role.SPECIALIZED && !parameter.name().matches("\\w+")) {
        throw new Unfit(
            Problem.SOURCE_FORM,
            "take '@Specialize " + parameter.name() + "', which is no name for a C macro",
            "Use ASCII letters, digits and underscores");
      } else if (type(parameter) instanceof ArrayType array && array.dimensions() > 1) {
        throw new Unfit(
            Problem.SOURCE_FORM,
            "take " + text(parameter) + ", whose layout is Kiln's own",
            "Pass a one-dimensional array");
      }
    }
  }

  /** Conditions depend on the device, so it is enough that one definition fits. */
  private void checkDefinitions() throws Unfit {
    var definitions = declarations.kernels.getOrDefault(entry, List.of());
    String files = String.join(", ", kernel.sources());
    if (definitions.isEmpty() && declarations.mayHide(entry)) {
      written.addAll(kernel.arguments());
    } else if (definitions.isEmpty()) {
      String others = String.join(", ", declarations.kernels.keySet());
      throw new Unfit(
          Problem.SOURCE_KERNEL,
          files + " defines no kernel " + entry + (others.isEmpty() ? "" : ", only " + others),
          "Give the kernel and the method one name");
    } else {
      List<String> misfits = definitions.stream().map(this::pair).toList();
      if (!misfits.contains("")) {
        throw new Unfit(Problem.SOURCE_SIGNATURE, entry, files, misfits.get(0));
      }
    }
  }

  /** Says why the parameters do not fit; empty if they may. */
  private String pair(List<List<String>> formals) {
    if (formals.stream().anyMatch(declarations::isObscure)) {
      written.addAll(kernel.arguments());
      return "";
    }
    Deque<List<String>> left = new ArrayDeque<>(formals);
    long needed = kernel.arguments().stream().filter(p -> p.role() != Role.SPECIALIZED).count();
    for (Parameter parameter : kernel.parameters()) {
      if (parameter.role() == Role.FIXED_LOCAL) {
        // The OpenCL C may take such memory as a parameter, or declare it in its body.
        if (left.size() > needed && mayTake(left.element(), parameter)) {
          left.remove();
        }
      } else if (parameter.role().isArgument() && parameter.role() != Role.SPECIALIZED) {
        if (left.isEmpty()) {
          return "it has no parameter for " + text(parameter);
        } else if (!mayTake(left.element(), parameter)) {
          return text(left.element()) + " cannot take " + text(parameter);
        }
        List<String> formal = left.remove();
        needed--;
        if (type(parameter) == Marker.IMAGE
            ? has(declarations.words(formal), "(__)?(write_only|read_write)")
            : !declarations.isReadOnly(formal)) {
          written.add(parameter);
        }
      }
    }
    return left.isEmpty() ? "" : "Java has no parameter for " + text(left.element());
  }

  private boolean mayTake(List<String> formal, Parameter parameter) {
    Set<String> words = declarations.words(formal);
    boolean pointer = has(words, "[*\\[]");
    Type type = type(parameter);
    if (!(type instanceof ArrayType array)) {
      return type instanceof Marker
          ? words.contains(type == Marker.IMAGE ? "image2d_t" : "sampler_t")
          : !pointer && has(words, spelling(type));
    }
    Type element = array.leaf();
    String members = Declarations.MEMBER + (element == Primitive.BYTE ? ".*" : lanes(element));
    return pointer
        && Collections.frequency(formal, "*") < 2
        && has(words, parameter.role() == Role.ARRAY ? "(__)?(global|constant)" : "(__)?local")
        && has(
            words,
            element instanceof RecordType
                ? spelling(element)
                : "void|" + lanes(element) + "|" + members);
  }

  private static String lanes(Type type) {
    return type instanceof RecordType ? "" : "(" + spelling(type) + ")(2|3|4|8|16)?";
  }

  /** The words that C has for a type. Java has no unsigned types, so one stands for both signs. */
  private static String spelling(Type type) {
    if (type instanceof RecordType record) {
      Type first = record.components().isEmpty() ? type : record.components().get(0).type();
      return "struct|union"
          + (first instanceof Primitive
              ? "|(" + spelling(first) + ")" + record.components().size()
              : "");
    }
    return switch ((Primitive) type.stored()) {
      case BOOLEAN, BYTE -> "u?char|bool";
      case SHORT -> "u?short|half";
      case CHAR -> "u?short";
      case INT -> "u?int|enum";
      case LONG -> "u?long";
      default -> type.javaName();
    };
  }

  private HandWritten describe() {
    List<Input> inputs = new ArrayList<>();
    List<KernelSpec.FixedLocal> locals = new ArrayList<>();
    for (Parameter parameter : kernel.parameters()) {
      Type type = type(parameter);
      if (parameter.role() == Role.FIXED_LOCAL) {
        int length = parameter.shape().stream().reduce(1, (a, b) -> a * b);
        Type flat = new ArrayType(((ArrayType) type).leaf());
        locals.add(new KernelSpec.FixedLocal(inputs.size(), parameter.name(), flat, length));
      } else if (parameter.role().isArgument()) {
        inputs.add(
            Input.argument(inputs.size(), parameter.name(), type, use(parameter, type), false));
      }
    }
    return new HandWritten(new KernelSpec.HandWritten(entry, kernel.sources(), locals), inputs);
  }

  private Input.Use use(Parameter parameter, Type type) {
    if (parameter.role() == Role.SPECIALIZED) {
      return Input.Use.SPECIAL;
    } else if (parameter.role() == Role.SIZED_LOCAL) {
      return Input.Use.LOCAL;
    } else if (type instanceof ArrayType || type == Marker.IMAGE) {
      return written.contains(parameter) ? Input.Use.READWRITE : Input.Use.READ;
    }
    return Input.Use.VALUE;
  }

  private Type type(Parameter parameter) {
    return types.read(parameter.element().asType()).orElseThrow();
  }

  private static boolean has(Set<String> words, String pattern) {
    return words.stream().anyMatch(Pattern.compile(pattern).asMatchPredicate());
  }

  private static String text(Parameter parameter) {
    String type = parameter.element().asType().toString().replaceAll("(\\w+\\.)+", "");
    return (parameter.role() == Role.SIZED_LOCAL ? "'@Local " : "'")
        + type
        + " "
        + parameter.name()
        + "'";
  }

  private static String text(List<String> tokens) {
    return "'" + String.join(" ", tokens).replace("* ", "*") + "'";
  }
}
