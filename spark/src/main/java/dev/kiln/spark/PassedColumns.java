package dev.kiln.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns that pass through a function unchanged. Spark's conversion to Java objects and back
 * moves some dates and times, mends text that is not UTF-8, and reorders maps. So all but numbers
 * travel as {@link StoredForm bytes}, beside the objects that the function sees.
 */
final class PassedColumns implements Serializable {
  private static final long serialVersionUID = 1;

  private final StructType schema;

  /** For each column, the place in a {@link #widened} row of what is passed on. */
  private final int[] carriers;

  PassedColumns(StructType schema) {
    this.schema = schema;
    carriers = new int[schema.size()];
    int next = carriers.length;
    for (int c = 0; c < carriers.length; c++) {
      carriers[c] = ColumnTypes.isPrimitive(schema.fields()[c].dataType()) ? c : next++;
    }
  }

  /** The rows, with the bytes of some columns at their ends. */
  Dataset<Row> widened(Dataset<?> rows) {
    List<Column> columns = new ArrayList<>(List.of(new Column("*")));
    for (int c = 0; c < carriers.length; c++) {
      if (carriers[c] != c) {
        columns.add(StoredForm.toBytes(place(c), schema.fields()[c]).as(place(carriers[c])));
      }
    }
    return byPlace(rows).select(columns.toArray(Column[]::new));
  }

  /** Widened rows as they were before. */
  Columns shown(List<Row> widened) {
    return new Columns(widened.stream().map(this::shown).toList(), schema);
  }

  private Row shown(Row row) {
    Object[] values = IntStream.range(0, carriers.length).mapToObj(row::get).toArray();
    return new GenericRowWithSchema(values, schema);
  }

  /** What to pass on of a widened row. */
  Object[] carried(Row row) {
    return IntStream.of(carriers).mapToObj(row::get).toArray();
  }

  /** The schema of rows that start with what is {@link #carried}, given what they stand for. */
  StructType carrying(StructType all) {
    StructField[] fields = all.fields().clone();
    for (int c = 0; c < carriers.length; c++) {
      if (carriers[c] != c) {
        fields[c] = DataTypes.createStructField(place(c), DataTypes.BinaryType, false);
      }
    }
    return new StructType(fields);
  }

  /** Undoes {@link #carrying}. An encoder also drops comments, and MLlib's attributes. */
  Dataset<Row> restored(Dataset<Row> rows, StructType all) {
    var columns = new Column[all.size()];
    for (int c = 0; c < columns.length; c++) {
      StructField field = all.fields()[c];
      boolean bytes = c < carriers.length && carriers[c] != c;
      Column column = bytes ? StoredForm.fromBytes(place(c), field) : new Column(place(c));
      columns[c] = column.as(field.name(), field.metadata());
    }
    return byPlace(rows).select(columns);
  }

  /** Columns go by their places, because names may repeat or hold dots. */
  private static Dataset<Row> byPlace(Dataset<?> rows) {
    int count = rows.schema().size();
    return rows.toDF(
        IntStream.range(0, count).mapToObj(PassedColumns::place).toArray(String[]::new));
  }

  private static String place(int column) {
    return "c" + column;
  }
}
