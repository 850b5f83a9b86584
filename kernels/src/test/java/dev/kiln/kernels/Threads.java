package dev.kiln.kernels;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs a test's body on several threads at once. */
public final class Threads {
  private Threads() {}

  /** Gives each thread its number, and rethrows what any of them throws. */
  public static void together(IntConsumer body) {
    IntStream.range(0, 6)
        .mapToObj(t -> CompletableFuture.runAsync(() -> body.accept(t), r -> new Thread(r).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
