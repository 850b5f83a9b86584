package dev.kiln.tests.versions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.Program;
import dev.kiln.ProgramKernel;
import dev.kiln.Range;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Users keep what {@link Program#binary} gave them, so every later version must load it. */
class SavedProgramTest {
  /** What 0.1.0 saved of the source, less what depends on the driver. It is never rewritten. */
  private static final Path SAVED = Path.of("src/test/resources/saved/program-0.1.0.bin");

  private static final String SOURCE =
      """
      typedef struct { int a; int b; } pair;

      kernel void add(global int *out, constant int *table, local int *room, global const pair *pairs, long by) {
        int i = get_global_id(0);
        out[i] = table[i] + pairs[i].b + by + K;
      }

      kernel void clear(global float4 *out) {
        out[get_global_id(0)] = 0;
      }
      """;

  private static final int HEADER = "kiln-program 1\n".length();
  private static final int CHECKSUM = 32;

  @Test
  void aProgramThatTheFirstReleaseSavedLoadsAndRuns() throws Exception {
    Device device = Device.select("opencl");
    try (Program fresh = device.compile(SOURCE, "-DK=100");
        Program loaded = device.loadProgram(filled(Files.readAllBytes(SAVED), fresh))) {
      int[] out = new int[2];
      int[] pairs = {0, 10, 0, 20};
      loaded.kernel("add").run(Range.of(2), out, new int[] {1, 2}, 4, pairs, 1000L);

      assertThat(out).containsExactly(1111, 1122);
      assertThat(signatures(loaded)).isEqualTo(signatures(fresh));
    }
  }

  /** Puts back the target, the driver's binary and the checksum, without the runtime's help. */
  private static byte[] filled(byte[] envelope, Program program) throws NoSuchAlgorithmException {
    Device device = program.device();
    byte[] target = (device.name() + " (" + device.driver() + ")").getBytes(UTF_8);
    byte[] saved = program.binary();
    var out = new ByteArrayOutputStream();
    out.write(envelope, 0, HEADER);
    out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(target.length).array());
    out.writeBytes(target);
    out.write(envelope, HEADER, envelope.length - HEADER);
    out.writeBytes(Arrays.copyOfRange(saved, lastBlock(saved), saved.length - CHECKSUM));
    out.writeBytes(MessageDigest.getInstance("SHA-256").digest(out.toByteArray()));
    return out.toByteArray();
  }

  /** The driver's binary is the block whose length reaches the checksum. */
  private static int lastBlock(byte[] saved) {
    var numbers = ByteBuffer.wrap(saved);
    int at = 0;
    while (numbers.getInt(at) != saved.length - CHECKSUM - Integer.BYTES - at) {
      at++;
    }
    return at;
  }

  private static Map<String, List<ProgramKernel.Parameter>> signatures(Program program) {
    return program.kernels().stream()
        .collect(toMap(ProgramKernel::name, ProgramKernel::parameters));
  }
}
