package dev.kiln.spark;

import dev.kiln.KilnException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The results of a partition. It reads a batch only when those of the last one are used up. */
final class Batches<T, R> implements Iterator<R> {
  private final Iterator<T> rows;
  private final int maxRows;
  private final FlatMapFunction<List<T>, R> function;
  private Iterator<R> results = Collections.emptyIterator();

  Batches(Iterator<T> rows, int maxRows, FlatMapFunction<List<T>, R> function) {
    this.rows = rows;
    this.maxRows = maxRows;
    this.function = function;
  }

  /** Refuses a null from the user's function. */
  static <V> V returned(V result) {
    return Objects.requireNonNull(result, "A batch's function returned null");
  }

  @Override
  public boolean hasNext() {
    while (!results.hasNext()) {
      // Lets go of the last batch before the next one is read.
      results = Collections.emptyIterator();
      if (!rows.hasNext()) {
        return false;
      }
      results = returned(call(nextBatch()));
    }
    return true;
  }

  @Override
  public R next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return results.next();
  }

  private List<T> nextBatch() {
    var batch = new ArrayList<T>();
    T first = rows.next();
    int contents = hash(first);
    batch.add(first);
    while (batch.size() < maxRows && rows.hasNext()) {
      T row = rows.next();
      batch.add(row);
      if (overlap(first, row)) {
        refuseIfChanged(first, contents);
      }
    }
    refuseIfChanged(first, contents);
    return Collections.unmodifiableList(batch);
  }

  /** Hadoop's readers, for one, fill the same key and value again for each row. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean overlap(@Nullable Object a, @Nullable Object b) {
    return a == b
        || (a instanceof Tuple2<?, ?> x
            && b instanceof Tuple2<?, ?> y
            && (x._1() == y._1() || x._2() == y._2()));
  }

  private static void refuseIfChanged(@Nullable Object row, int contents) {
    if (hash(row) != contents) {
      throw new IllegalArgumentException(
          "A row changed while later ones of its batch were read, so its reader reuses objects."
              + " Copy each row with map() first.");
    }
  }

  private static int hash(@Nullable Object row) {
    return Arrays.deepHashCode(new Object[] {row});
  }

  private Iterator<R> call(List<T> batch) {
    try {
      return function.call(batch);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new KilnException("A batch's function threw " + e, e);
    }
  }
}
