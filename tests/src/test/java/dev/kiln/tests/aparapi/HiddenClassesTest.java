package dev.kiln.tests.aparapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aparapi.Kernel;
import com.aparapi.device.JavaDevice;
import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.aparapi.Aparapi;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Classes that can have no launcher run through the bridge. */
class HiddenClassesTest {
  /** Turns each tile of 2 by 3 round. */
  private static class Turn extends Kernel {
    final int[] values = IntStream.range(0, 24).toArray();
    @Local int[][] tile = new int[3][2];

    @Override
    @dev.kiln.Kernel
    public void run() {
      int at = getGlobalId(1) * 4 + getGlobalId(0);
      tile[getLocalId(1)][getLocalId(0)] = values[at];
      localBarrier();
      values[at] = tile[tile.length - 1 - getLocalId(1)][tile[0].length - 1 - getLocalId(0)];
    }
  }

  @Test
  void anAnonymousClassUsesWhatItCaptures() {
    for (Device device : Runs.DEVICES) {
      int[] values = {1, 2, 3, 4};
      int[] shared_$local$ = new int[2];
      AtomicInteger[] runs = {new AtomicInteger()};
      int step = values.length + 6;
      Kernel swap =
          new Kernel() {
            @Override
            @dev.kiln.Kernel
            public void run() {
              shared_$local$[getLocalId()] = values[getGlobalId()];
              localBarrier();
              values[getGlobalId()] = shared_$local$[1 - getLocalId()] + step * getPassId();
              atomicInc(runs[0]);
            }
          };
      Aparapi.execute(device, swap, Range.of(4).withGroup(2), 3);
      assertThat(values).as("on %s", device).containsExactly(32, 31, 34, 33);
      assertThat(runs[0]).hasValue(12);
      assertThat(shared_$local$).containsOnly(0);
    }
  }

  @Test
  void aCloneThatCopiesTheArraysLosesNoResults() {
    class Careful extends Kernel {
      int[] values = new int[2];

      @Override
      public Kernel clone() {
        var copy = (Careful) super.clone();
        copy.values = values.clone();
        return copy;
      }

      @Override
      @dev.kiln.Kernel
      public void run() {
        values[getGlobalId()] = 7;
      }
    }
    var kernel = new Careful();
    Aparapi.execute(Device.jtp(), kernel, Range.of(2));
    assertThat(kernel.values).containsOnly(7);
  }

  @Test
  void aClassInAnotherUsesWhatThatCaptures() {
    int[] values = new int[2];
    class Maker {
      Kernel make(int step) {
        return new Kernel() {
          @Override
          @dev.kiln.Kernel
          public void run() {
            values[getGlobalId()] += step;
          }
        };
      }
    }
    Aparapi.execute(Device.select("check"), new Maker().make(3), Range.of(2));
    assertThat(values).containsExactly(3, 3);
  }

  @Test
  void aPrivateClassHasLocalMemoryWithRows() {
    for (Device device : Runs.DEVICES) {
      var turn = new Turn() {};
      Aparapi.execute(device, turn, Range.of(4, 6).withGroup(2, 3));
      assertThat(turn.values)
          .as("on %s", device)
          .startsWith(9, 8, 11, 10, 5, 4, 7, 6, 1, 0, 3, 2, 21);
    }
    var ragged = new Turn();
    ragged.tile[1] = new int[3];
    assertThatThrownBy(() -> Aparapi.execute(Device.jtp(), ragged, Range.of(4, 6).withGroup(2, 3)))
        .hasMessageContaining("field tile is local memory, so its rows must");
  }

  @Test
  void theKernelsOwnDeviceIsTheDefault() {
    int[] squares = new int[5];
    Kernel square =
        new Kernel() {
          @Override
          @dev.kiln.Kernel
          public void run() {
            squares[getGlobalId()] = getGlobalId() * getGlobalId();
          }
        };
    Runs.prefer(square, JavaDevice.THREAD_POOL);
    Aparapi.execute(square, 5);
    assertThat(squares).containsExactly(0, 1, 4, 9, 16);
  }

  @Test
  void aClassThatIsNotMarkedIsRefusedByName() {
    Kernel plain =
        new Kernel() {
          @Override
          public void run() {}
        };
    assertThatThrownBy(() -> Aparapi.execute(Device.jtp(), plain, Range.of(1)))
        .hasMessageContaining(plain.getClass().getName() + " has no kernel");
  }
}
