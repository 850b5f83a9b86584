package dev.kiln.benchmarks.library;

import dev.kiln.Event;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The rows of the library's suite. */
public final class LibraryJobs {
  private static final int LARGE = 1 << 26;

  private final boolean small;

  private LibraryJobs(boolean small) {
    this.small = small;
  }

  /** Returns them all. The first is a copy, which shows the speed of the memory. */
  public static List<LibraryJob> all(boolean small) {
    return new LibraryJobs(small).rows();
  }

  private List<LibraryJob> rows() {
    return List.of(
        job("copy", ArrayJobs::copy, LARGE),
        job("axpy", BlasJobs::axpy, LARGE).atMost(1.05),
        job("dot", BlasJobs::dot, LARGE),
        job("nrm2", BlasJobs::nrm2, LARGE).atMost(1.1),
        job("gemv", BlasJobs::gemv, 8192, 8192).atMost(1.05),
        job("gemv", BlasJobs::gemv, 1 << 21, 32),
        job("gemv", BlasJobs::gemv, 16, 1 << 22),
        job("gemv-transposed", BlasJobs::gemvTransposed, 8192, 8192),
        job("transpose", BlasJobs::transpose, 8192, 8192),
        job("spmv", BlasJobs::spmv, 1 << 23, 4).atMost(1.1),
        job("spmv", BlasJobs::spmv, 1 << 20, 32).atMost(1.1),
        job("spmv", BlasJobs::spmv, 16384, 2048).atMost(1.1),
        job("sgemm", BlasJobs::sgemm, 4096, 4096, 4096).atMost(1.12),
        job("sgemm", BlasJobs::sgemm, 1000, 1000, 1000).atMost(1.35),
        job("sgemm", BlasJobs::sgemm, 4097, 4097, 4097).atMost(1.1),
        job("sgemm", BlasJobs::sgemm, 8192, 512, 2048).atMost(1.35),
        job("sgemm", BlasJobs::sgemm, 1 << 20, 1, 384).atMost(1.25),
        job("sgemm", BlasJobs::sgemm, 1 << 20, 8, 384).atMost(1.25),
        job("sgemm", BlasJobs::sgemm, 1 << 20, 32, 384).atMost(1.25),
        job("dgemm", BlasJobs::dgemm, 4096, 4096, 4096).atMost(1.15),
        job("hgemm", TensorJobs::halves, 4096, 4096, 4096).atMost(1.15),
        job("hgemm", TensorJobs::halves, 8192, 512, 2048).atMost(1.15),
        job("hgemm", TensorJobs::halves, 1000, 1000, 1000),
        job("hgemm-tutorial", TensorJobs::tutorial, 4096, 4096, 4096).atMost(1.4),
        job("bgemm", TensorJobs::bfloat16s, 4096, 4096, 4096).atMost(1.15),
        job("bgemm", TensorJobs::bfloat16s, 8192, 512, 2048).atMost(1.15),
        job("igemm", TensorJobs::bytes, 4096, 4096, 4096).atMost(1.25),
        job("igemm-transposed", TensorJobs::bytesTransposed, 4096, 4096, 4096).atMost(1.25),
        job("attention", TensorJobs::attention, 4, 32, 4096, 128).atMost(1),
        job("sum", ArrayJobs::sum, LARGE).atMost(1.05),
        job("max", ArrayJobs::max, LARGE),
        job("argmax", ArrayJobs::argMax, LARGE).atMost(1.1),
        job("top-k", ArrayJobs::topK, 1, LARGE, 10),
        job("top-k", ArrayJobs::topK, 1, 1 << 22, 10),
        job("top-k", ArrayJobs::topK, 1, LARGE, 5000),
        job("top-k", ArrayJobs::topK, 65536, 1024, 10),
        job("top-k", ArrayJobs::topK, 1 << 20, 64, 4),
        job("histogram", ArrayJobs::histogram, LARGE, 256),
        job("uniform", RandomJobs::uniform, LARGE),
        job("normal", RandomJobs::normal, LARGE),
        job("correlate", FilterJobs::correlate, 4096, 3),
        job("correlate", FilterJobs::correlate, 4096, 15),
        job("scan", SortJobs::scan, LARGE).atMost(1.05),
        job("sort", SortJobs::keys, LARGE).atMost(1.05),
        job("sort-with-values", SortJobs::pairs, LARGE).atMost(1.25),
        job("fft", FftJobs::batch, 16384, 1024).atMost(1.25),
        job("fft", FftJobs::batch, 16384, 1000),
        job("fft", FftJobs::batch, 16384, 1009).atMost(1.5),
        job("fft", FftJobs::batch, 16, 1 << 20),
        job("fft2", FftJobs::grid, 4096, 4096).atMost(1.25));
  }

  private LibraryJob job(
      String name, BiFunction<Stage, List<Integer>, Supplier<Event>> setUp, int... sizes) {
    // The square root keeps the order of the sizes, so k still fits its row.
    List<Integer> chosen =
        Arrays.stream(sizes).map(n -> small ? (int) Math.ceil(Math.sqrt(n)) : n).boxed().toList();
    return new LibraryJob(name, chosen, OptionalDouble.empty(), setUp);
  }
}
