package dev.kiln;

import java.util.List;

/**
 * OpenCL C that was {@linkplain Device#compile(String, String...) compiled} at run time.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface Program extends AutoCloseable {
  /** The device that it was built for. */
  Device device();

  /** What the compiler said, such as warnings. A failed build throws its log instead. */
  String buildLog();

  /** Its kernels, sorted by name. */
  List<ProgramKernel> kernels();

  /**
   * The kernel of that name.
   *
   * @throws IllegalArgumentException if there is none; the message lists those that there are
   */
  ProgramKernel kernel(String name);

  /**
   * The built program, for {@link Device#loadProgram} on the same kind of device and the same
   * driver.
   */
  byte[] binary();

  /** Gives the program up. Launches that have started still complete. */
  @Override
  void close();
}
