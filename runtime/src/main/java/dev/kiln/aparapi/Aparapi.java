package dev.kiln.aparapi;

import com.aparapi.Kernel;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.kernel.KernelManager;
import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.Range;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Runs Aparapi's kernels, converts its devices and ranges, and follows its choice of device. */
@SuppressWarnings("exports") // Only those who have Aparapi call this class.
public final class Aparapi {
  private static final String MODE = "com.aparapi.executionMode";

  private Aparapi() {}

  /**
   * Stands where {@code kernel.execute(size)} stood. The kernel's {@code run()} must be marked
   * {@link dev.kiln.Kernel}; its class may be anonymous, local or private. It runs on {@link
   * #device(Kernel)}.
   */
  public static void execute(Kernel kernel, int size) {
    execute(kernel, size, 1);
  }

  /** Stands where {@code kernel.execute(size, passes)} stood. */
  public static void execute(Kernel kernel, int size, int passes) {
    execute(device(kernel), kernel, Range.of(size), passes);
  }

  /** Stands where {@code kernel.execute(range)} stood. */
  public static void execute(Kernel kernel, com.aparapi.Range range) {
    execute(kernel, range, 1);
  }

  /** Stands where {@code kernel.execute(range, passes)} stood. A range may name the device. */
  public static void execute(Kernel kernel, com.aparapi.Range range, int passes) {
    execute(
        range.getDevice() == null ? device(kernel) : toKiln(range.getDevice()),
        kernel,
        toKiln(range),
        passes);
  }

  /** Runs a kernel on a device of your choice, and waits. */
  public static void execute(Device device, Kernel kernel, Range range) {
    execute(device, kernel, range, 1);
  }

  /** Runs some passes of a kernel on a device of your choice, and waits. */
  public static void execute(Device device, Kernel kernel, Range range, int passes) {
    CompiledRun.of(kernel).run(device.queue(), kernel, range, passes);
  }

  /**
   * The device that Aparapi would choose: that of the first mode in the property {@code
   * com.aparapi.executionMode} that has one, or without the property its {@code KernelManager}'s.
   *
   * @throws KilnException if no mode in the property has a device
   */
  public static Device device() {
    loadDriversFirst();
    return ofModes(
        System.getProperty(MODE, "AUTO"),
        KernelManager.instance().getDefaultPreferences().getPreferredDevices(null));
  }

  /**
   * The device that Aparapi would choose for a kernel: that of its execution mode, or else the
   * first that its {@code KernelManager} prefers and it allows.
   *
   * @throws KilnException if its mode has no device
   */
  @SuppressWarnings("deprecation") // Execution modes are deprecated, and widely used.
  public static Device device(Kernel kernel) {
    loadDriversFirst();
    String own = kernel.getExecutionMode().name();
    String modes = System.getProperty(MODE, own).toUpperCase(Locale.ROOT);
    // A kernel starts in the property's first mode, and has the others to fall back to.
    return ofModes(
        modes.startsWith(own) ? modes : own,
        KernelManager.instance().getPreferences(kernel).getPreferredDevices(kernel));
  }

  /**
   * The same OpenCL device, or JTP for any of Aparapi's Java devices.
   *
   * @throws KilnException if Kiln cannot use that device
   */
  public static Device toKiln(com.aparapi.device.Device device) {
    if (device instanceof JavaDevice) {
      return Device.jtp();
    }
    long handle = ((OpenCLDevice) device).getDeviceId();
    return Device.all().stream()
        .filter(own -> own.type() != Device.Type.JTP && own.handle() == handle)
        .findFirst()
        .orElseThrow(
            () ->
                new KilnException(
                    "Aparapi's %s is not one of Kiln's devices: %s"
                        .formatted(((OpenCLDevice) device).getName(), Device.all())));
  }

  /**
   * The same sizes and group. A group that Aparapi chose is left out if it does not divide the
   * range.
   */
  public static Range toKiln(com.aparapi.Range range) {
    int rank = range.getDims();
    int[] size = IntStream.range(0, rank).map(range::getGlobalSize).toArray();
    int[] group = IntStream.range(0, rank).map(range::getLocalSize).toArray();
    boolean unfit =
        range.isLocalIsDerived()
            && IntStream.range(0, rank).anyMatch(d -> group[d] < 1 || size[d] % group[d] != 0);
    return Ranges.of(size, unfit ? new int[0] : group, new int[rank]);
  }

  /**
   * The same OpenCL device, or Aparapi's thread pool for JTP.
   *
   * @throws KilnException if Aparapi does not see that device
   */
  public static com.aparapi.device.Device toAparapi(Device device) {
    if (device.type() == Device.Type.JTP) {
      return JavaDevice.THREAD_POOL;
    }
    return OpenCLDevice.listDevices(null).stream()
        .filter(other -> other.getDeviceId() == device.handle())
        .findFirst()
        .orElseThrow(() -> new KilnException("Aparapi does not see " + device.name()));
  }

  /**
   * The same sizes and group. Without a group, Aparapi chooses one.
   *
   * @throws IllegalArgumentException if the range has an offset, or a group that does not divide it
   */
  public static com.aparapi.Range toAparapi(Range range) {
    for (int d = 0; d < range.rank(); d++) {
      if (range.offset(d) != 0 || range.size(d) % range.group(d) != 0) {
        throw new IllegalArgumentException(
            "Aparapi has no offsets and no partial groups, so it cannot express " + range);
      }
    }
    int x = range.size(0);
    int y = range.size(1);
    int z = range.size(2);
    if (!range.hasGroup()) {
      return switch (range.rank()) {
        case 1 -> com.aparapi.Range.create(x);
        case 2 -> com.aparapi.Range.create2D(x, y);
        default -> com.aparapi.Range.create3D(x, y, z);
      };
    }
    return switch (range.rank()) {
      case 1 -> com.aparapi.Range.create(x, range.group(0));
      case 2 -> com.aparapi.Range.create2D(x, y, range.group(0), range.group(1));
      default ->
          com.aparapi.Range.create3D(x, y, z, range.group(0), range.group(1), range.group(2));
    };
  }

  /** Kiln must load OpenCL before Aparapi does, to guard the JVM's signal handlers. */
  private static void loadDriversFirst() {
    Device.all();
  }

  private static Device ofModes(String modes, List<com.aparapi.device.Device> preferred) {
    for (String mode : modes.toUpperCase(Locale.ROOT).split(",", -1)) {
      Optional<Device> found =
          switch (mode.strip()) {
            case "AUTO" ->
                Optional.of(preferred.isEmpty() ? Device.jtp() : toKiln(preferred.get(0)));
            case "JTP", "SEQ" -> Optional.of(Device.jtp());
            case "GPU", "CPU", "ACC" -> firstOfType(mode.strip());
            default ->
                throw new KilnException(
                    "'%s' is no execution mode. Use AUTO, GPU, CPU, ACC, JTP or SEQ."
                        .formatted(mode));
          };
      if (found.isPresent()) {
        return found.get();
      }
    }
    throw new KilnException(
        "The execution mode is %s, but Aparapi has no such device. Kiln's devices are %s"
            .formatted(modes, Device.all()));
  }

  private static Optional<Device> firstOfType(String type) {
    return KernelManager.instance().getDefaultPreferences().getPreferredDevices(null).stream()
        .filter(device -> device.getType().name().equals(type))
        .findFirst()
        .map(Aparapi::toKiln);
  }
}
