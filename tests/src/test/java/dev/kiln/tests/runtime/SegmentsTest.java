package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** The project is built for Java 17, so this program is compiled when the test runs. */
@EnabledForJreRange(min = JRE.JAVA_22)
class SegmentsTest {
  private static final String PROGRAM =
      """
      import static java.lang.foreign.ValueLayout.*;
      import dev.kiln.*;
      import java.lang.foreign.*;
      import java.util.*;
      import java.util.function.*;

      public class Segments implements Function<Device, List<String>> {
        static final int COUNT = 4096;
        static final OfInt BIG = JAVA_INT.withOrder(java.nio.ByteOrder.BIG_ENDIAN);

        @Kernel static void typed(@Index int i, MemorySegment in, MemorySegment out) {
          out.setAtIndex(JAVA_INT, i, in.getAtIndex(BIG, i) + in.get(BIG, 4L * (i / 2)) + (int) in.byteSize());
        }
        @Kernel static void tally(@Index int i, MemorySegment in, MemorySegment out) {
          out.set(JAVA_LONG, 8L * (i % 3), out.get(JAVA_LONG, 8L * (i % 3)) + i);
        }
        @Kernel static void mixed(@Index int i, MemorySegment in, MemorySegment out) {
          out.set(JAVA_SHORT_UNALIGNED, 4L * i + 1, (short) in.get(JAVA_LONG_UNALIGNED, i));
          out.set(JAVA_BOOLEAN, 4L * i, in.get(JAVA_BYTE, i) > 0);
        }
        @Kernel static void misaligned(@Index int i, MemorySegment in, MemorySegment out) {
          if (i == 9) out.setAtIndex(JAVA_INT, i, in.get(JAVA_INT, i));
        }
        @Kernel static void past(@Index int i, MemorySegment in, MemorySegment out) {
          if (i == 9) out.setAtIndex(JAVA_INT, i + (1L << 32), 1);
        }

        interface Launch { void run(Range range, MemorySegment in, MemorySegment out); }
        interface Item { void run(int i, MemorySegment in, MemorySegment out); }

        static String outcome(Launch launch, int kind) {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment in = arena.allocate(4 * COUNT, 8);
            for (int k = 0; k < 4 * COUNT; k++) in.set(JAVA_BYTE, k, (byte) (k * 37));
            MemorySegment out = kind == 1 ? MemorySegment.ofArray(new long[COUNT / 2]) : arena.allocate(4 * COUNT, 8);
            launch.run(Range.of(COUNT), in.asReadOnly(), kind == 2 ? out.asReadOnly() : out);
            return Arrays.toString(out.toArray(JAVA_BYTE));
          } catch (RuntimeException e) {
            return e.getClass().getName();
          }
        }

        /** The differences from plain loops. */
        public List<String> apply(Device device) {
          var on = new SegmentsLauncher(device);
          List<Launch> launches = List.of(on::typed, on::tally, on::mixed, on::misaligned, on::past);
          List<Item> items = List.of(Segments::typed, Segments::tally, Segments::mixed, Segments::misaligned, Segments::past);
          List<String> wrong = new ArrayList<>();
          for (int k = 0; k < 3 * items.size(); k++) {
            Item item = items.get(k / 3);
            String expected = outcome((range, in, out) -> { for (int i = 0; i < COUNT; i++) item.run(i, in, out); }, k % 3);
            String actual = outcome(launches.get(k / 3), k % 3);
            if (!actual.equals(expected)) wrong.add("%d: %.60s, not %.60s".formatted(k, actual, expected));
          }
          for (MemorySegment all : List.of(Arena.ofAuto().allocate(32, 4), MemorySegment.ofArray(new int[8]))) {
            on.typed(Range.of(4), all.asSlice(0, 16).asReadOnly(), all.asSlice(16));
            try {
              on.typed(Range.of(4), all.asSlice(4, 16).asReadOnly(), all.asSlice(16));
              wrong.add("an overlap in " + all + " was not refused");
            } catch (IllegalArgumentException expected) {
            }
          }
          try {
            on.misaligned(Range.of(10), MemorySegment.ofArray(new byte[41]).asSlice(3).asReadOnly(), Arena.ofAuto().allocate(40, 4));
            wrong.add("an aligned int was read from an array of bytes");
          } catch (IllegalArgumentException expected) {
          }
          on.misaligned(Range.of(10), MemorySegment.ofArray(new int[11]).asSlice(3).asReadOnly(), Arena.ofAuto().allocate(40, 4));
          return wrong;
        }
      }
      """;

  @Test
  @SuppressWarnings("unchecked")
  void segmentsGiveWhatJavaGives() throws ReflectiveOperationException {
    try (Compiled compiled = Javac.withKiln().compile(Source.of("Segments", PROGRAM)).orThrow()) {
      var differences =
          (Function<Device, List<String>>) compiled.load("Segments").getConstructor().newInstance();
      for (Device device : HostObjectsTest.devices()) {
        assertThat(differences.apply(device)).as(device.name()).isEmpty();
      }
    }
  }

  @Test
  void noCopyReachesTheMemoryOfAClosedArena() throws Exception {
    Class<?> arenas = Class.forName("java.lang.foreign.Arena");
    Method asBuffer = Class.forName("java.lang.foreign.MemorySegment").getMethod("asByteBuffer");
    Device device = TestDevices.openCl();
    for (String kind : List.of("ofConfined", "ofShared")) {
      var arena = (AutoCloseable) arenas.getMethod(kind).invoke(null);
      try (var array = device.upload(new byte[] {7})) {
        var buffer =
            (ByteBuffer) asBuffer.invoke(arenas.getMethod("allocate", long.class).invoke(arena, 1));
        array.download(buffer);
        assertThat(buffer.get(0)).isEqualTo((byte) 7);
        assertThatThrownBy(() -> device.queue().uploadAsync(buffer, array))
            .hasMessageContaining("Arena could be closed");
        arena.close();
        assertThatThrownBy(() -> array.download(buffer)).isInstanceOf(IllegalStateException.class);
      }
    }
  }
}
