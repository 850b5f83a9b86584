package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Origin;
import dev.kiln.compiler.ir.PrintLog;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a call on {@code System.out} or {@code System.err} to an entry of the {@link PrintLog}.
 */
final class Printing {
  private final Lowering lowering;
  private final Emitter out;
  private final Memory log;

  Printing(Lowering lowering) {
    this.lowering = lowering;
    out = lowering.out;
    var array =
        (Value.Array)
            lowering.scope.input(
                "prints",
                new ArrayType(Primitive.INT),
                Input.Source.PRINTS,
                "",
                "",
                Input.Buffer.COPIED);
    log = array.places().get(0).memory();
  }

  /** To drop a step that may throw could hide its exception, so that ends the launch. */
  void print(Recipe step, List<Expr> words, boolean mayThrow, Position at) {
    Recipe call = mayThrow ? Recipe.of(Recipe.Kind.REQUIRED, "", "", List.of(step)) : step;
    boolean noted = call.has(Recipe.Kind.NOTED);
    Site site =
        lowering.scope.site("", noted ? Notes.around(call) : call, lowering.frame.trailFrom(at));
    Expr latest = noted ? lowering.notes.latest(Integer.MAX_VALUE) : Build.ZERO;
    List<Expr> notesHeader = noted ? lowering.notes.header(latest, latest) : List.of();
    int before = PrintLog.ENTRY_HEADER + notesHeader.size();
    if (before + words.size() + Recipe.MOST_NOTED > PrintLog.LARGEST_ENTRY) {
      lowering.refuse(at, Problem.TOO_LARGE, "This prints too many values at once");
    }
    Expr size = Build.offset(latest, Build.integer(before + words.size()));
    List<Expr> first = new ArrayList<>(List.of(size, Build.integer(site.number())));
    IntStream.range(0, 3).forEach(d -> first.add(new Expr.Id(Expr.Id.Kind.GLOBAL_ID, d)));
    first.addAll(notesHeader);

    var entry = new Variable("entry", Primitive.INT, false);
    out.emit(new Stmt.Declare(entry, null));
    out.emit(atomic(entry, AtomicOperation.ADD, PrintLog.NEXT, size));
    List<Stmt> writes = stores(entry.get(), first);
    Expr rest = Build.offset(entry.get(), Build.integer(before));
    if (noted) {
      var index = new Variable("at", Primitive.INT, true);
      writes.addAll(
          Build.count(
              index,
              Build.ZERO,
              latest,
              Build.ONE,
              0,
              List.of(
                  Build.store(
                      log,
                      Build.offset(rest, index.get()),
                      lowering.notes.word(latest, index.get())))));
    }
    writes.addAll(stores(Build.offset(rest, latest), words));
    Expr length = Expr.Host.of(Expr.Host.Kind.LENGTH, log);
    out.emit(
        new Stmt.If(
            Build.binary(
                Operator.LESS_EQUAL, entry.get(), Build.binary(Operator.SUBTRACT, length, size)),
            writes,
            List.of(
                atomic(null, AtomicOperation.MIN, PrintLog.NEXT, length),
                atomic(null, AtomicOperation.MIN, PrintLog.FULL_AT, entry.get()),
                mayThrow
                    ? full(at)
                    : atomic(null, AtomicOperation.ADD, PrintLog.DROPPED, Build.ONE))));
  }

  private Stmt full(Position at) {
    Site site =
        lowering.site(
            "dev.kiln.KilnException",
            "The host must make this text to see whether that throws, and the launch has sent too much. Make it in fewer work-items, or raise kiln.print.mebibytes",
            at);
    return new Stmt.Fault(lowering.exceptions.uncatchable(site), Build.ZERO, Build.ZERO);
  }

  private List<Stmt> stores(Expr start, List<Expr> words) {
    List<Stmt> stores = new ArrayList<>();
    words.forEach(
        word ->
            stores.add(Build.store(log, Build.offset(start, Build.integer(stores.size())), word)));
    return stores;
  }

  private Stmt atomic(
      @Nullable Variable result, AtomicOperation operation, int index, Expr operand) {
    return new Stmt.Atomic(
        result, operation, log, List.of(), List.of(operand), Build.integer(index), Origin.NONE);
  }
}
