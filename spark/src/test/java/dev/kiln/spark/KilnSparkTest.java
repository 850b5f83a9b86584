package dev.kiln.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.Metadata;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Spark in this JVM. The module examples/spark tests a cluster. */
class KilnSparkTest {
  private static SparkSession spark;
  private static Dataset<Row> table;

  @Kernel
  static void twice(@Index int i, float[] x) {
    x[i] *= 2;
  }

  private static float[] twice(Device device, float[] x) {
    new KilnSparkTestLauncher(device).twice(Range.of(x.length), x);
    return x;
  }

  @BeforeAll
  static void start() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .getOrCreate();
    table =
        spark
            .range(0, 10, 1, 2)
            .selectExpr(
                "id",
                "string(id) label",
                "float(id) x",
                "array(float(id), float(-id)) v",
                "if(id = 3, null, id) holes");
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void batchesAreBoundedAndInOrder() {
    List<Integer> numbers = IntStream.range(0, 10).boxed().toList();
    var context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    var rdd = context.parallelize(numbers, 2).union(context.parallelize(List.of(), 1));
    List<float[]> results =
        KilnSpark.mapBatches(
                rdd,
                3,
                batch ->
                    List.of(twice(batch.device(), batch.get(float[].class, Integer::floatValue)))
                        .iterator())
            .collect();
    assertThat(results)
        .containsExactly(
            new float[] {0, 2, 4},
            new float[] {6, 8},
            new float[] {10, 12, 14},
            new float[] {16, 18});
  }

  @Test
  void addsScalarAndArrayColumnsAndKeepsTheOthers() {
    Dataset<Row> result =
        KilnSpark.withColumns(
            table,
            4,
            "y float, w array<float>",
            batch ->
                Map.of(
                    "w",
                    twice(batch.device(), batch.get(float[].class, "v")),
                    "y",
                    twice(batch.device(), batch.get(float[].class, row -> row.getFloat(2)))));
    assertThat(result.collectAsList())
        .hasSize(10)
        .isEqualTo(table.selectExpr("*", "x + x", "array(x + x, v[1] + v[1])").collectAsList());
  }

  @Test
  void keepsMetadataAndAwkwardNames() {
    Metadata note = Metadata.fromJson("{\"unit\": \"m\"}");
    Dataset<Row> odd = table.selectExpr("x", "1 `a.b`", "2 k", "3 k").withMetadata("x", note);
    Dataset<Row> result =
        KilnSpark.withColumns(
            odd, 4, "y int comment 'new'", batch -> Map.of("y", batch.get(int[].class, "a.b")));
    assertThat(result.schema()).isEqualTo(odd.schema().add("y", "int", true, "new"));
    assertThat(result.head()).isEqualTo(RowFactory.create(0f, 1, 2, 3, 1));
  }

  @Test
  void withNoGpuAssignedATaskGetsTheBestDevice() {
    Dataset<String> seen =
        KilnSpark.mapBatches(
            table,
            4,
            Encoders.STRING(),
            batch -> List.of(batch.range().count() + " on " + batch.device().name()).iterator());
    String on = " on " + Device.best().name();
    assertThat(seen.collectAsList()).containsExactly(4 + on, 1 + on, 4 + on, 1 + on);
    assertThat(KilnSpark.device()).isSameAs(Device.best());
  }

  @Test
  void aBadColumnFailsTheTaskAndIsNamed() {
    fails(
        b -> Map.of("y", b.get(float[].class, "z")),
        "There is no column z in [id, label, x, v, holes]");
    fails(
        b -> Map.of("y", b.get(float[].class, "id")),
        "has type bigint, so its array is long[], not float[]");
    fails(
        b -> Map.of("y", b.get(char[].class, "label")),
        "Column label has type string, but kernels take only");
    fails(b -> Map.of("y", b.get(long[].class, "holes")), "Column holes has a null in row 3");
    fails(b -> Map.of("y", new float[2]), "Column y has 4 rows, but was given 2 values");
    fails(b -> Map.of("y", new double[4]), "so its array is float[], not double[]");
    fails(b -> Map.of("x", new float[4]), "There is no added column x in [y]");
    fails(b -> Map.of(), "The function returned no column y");
  }

  @Test
  void badArgumentsAreRefusedBeforeAJobStarts() {
    assertThatThrownBy(() -> KilnSpark.withColumns(table, 0, "y float", b -> Map.of()))
        .hasMessage("A batch needs at least one row, not 0");
    assertThatThrownBy(() -> KilnSpark.withColumns(table, 1, "X float", b -> Map.of()))
        .hasMessage("There already is a column X");
    assertThatThrownBy(() -> KilnSpark.withColumns(table, 1, "y date", b -> Map.of()))
        .hasMessageContaining("Column y has type date");
  }

  private static void fails(Function<Columns, Map<String, ?>> function, String message) {
    assertThatThrownBy(() -> KilnSpark.withColumns(table, 4, "y float", function).head())
        .hasMessageContaining(message);
  }
}
