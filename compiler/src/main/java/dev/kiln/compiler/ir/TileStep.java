package dev.kiln.compiler.ir;

import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An operation on tiles. A tile is a private array, and an operation is a pair of loops over its
 * rows and columns, with this on the outer one's label. So every pass but the one that shares the
 * work among a group can take it as the plain code that it is.
 *
 * @param format of what it makes or stores; for a product, that of both factors
 * @param result null for a store
 */
public record TileStep(Kind kind, Format format, int rows, int columns, @Nullable Memory result) {
  /** What the body of the inner loop does. Unless it says otherwise, it reads tiles in place. */
  public enum Kind {
    MAP,
    /** Rounds the element of one tile to the format. */
    ROUND,
    /** Names its row and its column in a matrix, and if that has them reads an array. */
    COPY,
    /** The same, with any code in place of the read. */
    DECODE,
    /** Like a copy, but it writes the array. */
    STORE,
    TRANSPOSE,
    /** Reads any one element of a tile. */
    PICK,
    /** Names the first element of a row, and joins the others to it in a loop. */
    REDUCE_ROWS,
    REDUCE_COLUMNS,
    /** Reads the sum, and then the left and the right factor in a loop. */
    PRODUCT
  }

  /** The values that the elements of a tile are known to be among. */
  public enum Format {
    HALF(Primitive.FLOAT, Primitive.SHORT),
    BFLOAT16(Primitive.FLOAT, Primitive.SHORT),
    TF32(Primitive.FLOAT, Primitive.FLOAT),
    FLOAT(Primitive.FLOAT, Primitive.FLOAT),
    DOUBLE(Primitive.DOUBLE, Primitive.DOUBLE),
    BYTE(Primitive.INT, Primitive.BYTE),
    INT(Primitive.INT, Primitive.INT);

    public final Primitive value;

    /** The narrowest type that holds its bits. */
    public final Primitive packed;

    Format(Primitive value, Primitive packed) {
      this.value = value;
      this.packed = packed;
    }

    /** That which has all values of a type. */
    public static Format of(Primitive type) {
      return valueOf(type.name());
    }
  }

  /** The step of a statement, if it is the outer loop of one. */
  public static @Nullable TileStep of(Stmt statement) {
    return statement instanceof Stmt.Loop loop ? loop.label().tile() : null;
  }

  public static boolean isIn(List<Stmt> body) {
    return Walk.statements(body).stream().anyMatch(statement -> of(statement) != null);
  }

  /** The position of an element in a tile. A single row or column stands for all. */
  public static Expr position(int rows, int columns, Expr row, Expr column) {
    return Build.offset(
        rows == 1 ? Build.ZERO : Build.times(row, columns), columns == 1 ? Build.ZERO : column);
  }

  /** One term of a product. */
  public static Expr multiplyAdd(Expr a, Expr b, Expr sum) {
    return sum.type() == Primitive.INT
        ? Build.binary(Operator.ADD, sum, Build.binary(Operator.MULTIPLY, a, b))
        : new Expr.Intrinsic(Builtins.math("fma", (Primitive) sum.type(), 3), List.of(a, b, sum));
  }

  public Stmt set(Expr row, Expr column, Expr value) {
    return Build.store(Objects.requireNonNull(result), position(rows, columns, row, column), value);
  }

  /** The loops round a body. The first label has this step. */
  public List<Stmt> loops(
      Label outer, Label inner, Variable row, Variable column, List<Stmt> body) {
    return Build.count(outer, row, rows, Build.count(inner, column, columns, body));
  }

  public List<Stmt> loops(Variable row, Variable column, List<Stmt> body) {
    return loops(new Label("rows", this), new Label("columns"), row, column, body);
  }
}
