package dev.kiln.spark;

import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Turns a value of any type, or a null, into the bytes in which Spark stores it, or back. */
final class StoredForm implements ScalarFunction<@Nullable Object> {
  private static final long serialVersionUID = 1;

  private final StructField field;
  private final boolean toBytes;
  private transient @Nullable UnsafeProjection writer;

  private StoredForm(StructField field, boolean toBytes) {
    this.field = field;
    this.toBytes = toBytes;
  }

  static Column toBytes(String column, StructField field) {
    return new StoredForm(field, true).of(column);
  }

  static Column fromBytes(String column, StructField field) {
    return new StoredForm(field, false).of(column);
  }

  private Column of(String column) {
    List<Expression> operands = List.of(UnresolvedAttribute.quoted(column));
    return ExpressionUtils.column(
        new ApplyFunctionExpression(this, CollectionConverters.asScala(operands).toList()));
  }

  @Override
  public String name() {
    return toBytes ? "kiln_to_bytes" : "kiln_from_bytes";
  }

  @Override
  public String canonicalName() {
    return name() + "(" + field.dataType().sql() + ")";
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {toBytes ? field.dataType() : DataTypes.BinaryType};
  }

  @Override
  public DataType resultType() {
    return toBytes ? DataTypes.BinaryType : field.dataType();
  }

  @Override
  public boolean isResultNullable() {
    return !toBytes && field.nullable();
  }

  @Override
  public @Nullable Object produceResult(InternalRow operands) {
    if (toBytes) {
      if (writer == null) {
        writer = UnsafeProjection.create(inputTypes());
      }
      return writer.apply(operands).copy().getBytes();
    }
    byte[] bytes = operands.getBinary(0);
    var row = new UnsafeRow(1);
    row.pointTo(bytes, bytes.length);
    return row.get(0, field.dataType());
  }
}
