package dev.kiln.processor.model;

import java.util.List;
import javax.lang.model.element.TypeElement;

/**
 * A class that declares kernels.
 *
 * @param binaryName such as {@code p.Outer$Inner}
 * @param launcherName the launcher's simple name, such as {@code Outer_InnerLauncher}; empty if it
 *     has none
 * @param fingerprint a hash of the source file, which ties the launcher to its description
 */
public record KernelClass(
    TypeElement type,
    String binaryName,
    String launcherName,
    String fingerprint,
    List<KernelMethod> kernels) {

  /** The path of the class's resources, without the {@code .cl} or {@code .kiln} at its end. */
  public String resource() {
    return Resources.stem(binaryName);
  }
}
