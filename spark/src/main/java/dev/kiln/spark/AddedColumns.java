package dev.kiln.spark;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The new columns of one batch, and their way back into rows. */
final class AddedColumns {
  private final StructType schema;
  private final int size;
  private final Object[] arrays;

  /** Checks what a function returned for a batch of that size. */
  AddedColumns(StructType schema, int size, Map<String, ?> values) {
    this.schema = schema;
    this.size = size;
    arrays = new Object[schema.size()];
    values.forEach(this::set);
    for (int c = 0; c < arrays.length; c++) {
      if (arrays[c] == null) {
        throw new IllegalArgumentException(
            "The function returned no column " + schema.fieldNames()[c]);
      }
    }
  }

  /** The schema of the extended rows. */
  static StructType append(StructType old, StructType added) {
    StructType all = old;
    for (StructField column : added.fields()) {
      ColumnTypes.arrayOf(column);
      // By default Spark cannot tell names apart by their case.
      if (Arrays.stream(all.fieldNames()).anyMatch(column.name()::equalsIgnoreCase)) {
        throw new IllegalArgumentException("There already is a column " + column.name());
      }
      all = all.add(column);
    }
    return all;
  }

  private void set(String name, @Nullable Object array) {
    Objects.requireNonNull(array, () -> "The function returned null for column " + name);
    int index = ColumnTypes.find(schema, name, array.getClass(), "added column");
    int length = Array.getLength(array);
    if (holdsArrays(index) ? length % size != 0 : length != size) {
      throw new IllegalArgumentException(
          "Column " + name + " has " + size + " rows, but was given " + length + " values");
    }
    arrays[index] = array;
  }

  /** The row at an index of the batch: some old values, and then the new ones. */
  Row extend(Object[] old, int index) {
    Object[] values = Arrays.copyOf(old, old.length + arrays.length);
    for (int c = 0; c < arrays.length; c++) {
      values[old.length + c] =
          holdsArrays(c) ? slice(arrays[c], index) : Array.get(arrays[c], index);
    }
    return RowFactory.create(values);
  }

  private Object slice(Object array, int row) {
    int width = Array.getLength(array) / size;
    Object slice = Array.newInstance(array.getClass().getComponentType(), width);
    System.arraycopy(array, row * width, slice, 0, width);
    return slice;
  }

  private boolean holdsArrays(int column) {
    return schema.fields()[column].dataType() instanceof ArrayType;
  }
}
