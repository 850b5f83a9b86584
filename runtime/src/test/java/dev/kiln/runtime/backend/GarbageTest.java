package dev.kiln.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class GarbageTest {
  @Test
  void heavyGarbageIsCollectedThoughTheHeapIsIdle() throws InterruptedException {
    var freed = new CountDownLatch(1);
    for (int i = 0; i < 20; i++) {
      Garbage.track(new Object(), 256 << 20, freed::countDown);
    }
    assertThat(freed.await(1, TimeUnit.MINUTES)).isTrue();
  }
}
