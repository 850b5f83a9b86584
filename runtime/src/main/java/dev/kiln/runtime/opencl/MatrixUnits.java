package dev.kiln.runtime.opencl;

import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import dev.kiln.compiler.opencl.MatrixSupport;
import dev.kiln.compiler.tile.MatrixUnit;
import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.jocl.Pointer;
import org.jocl.cl_program;

/**
 * Finds what a device multiplies tiles with. NVIDIA's driver allows two things that it does not
 * document: more local memory than it reports, and {@code wgmma} in an edited binary. A small
 * kernel tries both, and Kiln does without what fails.
 */
final class MatrixUnits {
  private static final String PROPERTY = "kiln.tiles";
  private static final int AMPERE = 80;
  private static final int HOPPER = 90;
  private static final int THREADS = 128;

  /** The driver keeps a little local memory, and a stage starts at the next kibibyte. */
  private static final int DRIVERS_BYTES = 1024;

  /** The memory holds the half 1, so a product of depth 16 from its last lines gives 16. */
  private static final String TRIAL =
      """
      kernel __attribute__((reqd_work_group_size(128, 1, 1))) void trial(global int *right) {
        local int ones[WORDS] __attribute__((aligned(1024)));
        int t = get_local_id(0);
        for (int i = t; i < WORDS; i += 128) ones[i] = 0x3C003C00;
        float s[4] = {16, 16, 16, 16};
      #ifdef WGMMA
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
      #endif
        barrier(CLK_LOCAL_MEM_FENCE);
        uint last = (uint) (size_t) (ones + WORDS - 2048);
      #ifdef WGMMA
        ulong lines = (last >> 4 & 0x3FFF) | 0x4000004000010000UL;
        s[0] = s[1] = s[2] = s[3] = 0;
        asm volatile("$Hwgmma.fence.sync.aligned;\\n"
            "$Hwgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;\\n"
            "$Hwgmma.commit_group.sync.aligned;\\n"
            "$Hwgmma.wait_group.sync.aligned 0;"
            : "+f"(s[0]), "+f"(s[1]), "+f"(s[2]), "+f"(s[3]) : "l"(lines) : "memory");
      #endif
        right[t] = ones[WORDS - 1 - t] == 0x3C003C00 && s[0] + s[1] + s[2] + s[3] == 64;
      }
      """
          .replace("$H", MatrixSupport.HIDDEN);

  private MatrixUnits() {}

  /** The most that the device and the settings allow. */
  static MatrixUnit.Kind best(ClDevice device) {
    String wanted = System.getProperty(PROPERTY, "wgmma");
    if (!wanted.matches("plain|mma|wgmma")) {
      throw new KilnException(PROPERTY + " must be plain, mma or wgmma, not " + wanted);
    } else if (device.ptx < AMPERE || !device.lacks.isEmpty() || wanted.equals("plain")) {
      return MatrixUnit.Kind.PLAIN;
    }
    // Before CUDA 12.5 the copy engine took its strides in other units.
    boolean recent =
        device
            .capabilities
            .driver()
            .matches("NVIDIA CUDA (55[5-9]|5[6-9]\\d|[6-9]\\d\\d|\\d{4})\\..*");
    return device.ptx == HOPPER && recent && wanted.equals("wgmma")
        ? MatrixUnit.Kind.WGMMA
        : MatrixUnit.Kind.MMA;
  }

  static MatrixUnit of(ClContext context) {
    MatrixUnit.Kind best = best(context.device);
    if (best == MatrixUnit.Kind.PLAIN) {
      return MatrixUnit.NONE;
    }
    // NVIDIA's table of compute capabilities gives these, and 99 KiB for the others.
    int most = Map.of(80, 163, 87, 163, 90, 227, 100, 227).getOrDefault(context.device.ptx, 99);
    int bytes = 1024 * (int) Settings.number("kiln.tiles.memory", most, 48, most) - DRIVERS_BYTES;
    int reported = (int) context.device.capabilities.localMemory() - DRIVERS_BYTES;
    return Stream.of(new MatrixUnit(best, bytes), new MatrixUnit(MatrixUnit.Kind.MMA, bytes))
        .distinct()
        .filter(unit -> passes(context, unit))
        .findFirst()
        .orElse(new MatrixUnit(MatrixUnit.Kind.MMA, reported));
  }

  private static boolean passes(ClContext context, MatrixUnit unit) {
    String options =
        "-cl-std=CL1.2 -DWORDS="
            + (unit.localBytes() / Integer.BYTES)
            + (unit.kind() == MatrixUnit.Kind.WGMMA ? " -DWGMMA" : "");
    try {
      cl_program program =
          context.programs.compiler.build("the trial of tensor cores", TRIAL, options);
      try {
        boolean right = run(context, new ClKernel(context.device, program, "trial", 1));
        if (!right) {
          Settings.LOG.log(
              Level.INFO,
              context.device.capabilities.name()
                  + " miscomputes with "
                  + unit
                  + ", so tiles do without");
        }
        return right;
      } finally {
        ClCompiler.release(program);
      }
    } catch (OpenClException e) {
      Settings.LOG.log(
          Level.INFO,
          context.device.capabilities.name() + " refuses " + unit + ", so tiles do without",
          e);
      return false;
    }
  }

  private static boolean run(ClContext context, ClKernel kernel) {
    int[] right = new int[THREADS];
    ClBuffer buffer = ClBuffer.holding(context.handle, right);
    ClQueue queue = context.serviceQueue;
    ByteBuffer read = ByteBuffer.allocateDirect(THREADS * Integer.BYTES);
    try {
      kernel.setBuffer(0, buffer);
      kernel.enqueue(queue.handle, Grid.ofGroups(1, THREADS), null, null);
      queue.readNow(buffer, 0, read.capacity(), Pointer.to(read));
    } finally {
      buffer.release();
    }
    read.asIntBuffer().get(right);
    return Arrays.stream(right).noneMatch(flag -> flag == 0);
  }

  /** A binary of NVIDIA's, which is PTX text, with the instructions that its comments hide. */
  static byte[] revealed(byte[] binary) {
    String text = new String(binary, StandardCharsets.ISO_8859_1);
    return (text.contains(MatrixSupport.HIDDEN)
            ? text.replace(".target sm_90", ".target sm_90a")
            : text)
        .replace(MatrixSupport.HIDDEN, "")
        .getBytes(StandardCharsets.ISO_8859_1);
  }
}
