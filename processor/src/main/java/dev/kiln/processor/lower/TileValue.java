package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.pass.TileVariables;
import java.util.List;

/** A tile. Its one part is an int that stands for its elements, as {@link TileVariables} says. */
record TileValue(String className, TileStep.Format format, int rows, int columns, Value handle)
    implements Value.Compound {
  @Override
  public Object shape() {
    return List.of(format, rows, columns);
  }

  @Override
  public List<Value> parts() {
    return List.of(handle);
  }

  @Override
  public Compound with(List<Value> parts) {
    return new TileValue(className, format, rows, columns, parts.get(0));
  }

  @Override
  public String partName(int position) {
    return "tile";
  }

  Expr at(Expr row, Expr column) {
    return TileVariables.element(
        Lowering.as(Primitive.INT, handle), format.value, rows, columns, row, column);
  }
}
