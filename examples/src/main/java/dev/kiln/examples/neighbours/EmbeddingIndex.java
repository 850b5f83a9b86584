package dev.kiln.examples.neighbours;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.kernels.Blas;
import dev.kiln.kernels.MatrixLayout;
import dev.kiln.kernels.TopK;

/**
 * Unit vectors that stay on the device, for any number of threads to search. It needs no lock: the
 * embeddings are only read, and each search takes its own arrays from Kiln's pool.
 */
final class EmbeddingIndex implements AutoCloseable {
  private final Device device;
  private final MatrixLayout layout;
  private final DeviceArray<float[]> embeddings;
  private final Blas<float[]> blas;
  private final TopK<float[]> topK;

  EmbeddingIndex(Device device, float[] embeddings, int dimensions) {
    this.device = device;
    this.embeddings = device.upload(embeddings);
    layout = MatrixLayout.of(embeddings.length / dimensions, dimensions);
    blas = Blas.ofFloat(device);
    topK = TopK.ofFloat(device);
  }

  /** Scores a few queries against everything by cosine. Only the best come back. */
  Matches search(CommandQueue queue, float[] queries) {
    int count = queries.length / layout.columns();
    var matches = new Matches(count);
    try (DeviceArray<float[]> asked = device.upload(queries);
        DeviceArray<float[]> scores = device.allocate(float[].class, count * layout.rows());
        DeviceArray<float[]> best = device.allocate(float[].class, matches.scores.length);
        DeviceArray<int[]> ids = device.allocate(int[].class, matches.ids.length)) {
      MatrixLayout byQuery = MatrixLayout.of(count, layout.columns());
      MatrixLayout byScore = MatrixLayout.of(count, layout.rows());
      blas.on(queue)
          .gemmAsync(1, asked, byQuery, embeddings, layout.transpose(), 0, scores, byScore);
      topK.on(queue).largestAsync(count, layout.rows(), Matches.TOP, scores, best, ids);
      best.download(matches.scores);
      ids.download(matches.ids);
    }
    return matches;
  }

  @Override
  public void close() {
    topK.close();
    blas.close();
    embeddings.close();
  }
}
