package dev.kiln.examples.neighbours;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Plain;
import dev.kiln.examples.harness.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** Several callers, each with a thread and a queue of its own, send requests to one index. */
@About(
    name = "neighbours",
    summary = "The ten nearest embeddings, for concurrent callers",
    unit = "embeddings",
    small = 301,
    normal = 131_072,
    most = 8_000_000)
public final class Neighbours implements Example {
  private static final int DIMENSIONS = 256;
  private static final int CALLERS = 8;
  private static final int REQUESTS_PER_CALLER = 4;
  private static final int QUERIES_PER_REQUEST = 8;

  @Override
  public void run(Run run) {
    int n = Math.max(run.size(), Matches.TOP);
    float[] embeddings = unitVectors(n, 0);
    List<float[]> requests =
        IntStream.rangeClosed(1, CALLERS * REQUESTS_PER_CALLER)
            .mapToObj(seed -> unitVectors(QUERIES_PER_REQUEST, seed))
            .toList();
    run.say(
        n
            + " embeddings of "
            + DIMENSIONS
            + "; "
            + CALLERS
            + " callers, "
            + requests.size() * QUERIES_PER_REQUEST
            + " queries");

    List<Matches> found;
    ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
    try (var index = new EmbeddingIndex(run.device(), embeddings, DIMENSIONS)) {
      found =
          run.time(
              "Kiln, copying queries and answers",
              () -> serve(run.device(), index, requests, callers));
    } finally {
      callers.shutdown();
    }
    List<Matches> expected =
        run.time(
            "Parallel Java",
            () -> requests.parallelStream().map(queries -> scan(embeddings, queries)).toList());

    // Rounding can swap two near ties, so the ids are judged by the scores that they really have.
    int each = QUERIES_PER_REQUEST * Matches.TOP;
    double[] claimed = new double[requests.size() * each];
    double[] real = new double[claimed.length];
    double[] best = new double[claimed.length];
    for (int i = 0; i < claimed.length; i++) {
      claimed[i] = found.get(i / each).scores[i % each];
      real[i] =
          dot(
              requests.get(i / each),
              i % each / Matches.TOP,
              embeddings,
              found.get(i / each).ids[i % each]);
      best[i] = expected.get(i / each).scores[i % each];
    }
    run.check().close("scores", claimed, best, 2e-6);
    run.check().close("scores of the ids", real, best, 2e-6);
    run.say(
        "The first query's neighbours: "
            + Arrays.toString(Arrays.copyOf(found.get(0).ids, Matches.TOP)));
  }

  private static List<Matches> serve(
      Device device, EmbeddingIndex index, List<float[]> requests, ExecutorService callers) {
    var answers = new ArrayList<CompletableFuture<List<Matches>>>();
    for (int from = 0; from < requests.size(); from += REQUESTS_PER_CALLER) {
      List<float[]> own = requests.subList(from, from + REQUESTS_PER_CALLER);
      answers.add(
          CompletableFuture.supplyAsync(
              () -> {
                try (CommandQueue queue = device.newQueue()) {
                  return own.stream().map(queries -> index.search(queue, queries)).toList();
                }
              },
              callers));
    }
    return answers.stream().flatMap(answer -> answer.join().stream()).toList();
  }

  /** Keeps each query's best so far in order, by insertion. */
  private static Matches scan(float[] embeddings, float[] queries) {
    var matches = new Matches(QUERIES_PER_REQUEST);
    Arrays.fill(matches.scores, Float.NEGATIVE_INFINITY);
    for (int id = 0; id < embeddings.length / DIMENSIONS; id++) {
      for (int query = 0; query < QUERIES_PER_REQUEST; query++) {
        float score = dot(queries, query, embeddings, id);
        int first = query * Matches.TOP;
        for (int at = first + Matches.TOP - 1; at >= first && score > matches.scores[at]; at--) {
          boolean higher = at > first && score > matches.scores[at - 1];
          matches.ids[at] = higher ? matches.ids[at - 1] : id;
          matches.scores[at] = higher ? matches.scores[at - 1] : score;
        }
      }
    }
    return matches;
  }

  private static float dot(float[] a, int rowA, float[] b, int rowB) {
    float sum = 0;
    for (int d = 0; d < DIMENSIONS; d++) {
      sum += a[rowA * DIMENSIONS + d] * b[rowB * DIMENSIONS + d];
    }
    return sum;
  }

  private static float[] unitVectors(int count, long seed) {
    float[] vectors = Plain.randomFloats(count * DIMENSIONS, seed);
    for (int row = 0; row < count; row++) {
      float length = (float) Math.sqrt(dot(vectors, row, vectors, row));
      for (int d = 0; d < DIMENSIONS; d++) {
        vectors[row * DIMENSIONS + d] /= length;
      }
    }
    return vectors;
  }
}
