package dev.kiln.compiler.opencl;

import dev.kiln.compiler.builtin.Instructions;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.plan.Entry;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints one function: its signature, the memory that it declares, and its body. */
final class FunctionWriter {
  private static final int WIDEST_LOAD = 16;

  private static final String QUIET_LENGTHS =
      """
      #ifdef __clang__
      #pragma clang diagnostic ignored "-Wconstant-logical-operand"
      #endif
      """;

  private static final int WIDTH = 100;

  private final SourceFile file;
  private final boolean fast;
  private final Names names = new Names();
  private final ExpressionWriter expressions;
  private final StringBuilder out = new StringBuilder();

  /** The widest vector that is read or written in one piece, by memory. */
  private final Map<Memory, Type> alignments = new HashMap<>();

  private final Set<Memory> atomics = new HashSet<>();
  private final Set<Memory> addressed = new HashSet<>();

  FunctionWriter(SourceFile file, boolean fast) {
    this.file = file;
    this.fast = fast;
    expressions = new ExpressionWriter(file, names, fast);
  }

  static String fault(Names names) {
    return names.of(new Entry.Fault(), "fault");
  }

  String helper(String name, Helper helper) {
    Optional<String> instructions = Instructions.code(helper.at(), fast);
    for (int i = 0; instructions.isPresent() && i < helper.parameters().size(); i++) {
      names.fix(helper.parameters().get(i), "abc".substring(i, i + 1));
    }
    List<String> parameters =
        helper.parameters().stream()
            .map(p -> file.types.of(p.type()) + " " + expressions.name(p))
            .toList();
    StatementWriter body =
        open(
            helper.at(),
            file.outlined.contains(helper) ? "__attribute__((noinline))\n" : "",
            "static " + file.types.of(helper.result()) + " " + name,
            parameters.isEmpty() ? List.of("void") : parameters,
            "");
    instructions.ifPresentOrElse(out::append, () -> body.write(DeepExpressions.cut(helper.body())));
    return out.append("}\n").toString();
  }

  String entry(String name, Kernel kernel, Entry entry) {
    findAlignments(entry.body());
    Walk.statements(entry.body(), Stmt.Instruction.class).stream()
        .flatMap(instruction -> instruction.expressions().stream())
        .forEach(place -> addressed.add(((Expr.Load) place).memory()));
    Walk.statements(entry.body(), Stmt.Atomic.class)
        .forEach(atomic -> atomics.add(atomic.memory()));
    Set<Memory> written = Walk.written(entry.body());
    Predicate<Memory> restrict =
        Restrict.isSafe(kernel.body()) ? entry.exclusive() : memory -> false;
    List<Entry.Argument> packed = entry.packed();
    List<String> parameters = new ArrayList<>();
    if (!packed.isEmpty()) {
      parameters.add("global const long *restrict kiln_arguments");
    }
    entry.direct().forEach(argument -> parameters.add(parameter(argument, written, restrict)));
    String group =
        kernel.group().isEmpty()
            ? ""
            : IntStream.range(0, 3)
                .mapToObj(d -> d < kernel.group().size() ? kernel.group().get(d).toString() : "1")
                .collect(Collectors.joining(", ", "__attribute__((reqd_work_group_size(", ")))\n"));
    boolean sharesBuffers = kernel.reducer() == null && written.stream().anyMatch(Memory::isBuffer);
    StatementWriter body =
        open(
            kernel.at(),
            new SubgroupSupport(file).attribute(entry.body()) + group,
            "kernel void " + name,
            parameters,
            "CLK_LOCAL_MEM_FENCE" + (sharesBuffers ? " | CLK_GLOBAL_MEM_FENCE" : ""));
    for (int i = 0; i < packed.size(); i++) {
      body.line(
          parameter(packed.get(i), written, restrict) + " = " + unpack(packed.get(i), i) + ";");
    }
    declare(entry.body(), body);
    for (Entry.Argument argument : entry.arguments()) {
      if (argument instanceof Entry.Start start) {
        body.line(expressions.name(start.memory()) + " += " + start(start) + ";");
      } else if (argument instanceof Entry.Pointer pointer && asVectors(pointer.memory()) != null) {
        String type = "local " + file.types.stored(pointer.memory().element()) + " *";
        body.line(
            type
                + expressions.name(pointer.memory())
                + " = ("
                + type
                + ") "
                + asVectors(pointer.memory())
                + ";");
      }
    }

    body.writeKernel(DeepExpressions.cut(entry.body()));
    return out.append("}\n").toString();
  }

  private void findAlignments(List<Stmt> body) {
    BinaryOperator<Type> wider = BinaryOperator.maxBy(Comparator.comparingInt(Type::bytes));
    for (Expr part : Walk.expressions(body)) {
      if (part instanceof Expr.Load load && load.alignment() > 1) {
        alignments.merge(load.memory(), load.type(), wider);
      }
    }
    for (Stmt statement : Walk.statements(body)) {
      if (statement instanceof Stmt.Store store && store.alignment() > 1) {
        alignments.merge(store.memory(), store.value().type(), wider);
      }
    }
  }

  /** A driver aligns local memory that the host sizes only as its parameter's type asks. */
  private @Nullable String asVectors(Memory memory) {
    return memory.space() == Memory.Space.LOCAL && alignments.containsKey(memory)
        ? names.of(List.of(memory, "vectors"), memory.name() + "_vectors")
        : null;
  }

  private StatementWriter open(
      Position at, String attribute, String start, List<String> parameters, String fences) {
    out.append("// ").append(Names.printable(at.fileAndLine())).append('\n').append(attribute);
    var line = new StringBuilder(start).append('(');
    for (int i = 0; i < parameters.size(); i++) {
      if (i > 0 && line.length() + parameters.get(i).length() + 4 > WIDTH) {
        out.append(line).append('\n');
        line = new StringBuilder("   ");
      }
      line.append(i == 0 ? "" : " ")
          .append(parameters.get(i))
          .append(i + 1 < parameters.size() ? "," : "");
    }
    out.append(line).append(") {\n");
    var body = new StatementWriter(file, names, expressions, fences, out);
    if (fast) {
      body.line("#pragma OPENCL FP_CONTRACT ON");
    }
    return body;
  }

  private String parameter(
      Entry.Argument argument, Set<Memory> written, Predicate<Memory> restrict) {
    return argument.accept(
        new Entry.Visitor<String>() {
          @Override
          public String visit(Entry.Scalar scalar) {
            return file.types.stored(scalar.value().type())
                + " "
                + expressions.name(scalar.value());
          }

          @Override
          public String visit(Entry.Pointer pointer) {
            Memory memory = pointer.memory();
            if (asVectors(memory) != null) {
              return "local "
                  + file.types.stored(Objects.requireNonNull(alignments.get(memory)))
                  + " *"
                  + asVectors(memory);
            }
            boolean global = memory.space() == Memory.Space.GLOBAL;
            return CTypes.space(memory)
                + (global && !written.contains(memory) ? " const " : " ")
                + file.types.stored(memory.element())
                + (global && restrict.test(memory) ? " *restrict " : " *")
                + expressions.name(memory);
          }

          @Override
          public String visit(Entry.Start start) {
            return "int " + start(start);
          }

          @Override
          public String visit(Entry.Rows rows) {
            return "global const int *restrict " + expressions.rows(rows.memory());
          }

          @Override
          public String visit(Entry.Fault fault) {
            return "global int *" + fault(names);
          }
        });
  }

  private static String unpack(Entry.Argument argument, int place) {
    String bits = "kiln_arguments[" + place + "]";
    Type type = argument instanceof Entry.Scalar scalar ? scalar.value().type() : Primitive.INT;
    return type.equals(Primitive.FLOAT)
        ? "as_float((int) " + bits + ")"
        : type.equals(Primitive.DOUBLE) ? "as_double(" + bits + ")" : bits;
  }

  private String start(Entry.Start start) {
    return names.of(start, start.memory().name() + "_start");
  }

  private void declare(List<Stmt> statements, StatementWriter body) {
    List<Expr> parts = Walk.expressions(statements);
    for (Expr part :
        new LinkedHashSet<>(
            parts.stream()
                .filter(e -> e instanceof Expr.Host host && host.kind() == Expr.Host.Kind.SPECIAL)
                .toList())) {
      Expr.Host host = (Expr.Host) part;
      String value =
          ((Primitive) host.type()).isFloating()
              ? "as_" + host.type().javaName() + "(" + macro(host) + ")"
              : macro(host);
      body.line(file.types.of(host.type()) + " " + expressions.name(host) + " = " + value + ";");
    }
    Stream.concat(Walk.written(statements).stream(), Walk.read(statements).stream())
        .distinct()
        .filter(memory -> !memory.shape().isEmpty())
        .forEach(
            memory ->
                body.line(
                    (memory.space() == Memory.Space.LOCAL ? "local " : "")
                        + file.types.stored(memory.element())
                        + " "
                        + expressions.name(memory)
                        + "["
                        + length(memory)
                        + "]"
                        + alignment(memory)
                        + ";"));
  }

  private String alignment(Memory memory) {
    int bytes = alignments.containsKey(memory) ? alignments.get(memory).bytes() : 0;
    if (memory.space() == Memory.Space.LOCAL && addressed.contains(memory)) {
      bytes = MatrixSupport.ALIGNMENT;
    } else if (memory.space() == Memory.Space.LOCAL
        && memory.element() instanceof Primitive element
        && memory.length() instanceof Expr.Literal length
        && length.value().bits() * element.bytes() % WIDEST_LOAD == 0) {
      // A driver can then join the loads of neighbours.
      bytes = Math.max(bytes, WIDEST_LOAD);
    } else if (swapsWords(memory)) {
      bytes = Math.max(bytes, Integer.BYTES);
    }
    return bytes == 0 ? "" : " __attribute__((aligned(" + bytes + ")))";
  }

  private boolean swapsWords(Memory memory) {
    return atomics.contains(memory)
        && memory.element().bytes() < Integer.BYTES
        && memory.element() instanceof Primitive;
  }

  private static String macro(Expr.Host special) {
    return "KILN_SPECIAL_" + special.number();
  }

  /**
   * C wants a positive constant. The kernel faults before it uses an array whose length is out of
   * range.
   */
  private String length(Memory memory) {
    Expr length = memory.length();
    if (length instanceof Expr.Literal literal) {
      // An atomic update of a byte or a short swaps the whole word round it.
      int step = swapsWords(memory) ? Integer.BYTES / memory.element().bytes() : 1;
      return String.valueOf((Math.max(literal.value().bits(), 1) + step - 1) / step * step);
    }
    file.support.define("computed lengths", () -> QUIET_LENGTHS);
    var macros = new Names();
    for (Expr part : Walk.expressions(List.of(new Stmt.Evaluate(length)))) {
      if (part instanceof Expr.Host host) {
        macros.fix(host, macro(host));
      }
    }
    String text = new ExpressionWriter(file, macros, fast).code(length).within(Code.SUM);
    return "(uint) (" + text + ") - 1 < " + memory.mostPrivateElements() + " ? " + text + " : 1";
  }
}
