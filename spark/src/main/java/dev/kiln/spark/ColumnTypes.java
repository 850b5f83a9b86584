package dev.kiln.spark;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Which Java array holds which of Spark's columns. */
final class ColumnTypes {
  private static final Map<DataType, Class<?>> ARRAYS =
      Map.of(
          DataTypes.BooleanType, boolean[].class,
          DataTypes.ByteType, byte[].class,
          DataTypes.ShortType, short[].class,
          DataTypes.IntegerType, int[].class,
          DataTypes.LongType, long[].class,
          DataTypes.FloatType, float[].class,
          DataTypes.DoubleType, double[].class);

  private ColumnTypes() {}

  /** Whether it is a type that kernels take. */
  static boolean isPrimitive(DataType type) {
    return ARRAYS.containsKey(element(type));
  }

  private static DataType element(DataType type) {
    return type instanceof ArrayType list ? list.elementType() : type;
  }

  static Class<?> arrayOf(StructField column) {
    Class<?> array = ARRAYS.get(element(column.dataType()));
    if (array == null) {
      throw new IllegalArgumentException(
          describe(column)
              + ", but kernels take only boolean, byte, short, int, long, float and double"
              + " columns, and arrays of these");
    }
    return array;
  }

  /** The index of the one column of that name, which must fit the type. */
  static int find(StructType schema, String name, Class<?> arrayType, String noun) {
    List<String> names = List.of(schema.fieldNames());
    int index = names.indexOf(name);
    if (index < 0 || index != names.lastIndexOf(name)) {
      String count = index < 0 ? "no " : "more than one ";
      throw new IllegalArgumentException("There is " + count + noun + " " + name + " in " + names);
    }
    StructField column = schema.fields()[index];
    Class<?> needed = arrayOf(column);
    if (needed != arrayType) {
      throw new IllegalArgumentException(
          "%s, so its array is %s, not %s"
              .formatted(describe(column), needed.getSimpleName(), arrayType.getSimpleName()));
    }
    return index;
  }

  private static String describe(StructField column) {
    return "Column " + column.name() + " has type " + column.dataType().simpleString();
  }
}
