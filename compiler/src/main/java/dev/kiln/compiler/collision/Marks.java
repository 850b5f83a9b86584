package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Touch;
import dev.kiln.compiler.type.Operator;
import java.util.List;

/**
 * The code that notes an access in the int beside its element. That holds the first item that came,
 * above four flags, and the access that completes the flags faults.
 */
final class Marks {
  static final int READ = 1;
  static final int WRITTEN = 2;

  /** Accesses without it are judged only where they meet one that has it. */
  static final int STRICT = 4;

  private static final int SEVERAL = 8;
  private static final int ALL = READ | WRITTEN | STRICT | SEVERAL;

  private Marks() {}

  static String message(String array, String advice) {
    return "One work-item read '%s' where another wrote it, so the result would depend on their timing. %s"
        .formatted(array, advice);
  }

  /** Marks some elements from an index on. Those of a whole buffer serve all arrays in it. */
  static List<Stmt> of(Kernel kernel, Touch touch, Memory owners, int flags, Site site) {
    // The index of an element of a matrix is already its position in the buffer.
    Expr index =
        Owners.coversBuffer(owners) && kernel.isFlatBuffer(touch.memory())
            ? Build.binary(
                Operator.ADD, touch.index(), Expr.Host.of(Expr.Host.Kind.START, touch.memory()))
            : touch.index();
    var out = new Emitter();
    return out.statements(
        () -> {
          Expr first = out.name("first", index);
          for (int lane = 0; lane < touch.elements(); lane++) {
            out.emitAll(in(kernel, owners, Build.offset(first, Build.integer(lane)), flags, site));
          }
        });
  }

  /** Flags are never cleared, so a plain read that finds them set spares the atomics. */
  private static List<Stmt> in(Kernel kernel, Memory owners, Expr index, int given, Site site) {
    var out = new Emitter();
    return out.statements(
        () -> {
          Expr at = out.name("at", index);
          Expr item =
              out.name(
                  "item",
                  Build.binary(Operator.MULTIPLY, Owners.item(kernel), Build.integer(ALL + 1)));
          Expr seen = out.name("seen", Build.load(owners, at));
          Expr isSet =
              Build.binary(
                  Operator.AND_THEN,
                  has(seen, given),
                  Build.binary(Operator.OR_ELSE, has(seen, SEVERAL), isOf(seen, item)));
          out.emit(new Stmt.If(Build.invert(isSet), set(owners, at, item, given, site), List.of()));
        });
  }

  private static List<Stmt> set(Memory owners, Expr at, Expr item, int given, Site site) {
    var out = new Emitter();
    return out.statements(
        () -> {
          Expr first =
              Owners.mark(out, AtomicOperation.COMPARE_AND_EXCHANGE, owners, at, Build.ZERO, item);
          Expr own =
              Build.binary(
                  Operator.OR_ELSE,
                  Build.binary(Operator.EQUAL, first, Build.ZERO),
                  isOf(first, item));
          Expr flags =
              out.name(
                  "flags", Build.select(own, Build.integer(given), Build.integer(given | SEVERAL)));
          Expr now =
              Build.binary(
                  Operator.OR, Owners.mark(out, AtomicOperation.OR, owners, at, flags), flags);
          out.emit(Build.when(has(now, ALL), new Stmt.Fault(site, Build.ZERO, Build.ZERO)));
        });
  }

  private static Expr has(Expr mark, int flags) {
    return Build.binary(
        Operator.EQUAL,
        Build.binary(Operator.AND, mark, Build.integer(flags)),
        Build.integer(flags));
  }

  private static Expr isOf(Expr mark, Expr item) {
    return Build.binary(
        Operator.EQUAL, Build.binary(Operator.AND, mark, Build.integer(~ALL)), item);
  }
}
