package dev.kiln.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.TextInputFormat;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.FlatMapFunction;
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
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  /** Compared inside Spark, since its conversion to Java objects is what changes such values. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "date'1582-10-10' + int(id)",
        "timestamp'1582-10-10 01:02:03.456789' + make_dt_interval(int(id))",
        "if(id = 1, null, timestamp_ntz'1582-10-10 01:02:03')",
        "named_struct('days', array(date'1582-10-10', null), 'm', map(date'1582-10-10', 1, date'1582-10-11', 2))",
        "map('f', 1, 'e', 2, 'd', 3, 'c', 4, 'b', 5, 'a', id)",
        "string(unhex('FF' || hex(id + 65)))",
        "collate(string(id), 'UTF8_LCASE')",
        "array(make_interval(1, 2, 3, int(id)))",
        "make_ym_interval(1, int(id))",
        "decimal(id) / 7",
        "parse_json('{\"a\": ' || id || '}')",
        "null"
      })
  void passesOnAColumnOfAnyTypeAsItWas(String value) {
    Dataset<Row> old = table.selectExpr(value + " kept", "x");
    Dataset<Row> result =
        KilnSpark.withColumns(
            old,
            4,
            "y float",
            batch -> Map.of("y", batch.get(float[].class, row -> row.getAs("x"))));
    assertThat(result.schema()).isEqualTo(old.schema().add("y", "float"));
    assertThat(result.selectExpr("hex(string(kept))", "y").collectAsList())
        .isEqualTo(old.selectExpr("hex(string(kept))", "x").collectAsList());
  }

  @Test
  void rowsThatTheirReaderReusesAreRefused(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("lines"), "a\nbb\nccc\n");
    JavaRDD<Text> lines =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .hadoopFile(file.toString(), TextInputFormat.class, LongWritable.class, Text.class, 1)
            .values();
    FlatMapFunction<Batch<Text>, int[]> lengths =
        batch -> List.of(batch.get(int[].class, Text::getLength)).iterator();
    assertThatThrownBy(() -> KilnSpark.mapBatches(lines, 4, lengths).collect())
        .hasMessageContaining("Copy each row");
    assertThat(KilnSpark.mapBatches(lines.map(line -> new Text(line)), 4, lengths).collect())
        .containsExactly(new int[] {1, 2, 3});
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
