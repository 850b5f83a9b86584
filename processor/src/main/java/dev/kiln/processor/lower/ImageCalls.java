package dev.kiln.processor.lower;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Node;
import java.util.List;

/**
 * Lowers a call of a method of {@code Image2D}. No launch both reads and writes an image, so a read
 * is a pure function of its operands.
 */
final class ImageCalls {

  private static final Builtin READ = Builtins.internal("read");
  private static final Builtin SAMPLE = Builtins.internal("sample");
  private static final Builtin WRITE = Builtins.internal("write");

  private final Lowering lowering;
  private final Node.Call call;
  private final Input image;

  ImageCalls(Lowering lowering, Node.Call call, Input image) {
    this.lowering = lowering;
    this.call = call;
    this.image = image;
  }

  Value lower(List<Value> arguments) {
    return switch (call.method().name()) {
      case "width" -> Value.Scalar.of(side(0));
      case "height" -> Value.Scalar.of(side(1));
      case "read" -> read(arguments);
      case "sample" -> sample(arguments);
      case "write" -> write(arguments);
      default -> lowering.refuse(call.at(), Problem.LIBRARY_CALL, call.method().display());
    };
  }

  private Value read(List<Value> arguments) {
    List<Expr> point = named(arguments, Primitive.INT, Primitive.INT);
    return Value.Scalar.of(
        new Expr.Intrinsic(READ, List.of(use(Marker.IMAGE), checked(point, 0), checked(point, 1))));
  }

  private Value sample(List<Value> arguments) {
    if (!(arguments.get(0) instanceof Value.Handle sampler)) {
      return Value.Token.BROKEN;
    }
    return Value.Scalar.of(
        new Expr.Intrinsic(
            SAMPLE,
            List.of(
                use(Marker.IMAGE),
                host(sampler.input(), Marker.SAMPLER),
                Lowering.as(Primitive.FLOAT, arguments.get(1)),
                Lowering.as(Primitive.FLOAT, arguments.get(2)))));
  }

  private Value write(List<Value> arguments) {
    List<Expr> values = named(arguments, Primitive.INT, Primitive.INT, READ.result());
    lowering.out.emit(
        new Stmt.Effect(
            new Expr.Intrinsic(
                WRITE,
                List.of(
                    use(Marker.WRITTEN_IMAGE),
                    checked(values, 0),
                    checked(values, 1),
                    values.get(2)))));
    return Value.Token.VOID;
  }

  /** Java evaluates all arguments before the method checks any. */
  private List<Expr> named(List<Value> arguments, Type... types) {
    Expr[] values = new Expr[types.length];
    for (int i = 0; i < values.length; i++) {
      Expr value = lowering.present(types[i], arguments.get(i), call.at());
      values[i] =
          value.canFault() ? lowering.out.name(List.of("x", "y", "pixel").get(i), value) : value;
    }
    return List.of(values);
  }

  private Expr checked(List<Expr> point, int dimension) {
    return new Expr.Checked(
        Expr.Checked.Kind.INDEX,
        point.get(dimension),
        side(dimension),
        1,
        lowering.site("java.lang.IndexOutOfBoundsException", Site.Message.INDEX, call.at()));
  }

  /** The host passes the sides, so that the prover can bound coordinates by them. */
  private Expr side(int dimension) {
    return new Expr.Host(
        Expr.Host.Kind.VALUE,
        image.number(),
        List.of(dimension),
        Primitive.INT,
        image.name() + (dimension == 0 ? "_width" : "_height"));
  }

  private Expr use(Marker access) {
    if (lowering.scope.imageAccess.computeIfAbsent(image, unused -> access) != access) {
      lowering.refuse(call.at(), Problem.IMAGE_ACCESS, image.name());
    }
    return host(image, access);
  }

  private static Expr host(Input input, Marker type) {
    return new Expr.Host(Expr.Host.Kind.VALUE, input.number(), List.of(), type, input.name());
  }
}
