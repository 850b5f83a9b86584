package dev.kiln.spark;

import dev.kiln.Device;
import dev.kiln.KilnException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * Cuts partitions into batches that kernels can take. The functions run on the executors, so they
 * make their launchers there: launchers are cheap to create and cannot be serialized.
 */
public final class KilnSpark {
  private KilnSpark() {}

  /**
   * The GPU that Spark assigned to the calling task, or the first of several. If it assigned none,
   * or the caller is not a task, this is {@link Device#best}.
   *
   * @throws KilnException if OpenCL does not offer the assigned GPU
   */
  public static Device device() {
    TaskContext task = TaskContext.get();
    ResourceInformation gpus = task == null ? null : task.resourcesJMap().get("gpu");
    return gpus == null || gpus.addresses().length == 0
        ? Device.best()
        : Gpus.at(gpus.addresses()[0]);
  }

  /**
   * Calls a function for each batch of each partition, and joins the results in order.
   *
   * @param maxRows the most rows in a batch; no batch is empty
   */
  public static <T, R> JavaRDD<R> mapBatches(
      JavaRDD<T> rdd, int maxRows, FlatMapFunction<Batch<T>, R> function) {
    check(maxRows, function);
    return rdd.mapPartitions(
        rows -> new Batches<T, R>(rows, maxRows, batch -> function.call(new Batch<>(batch))));
  }

  /**
   * Calls a function for the columns of each batch of each partition, and joins the results in
   * order.
   *
   * @param maxRows the most rows in a batch; no batch is empty
   */
  public static <R> Dataset<R> mapBatches(
      Dataset<?> dataset, int maxRows, Encoder<R> encoder, FlatMapFunction<Columns, R> function) {
    check(maxRows, function);
    StructType schema = dataset.schema();
    MapPartitionsFunction<Row, R> batched =
        rows ->
            new Batches<Row, R>(rows, maxRows, batch -> function.call(new Columns(batch, schema)));
    return dataset.toDF().mapPartitions(batched, encoder);
  }

  /**
   * Adds columns that a function computes for each batch. The others keep their exact values.
   *
   * @param maxRows the most rows in a batch; no batch is empty
   * @param added the new columns in Spark's notation, such as {@code "z float, v array<int>"}
   * @param function returns an array of primitives for each of them, by its name: one value for
   *     each row, or for an array column equally many for each
   * @throws IllegalArgumentException if a name is taken, or a type is not a primitive or an array
   *     of one
   */
  public static Dataset<Row> withColumns(
      Dataset<?> dataset, int maxRows, String added, Function<Columns, Map<String, ?>> function) {
    check(maxRows, function);
    StructType fields = StructType.fromDDL(added);
    StructType all = AddedColumns.append(dataset.schema(), fields);
    var passed = new PassedColumns(dataset.schema());
    Dataset<Row> extended =
        mapBatches(
            passed.widened(dataset),
            maxRows,
            Encoders.row(passed.carrying(all)),
            batch -> {
              Map<String, ?> values = Batches.returned(function.call(passed.shown(batch.rows())));
              var columns = new AddedColumns(fields, batch.size(), values);
              return IntStream.range(0, batch.size())
                  .mapToObj(r -> columns.extend(passed.carried(batch.rows().get(r)), r))
                  .iterator();
            });
    return passed.restored(extended, all);
  }

  private static void check(int maxRows, Object function) {
    Objects.requireNonNull(function, "function");
    if (maxRows < 1) {
      throw new IllegalArgumentException("A batch needs at least one row, not " + maxRows);
    }
  }
}
