package dev.kiln.compiler.plan;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Verifier;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * An OpenCL kernel function.
 *
 * @param exclusive whether it is known that nothing else reaches what is written in a memory
 */
public record Entry(
    String label, List<Argument> arguments, List<Stmt> body, Predicate<Memory> exclusive) {

  /** OpenCL promises room for only 1,024 bytes of arguments, and each may take eight. */
  private static final int MOST_ARGUMENTS = 128;

  /** A parameter. */
  public sealed interface Argument {
    <R> R accept(Visitor<R> visitor);
  }

  /** A function of each kind of parameter. */
  public interface Visitor<R> {
    R visit(Scalar scalar);

    R visit(Pointer pointer);

    R visit(Start start);

    R visit(Rows rows);

    R visit(Fault fault);
  }

  /** A number. */
  public record Scalar(Expr.Host value) implements Argument {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A buffer, or local memory of a size that the host chooses. */
  public record Pointer(Memory memory) implements Argument {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Where in its buffer an array starts. */
  public record Start(Memory memory) implements Argument {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The table of an array's rows. */
  public record Rows(Memory memory) implements Argument {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Where a fault is recorded. */
  public record Fault() implements Argument {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** An entry that takes what its body uses, in the order of the kernel's inputs. */
  static Entry of(String label, Kernel kernel, List<Stmt> body, Predicate<Memory> exclusive) {
    List<Expr.Row> rows = Walk.expressions(Verifier.after("tidying", body), Expr.Row.class);
    List<Expr.Host> hosts =
        Walk.expressions(body, Expr.Host.class).stream()
            .distinct()
            .filter(host -> host.kind() != Expr.Host.Kind.SPECIAL)
            .sorted(Comparator.comparing(Expr.Host::kind).thenComparing(Expr.Host::number))
            .toList();
    Set<Memory> memories = Walk.accessed(body);
    List<Argument> arguments = new ArrayList<>();
    for (Input input : kernel.inputs()) {
      memories.stream()
          .filter(memory -> memory.input() == input.number())
          .forEach(
              memory -> {
                arguments.add(new Pointer(memory));
                if (kernel.isFlatBuffer(memory)) {
                  arguments.add(new Start(memory));
                }
              });
      rows.stream()
          .filter(row -> row.memory().input() == input.number())
          .findFirst()
          .ifPresent(row -> arguments.add(new Rows(row.memory())));
      hosts.stream()
          .filter(host -> !host.isOfRange() && host.number() == input.number())
          .map(Scalar::new)
          .forEach(arguments::add);
    }
    hosts.stream().filter(Expr.Host::isOfRange).map(Scalar::new).forEach(arguments::add);
    memories.stream()
        .filter(memory -> memory.input() < 0 && memory.shape().isEmpty())
        .sorted(Comparator.comparing(Memory::name))
        .map(Pointer::new)
        .forEach(arguments::add);
    if (Walk.has(body, Stmt.Report.class)) {
      arguments.add(new Fault());
    }
    return new Entry(label, arguments, body, exclusive);
  }

  /**
   * The arguments that come in a table of longs, which is then the first parameter. That is every
   * number if there are too many arguments, and otherwise none.
   */
  public List<Argument> packed() {
    return arguments.stream().filter(this::isPacked).toList();
  }

  /** The arguments that are parameters of their own. */
  public List<Argument> direct() {
    return arguments.stream().filter(argument -> !isPacked(argument)).toList();
  }

  private boolean isPacked(Argument argument) {
    return arguments.size() > MOST_ARGUMENTS
        && (argument instanceof Start
            || (argument instanceof Scalar scalar && !scalar.value().type().isHandle()));
  }

  public Entry with(List<Stmt> newBody) {
    return new Entry(label, arguments, newBody, exclusive);
  }

  /** The same entry for arrays that start where their buffers do. */
  Entry atBufferStarts(String newLabel) {
    return new Entry(
        newLabel,
        arguments.stream().filter(argument -> !(argument instanceof Start)).toList(),
        body,
        exclusive);
  }
}
