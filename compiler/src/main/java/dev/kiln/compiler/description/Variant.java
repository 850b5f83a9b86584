package dev.kiln.compiler.description;

import dev.kiln.compiler.collision.Owners;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.opencl.SourceFile;
import dev.kiln.compiler.plan.Entry;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.type.Marker;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One OpenCL program for a kernel. It compares by identity, so that back ends can cache by it
 * cheaply.
 *
 * @param finish the entry of a reduction's second stage, or empty
 * @param lines the first and the last line, counted from 1, of each of its parts in the source file
 * @param distinct whether it assumes that no written array shares memory with another input
 * @param merge the indexes that each work-item takes. Unless it is none, the ids start at 0.
 * @param threads the group that each index gets, whose ids start at 0 too; 0 unless it has tiles
 * @param overlapsTurns whether one of its loops {@linkplain Stmt.Loop#overlapsTurns does}
 * @param packed the numbers for which the parameters have no room. Unless it is empty, a buffer
 *     with a long for each comes before the arguments.
 */
public record Variant(
    String label,
    String entry,
    String finish,
    List<Integer> lines,
    boolean distinct,
    List<Term> conditions,
    Merge merge,
    int threads,
    boolean overlapsTurns,
    List<Argument> arguments,
    List<Argument> packed) {

  /**
   * A parameter of the entry.
   *
   * @param index the input or dimension that it comes from
   * @param path the positions of the record components that lead to a value
   */
  public record Argument(Kind kind, int index, List<Integer> path) {
    public Argument(Kind kind, int index) {
      this(kind, index, List.of());
    }

    /** The parameter of hand-written code that takes all of an input. */
    public static Argument whole(Input input) {
      Kind kind =
          input.use() == Input.Use.LOCAL
              ? Kind.LOCAL
              : input.use().isArray()
                  ? (input.type().isHandle() ? Kind.IMAGE : Kind.BUFFER)
                  : input.type().isHandle() ? Kind.SAMPLER : Kind.VALUE;
      return new Argument(kind, input.number());
    }
  }

  /** What a parameter of the entry is given. */
  public enum Kind {
    /** A primitive, or an enum's ordinal. */
    VALUE,
    /** The buffer that holds an array's elements. Arrays that share memory get the same one. */
    BUFFER,
    IMAGE,
    SAMPLER,
    /** The position in its buffer of element 0 of a one-dimensional array. */
    START,
    LENGTH,
    /**
     * A position and a length for each inner array, those of the outermost array's first. The
     * position of an innermost array counts elements of the buffer, and that of a middle one pairs
     * of this table.
     */
    ROWS,
    /** Local memory of at least one element. */
    LOCAL,
    ORIGIN,
    SIZE,
    END,
    /** A mask of the local memories that need zeros. */
    ZEROS,
    /**
     * Six zeros. The first fault stores its site plus 1, its work-item's indexes and two values.
     */
    FAULT,
    /** An int for each position that an array's indexes reach, all zero. */
    OWNERS,
    /** The same for each element of the buffer that holds the input, and all others in it. */
    BUFFER_OWNERS,
    /** Memory for each group: its result in a reduction, or what it needs to copy tiles. */
    PARTIALS,
    /** In a reduction, local memory with one result for each item. */
    SCRATCH
  }

  static Variant of(Plan plan, Plan.Variant variant, SourceFile source) {
    Entry entry = variant.entry();
    SourceFile.Printed printed = source.entry(plan, entry);
    return new Variant(
        entry.label(),
        printed.name(),
        plan.finish() == null ? "" : source.entry(plan, plan.finish()).name(),
        printed.lines(),
        variant.distinct(),
        variant.conditions(),
        variant.merge(),
        plan.threads(),
        overlapsTurns(entry.body()),
        entry.direct().stream().map(argument -> argument.accept(new Passing())).toList(),
        entry.packed().stream().map(argument -> argument.accept(new Passing())).toList());
  }

  private static boolean overlapsTurns(List<Stmt> body) {
    List<Stmt> all = new ArrayList<>(body);
    for (Expr part : Walk.withHelpers(body)) {
      if (part instanceof Expr.Call call) {
        all.addAll(call.helper().body());
      }
    }
    return Walk.statements(all, Stmt.Loop.class).stream().anyMatch(Stmt.Loop::overlapsTurns);
  }

  public static Variant handWritten(String entry, List<Argument> arguments) {
    return new Variant(
        "handwritten",
        entry,
        "",
        List.of(),
        false,
        List.of(),
        Merge.NONE,
        0,
        false,
        arguments,
        List.of());
  }

  /** Cuts its program from the lines of the source file. */
  public String program(List<String> source) {
    var text = new StringBuilder();
    for (int part = 0; part < lines.size(); part += 2) {
      for (String line : source.subList(lines.get(part) - 1, lines.get(part + 1))) {
        text.append(line).append('\n');
      }
    }
    return text.toString();
  }

  public boolean canFault() {
    return !arguments.isEmpty() && arguments.get(arguments.size() - 1).kind() == Kind.FAULT;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  /** Says what the runtime passes for a parameter. */
  private static final class Passing implements Entry.Visitor<Argument> {
    @Override
    public Argument visit(Entry.Scalar scalar) {
      Expr.Host host = scalar.value();
      Kind kind =
          switch (host.kind()) {
            case VALUE ->
                !host.type().isHandle()
                    ? Kind.VALUE
                    : host.type() == Marker.SAMPLER ? Kind.SAMPLER : Kind.IMAGE;
            case START -> Kind.START;
            case LENGTH -> Kind.LENGTH;
            case ORIGIN -> Kind.ORIGIN;
            case SIZE -> Kind.SIZE;
            case END -> Kind.END;
            case ZEROS -> Kind.ZEROS;
            case SPECIAL, SHORTEST, GROUP ->
                throw new IllegalArgumentException("No parameter: " + host);
          };
      return new Argument(kind, host.number(), host.path());
    }

    @Override
    public Argument visit(Entry.Pointer pointer) {
      Memory memory = pointer.memory();
      if (Owners.inputOf(memory) >= 0) {
        return new Argument(
            Owners.coversBuffer(memory) ? Kind.BUFFER_OWNERS : Kind.OWNERS, Owners.inputOf(memory));
      }
      return memory.input() < 0
          ? new Argument(memory.isBuffer() ? Kind.PARTIALS : Kind.SCRATCH, 0)
          : new Argument(memory.isBuffer() ? Kind.BUFFER : Kind.LOCAL, memory.input());
    }

    @Override
    public Argument visit(Entry.Start start) {
      return new Argument(Kind.START, start.memory().input());
    }

    @Override
    public Argument visit(Entry.Rows rows) {
      return new Argument(Kind.ROWS, rows.memory().input());
    }

    @Override
    public Argument visit(Entry.Fault fault) {
      return new Argument(Kind.FAULT, 0);
    }
  }
}
