package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** In an instance kernel of a record or an enum, {@code this} is a value like any other. */
class ValueReceiverTest {
  enum Mode {
    PLAIN(10),
    OTHER(20),
    ODD(30) {
      @Override
      int sign() {
        return -1;
      }
    };

    final int weight;

    Mode(int weight) {
      this.weight = weight;
    }

    int sign() {
      return 1;
    }

    @Kernel
    void signed(@Index int i, int[] out) {
      out[i] = sign() * weight;
    }

    @Kernel
    @SuppressWarnings("EnumOrdinal")
    void describe(@Index int i, int[] out, Mode[] self) {
      out[0] =
          switch (this) {
            case PLAIN -> 1;
            case OTHER -> 5;
            case ODD -> 7;
          };
      out[1] = this == OTHER ? 1 : 0;
      out[2] = ordinal();
      out[3] = weight + weightOf(this);
      Mode copy = this;
      out[4] = copy.sign();
      self[i] = this;
    }
  }

  record Shift(int by, float scale, Mode mode) {
    Shift itself() {
      return this;
    }

    @Kernel
    void apply(@Index int i, int[] out, Shift[] self) {
      out[0] = by + amount(this);
      out[1] = get(() -> amount(i == 0 ? this : new Shift(0, 0, mode)));
      self[i] = itself();
    }
  }

  static int weightOf(Mode mode) {
    return mode.weight;
  }

  static int amount(Shift shift) {
    return (int) (shift.by() * shift.scale()) + shift.mode().weight;
  }

  static int get(IntSupplier supplier) {
    return supplier.getAsInt();
  }

  static Stream<Device> devices() {
    return Stream.of(TestDevices.openCl(), Device.jtp(), Device.select("check"));
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aRecord(Device device) {
    for (Shift shift : new Shift[] {new Shift(2, 1.5f, Mode.OTHER), new Shift(-4, 2, Mode.ODD)}) {
      int[] out = new int[2];
      Shift[] self = new Shift[1];
      new ValueReceiverTest_ShiftLauncher(device, shift).apply(Range.of(1), out, self);
      assertThat(out).containsExactly(shift.by() + amount(shift), amount(shift));
      assertThat(self).containsExactly(shift);
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void anEnum(Device device) {
    for (Mode mode : Mode.values()) {
      int[] expected = new int[5];
      mode.describe(0, expected, new Mode[1]);
      int[] out = new int[5];
      Mode[] self = new Mode[1];
      new ValueReceiverTest_ModeLauncher(device, mode).describe(Range.of(1), out, self);
      assertThat(out).isEqualTo(expected);
      assertThat(self).containsExactly(mode);
      new ValueReceiverTest_ModeLauncher(device, mode).signed(Range.of(1), out);
      assertThat(out[0]).isEqualTo(mode.sign() * mode.weight);
    }
  }
}
