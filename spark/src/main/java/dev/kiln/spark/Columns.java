package dev.kiln.spark;

import dev.kiln.Device;
import dev.kiln.Range;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of consecutive rows of one partition of a Dataset. There is at least one row. Names
 * are case-sensitive, and the rows of an array column are laid end to end.
 */
public final class Columns {
  private final List<Row> rows;
  private final StructType schema;
  private final AddedColumns added;

  Columns(List<Row> rows, StructType schema, StructType added) {
    this.rows = rows;
    this.schema = schema;
    this.added = new AddedColumns(added, rows.size());
  }

  /** The task's device, as {@link KilnSpark#device} gives it. */
  public Device device() {
    return KilnSpark.device();
  }

  /** The number of rows. */
  public int size() {
    return rows.size();
  }

  /** One work-item for each row. */
  public Range range() {
    return Range.of(size());
  }

  /** The rows with all their columns, which cannot be changed. */
  public List<Row> rows() {
    return rows;
  }

  /**
   * Packs a column into a new array: {@code get(float[].class, "x")}.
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
        rows,
        row -> lists && !row.isNullAt(index) ? row.getList(index) : row.get(index));
  }

  /**
   * Gives the values of a column that {@link KilnSpark#withColumns} adds. The array is read after
   * the function has returned.
   *
   * @param array a primitive for each row, or for an array column equally many for each
   * @throws IllegalArgumentException if no column of that name and type is added, or the length is
   *     wrong
   */
  public void set(String name, Object array) {
    added.set(name, array);
  }

  Iterator<Row> extendedRows() {
    return added.extend(rows);
  }
}
