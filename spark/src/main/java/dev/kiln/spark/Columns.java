package dev.kiln.spark;

import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructType;

/** A batch of a Dataset's rows, whose columns can be packed by name. */
public final class Columns extends Batch<Row> {
  private final StructType schema;

  Columns(List<Row> rows, StructType schema) {
    super(rows);
    this.schema = schema;
  }

  /**
   * Packs a column into a new array: {@code get(float[].class, "x")}. Names are case-sensitive, and
   * the rows of an array column are laid end to end.
   *
   * @throws IllegalArgumentException if there is no such column of that type, or it holds a null or
   *     arrays of different lengths
   */
  public <A> A get(Class<A> arrayType, String name) {
    int index = ColumnTypes.find(schema, name, arrayType, "column");
    boolean lists = schema.fields()[index].dataType() instanceof ArrayType;
    return Packing.pack(
        "Column " + name,
        arrayType,
        rows(),
        row -> lists && !row.isNullAt(index) ? row.getList(index) : row.get(index));
  }
}
