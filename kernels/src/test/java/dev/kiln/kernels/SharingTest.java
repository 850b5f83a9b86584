package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Kept;
import dev.kiln.Recording;
import dev.kiln.UserEvent;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.HostCall;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What every family has from the base: threads, queues, events, scratch and kept arrays. */
class SharingTest {
  @OnEveryTarget
  void threadsOnTheirOwnQueuesShareOneInstance(Target target) {
    try (Blas<float[]> blas = target.open(Blas::ofFloat)) {
      Threads.together(thread -> multiply(blas, target.device(), thread + 1));
    }
  }

  /** Rows so long that their parts meet in scratch memory, which grows as the calls go on. */
  private static void multiply(Blas<float[]> blas, Device device, int value) {
    try (CommandQueue queue = device.newQueue(CommandQueue.Option.OUT_OF_ORDER)) {
      for (int rows = 1; rows <= 12; rows++) {
        float[] x = new float[40_000];
        float[] a = new float[rows * x.length];
        Arrays.fill(x, value);
        Arrays.fill(a, 1);
        float[] y = new float[rows];
        blas.on(queue).gemv(a, x, y);
        assertThat(y).containsOnly(value * 40_000f);
      }
    }
  }

  @OnEveryTarget
  void evenACallWithNothingToDoWaitsForItsEvents(Target target) {
    Device device = target.device();
    try (Blas<float[]> blas = target.open(Blas::ofFloat);
        TopK<float[]> topK = target.open(TopK::ofFloat);
        CommandQueue queue = device.newQueue(CommandQueue.Option.OUT_OF_ORDER);
        UserEvent gate = device.newUserEvent();
        DeviceArray<float[]> x = device.upload(new float[] {3, 4});
        DeviceArray<float[]> none = device.allocate(float[].class, 0);
        DeviceArray<int[]> noIndexes = device.allocate(int[].class, 0);
        DeviceArray<float[]> norm = device.allocate(float[].class, 1)) {
      List<Event> events =
          List.of(
              blas.on(queue).nrm2Async(x, norm, gate),
              blas.on(queue).scalAsync(2, none, gate),
              topK.on(queue).largestAsync(1, 2, 0, x, none, noIndexes, gate));
      assertThat(events).noneMatch(event -> event.await(Duration.ofMillis(10)));
      gate.complete();
      events.forEach(Event::await);
      assertThat(norm.download()).containsExactly(5);
    }
  }

  @OnEveryTarget
  void aSpoiltInputSpoilsOnlyItsOwnCall(Target target) {
    Device device = target.device();
    try (Blas<float[]> blas = target.open(Blas::ofFloat);
        DeviceArray<int[]> starts = device.upload(new int[] {0, 1});
        DeviceArray<int[]> badColumn = device.upload(new int[] {7});
        DeviceArray<float[]> one = device.upload(new float[] {1});
        DeviceArray<float[]> spoilt = device.allocate(float[].class, 1);
        DeviceArray<float[]> norm = device.allocate(float[].class, 1)) {
      blas.spmvAsync(starts, badColumn, one, one, spoilt);
      assertThatThrownBy(blas.nrm2Async(spoilt, norm)::await)
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
      float[] y = new float[1];
      blas.spmv(new int[] {0, 1}, new int[] {0}, new float[] {2}, new float[] {3}, y);
      assertThat(y).containsExactly(6);
      assertThat(blas.nrm2(y)).isEqualTo(6);
    }
  }

  @Test
  void aCallEndsAnEarlierFaultOnlyInWhatItOverwrites() {
    Device device = Device.jtp();
    DeviceArray<float[]> x = device.upload(new float[] {1, 2, 3, 4});
    DeviceArray<float[]> one = x.slice(0, 1);
    DeviceArray<int[]> rows = device.upload(new int[] {0, 1, 1, 1, 1});
    DeviceArray<short[]> halves = device.allocate(short[].class, 4);
    MatrixLayout square = MatrixLayout.of(2, 2);
    MatrixLayout single = MatrixLayout.of(1, 1);
    try (Blas<float[]> blas = Blas.ofFloat(device);
        Scan<float[]> scan = Scan.ofFloat(device);
        Fft<float[]> fft = Fft.ofFloat(device);
        Reduction<float[]> reduction = Reduction.ofFloat(device);
        TopK<float[]> topK = TopK.ofFloat(device);
        Convolution<float[]> filters = Convolution.ofFloat(device);
        RandomFill<float[]> random = RandomFill.ofFloat(device);
        Gemm<short[], short[]> gemm = Gemm.ofHalf(device);
        Attention attention = Attention.ofHalf(device)) {
      List<Function<DeviceArray<float[]>, Event>> overwrites =
          List.of(
              out -> blas.dotAsync(x, x, out),
              out -> blas.nrm2Async(x, out),
              out -> blas.gemvAsync(x, one, out),
              out -> blas.gemmAsync(2, 2, 2, x, x, out),
              out -> blas.transposeAsync(2, 2, x, out),
              out -> blas.spmvAsync(rows, rows.slice(0, 1), one, one, out),
              out -> scan.inclusiveAsync(x, out),
              out -> fft.forwardAsync(FftShape.of(2), x, out),
              out -> reduction.sumAsync(x, out),
              out -> topK.largestAsync(1, 4, 4, x, out, spoilt(int[].class)),
              out -> filters.convolveAsync(x, square, one, single, Edge.ZERO, out, square),
              out -> random.uniformAsync(1, 0, 0, 1, out),
              out -> random.normalAsync(1, 0, 0, 1, out));
      assertThat(overwrites).allSatisfy(call -> call.apply(spoilt(float[].class)).await());
      gemm.multiplyAsync(2, 2, 2, halves, halves, spoilt(short[].class)).await();
      var shape = new AttentionShape(1, 1, 1, 1, 1, 4, false);
      attention.attendAsync(shape, halves, halves, halves, spoilt(short[].class)).await();

      List<Function<DeviceArray<float[]>, Event>> others =
          List.of(
              out -> blas.gemmAsync(1, x, square, x, square, 1, out, square),
              out ->
                  blas.transposeAsync(x, MatrixLayout.of(1, 2), out, MatrixLayout.of(2, 1, 0, 2)),
              out -> scan.inclusiveAsync(out, out),
              out -> fft.forwardAsync(FftShape.of(2), out, out));
      for (var call : others) {
        assertThatThrownBy(call.apply(spoilt(float[].class))::await).hasRootCauseMessage("spoilt");
      }
    }
  }

  private static <A> DeviceArray<A> spoilt(Class<A> type) {
    Device device = Device.jtp();
    DeviceArray<A> array = device.allocate(type, 4);
    UserEvent gate = device.newUserEvent();
    Event fill = device.queue().fillAsync(array, 0, gate);
    gate.fail(new IllegalStateException("spoilt"));
    assertThatThrownBy(fill::await).hasRootCauseMessage("spoilt");
    return array;
  }

  @OnEveryTarget
  void aRecordingHasItsOwnScratchAndOutlivesTheInstance(Target target) {
    Device device = target.device();
    try (DeviceArray<float[]> x = device.allocate(float[].class, 40_000);
        DeviceArray<float[]> a = device.allocate(float[].class, 3 * 40_000);
        DeviceArray<float[]> y = device.allocate(float[].class, 3);
        DeviceArray<float[]> norm = device.allocate(float[].class, 1)) {
      Recording calls;
      try (Blas<float[]> blas = target.open(Blas::ofFloat)) {
        calls =
            device
                .queue()
                .record(
                    () -> {
                      device.queue().fillAsync(a, 1);
                      blas.gemvAsync(a.slice(0, 40_000), x, y.slice(0, 1));
                      blas.gemvAsync(a.slice(0, 80_000), x, y.slice(1, 2));
                      blas.nrm2Async(x, norm);
                    });
        multiply(blas, device, 1);
      }
      try (calls) {
        for (int value = 1; value <= 2; value++) {
          x.fill(value);
          calls.runAsync();
          assertThat(y.download()).containsOnly(value * 40_000f);
          assertThat(norm.download()).containsExactly(value * 200f);
        }
      }
    }
  }

  @OnEveryTarget
  void aKeptArrayIsUsedWhereItIs(Target target) {
    float[] x = {3, 4};
    try (Blas<float[]> blas = target.open(Blas::ofFloat);
        Kept kept = target.device().keep(x)) {
      blas.scalAsync(2, kept.view(x));
      blas.scal(2, x);
      assertThat(blas.nrm2(x)).isEqualTo(20);
    }
    assertThat(x).containsExactly(12, 16);
  }

  @OnEveryTarget
  void aCallOutlastsTheScopeOfItsArray(Target target) {
    float[] x = {3, 4};
    try (Blas<float[]> blas = target.open(Blas::ofFloat);
        Context context = Context.of(target.device());
        Kept kept = target.device().keep(x);
        HostCall call = context.hostCall()) {
      DeviceArray<float[]> view = call.inOut(x, "x");
      blas.scalAsync(2, view);
      CompletableFuture.runAsync(kept::close).join();
      assertThat(x).containsExactly(6, 8);
      call.finish(blas.scalAsync(2, view));
    }
    assertThat(x).containsExactly(12, 16);
    assertThat(target.device().kept(x)).isEmpty();
  }

  @Test
  void aKeptArrayCanBeScannedInPlace() {
    int[] x = {1, 2, 3};
    try (Scan<int[]> scan = Scan.ofInt(Device.jtp());
        Kept kept = Device.jtp().keep(x)) {
      scan.inclusive(x, x);
    }
    assertThat(x).containsExactly(1, 3, 6);
  }

  @Test
  void threadsMayWorkOnPartsOfOneJavaArray() {
    float[] a = new float[6 * 6];
    Arrays.fill(a, 1);
    MatrixLayout square = MatrixLayout.of(6, 6);
    try (Blas<float[]> blas = Blas.ofFloat(Device.jtp())) {
      for (Function<Integer, VectorLayout> part :
          List.<Function<Integer, VectorLayout>>of(square::row, c -> square.column(c).reversed())) {
        Threads.together(
            thread -> {
              for (int round = 0; round < 50; round++) {
                blas.scal(2, a, part.apply(thread));
              }
            });
      }
    }
    assertThat(a).containsOnly(0x1p100f);
  }

  @Test
  void onlyTheInstanceItselfCloses() {
    Blas<float[]> blas = Blas.ofFloat(Device.jtp());
    Blas<float[]> view = blas.on(Device.jtp().queue());
    DeviceArray<float[]> x = Device.jtp().upload(new float[] {2});
    view.close();
    assertThat(view.nrm2(new float[] {2})).isEqualTo(2);
    blas.close();
    blas.close();
    assertThatIllegalStateException().isThrownBy(() -> view.nrm2(new float[1]));
    assertThatIllegalStateException().isThrownBy(() -> blas.scalAsync(2, x));
  }

  @Test
  void scratchGrowsAndIsReused() {
    try (Context context = Context.of(Device.jtp())) {
      for (int length : new int[] {10, 100, 50}) {
        context.enqueue(
            outer -> {
              DeviceArray<int[]> first = outer.take(Element.INT, length);
              return context.enqueue(
                  inner -> {
                    DeviceArray<int[]> second = inner.take(Element.INT, length);
                    assertThat(second.overlaps(first)).isFalse();
                    return context.queue().copyAsync(first, second);
                  });
            });
      }
      assertThat(context.scratchBytes()).isEqualTo(2 * 100 * Integer.BYTES);
    }
  }
}
