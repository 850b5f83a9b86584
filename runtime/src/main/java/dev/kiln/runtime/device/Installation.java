package dev.kiln.runtime.device;

import dev.kiln.Platform;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Explains a missing GPU from how OpenCL is installed on Linux. It only reads files. */
record Installation(Path vendors, List<Path> libraries) {
  private static final List<String> VENDOR_LIBRARIES =
      List.of("libnvidia-opencl.so.1", "libamdocl64.so", "libigdrcl.so");

  /** The places where this process's loader looks. */
  static Installation current() {
    String searched =
        Objects.requireNonNullElse(System.getenv("LD_LIBRARY_PATH"), "")
            + ":/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu:/usr/lib64:/usr/lib"
            + ":/usr/lib/x86_64-linux-gnu/intel-opencl:/usr/local/nvidia/lib64:/opt/rocm/lib";
    return new Installation(
        Path.of(
            Objects.requireNonNullElse(System.getenv("OCL_ICD_VENDORS"), "/etc/OpenCL/vendors")),
        Arrays.stream(searched.split(":")).filter(s -> !s.isEmpty()).map(Path::of).toList());
  }

  /** What is amiss, each with its cure. */
  List<String> problems() {
    var problems = new ArrayList<String>();
    var registered = new ArrayList<String>();
    for (File icd : icdFiles()) {
      String library = firstLine(icd.toPath());
      registered.add(new File(library).getName());
      if (find(library).isEmpty()) {
        problems.add(icd + " names '" + library + "', which is in none of the usual folders");
      }
    }
    for (String library : VENDOR_LIBRARIES) {
      Optional<Path> found = registered.contains(library) ? Optional.empty() : find(library);
      found.ifPresent(
          path ->
              problems.add(
                  "%s is installed, but no .icd file in %s registers it. Add one with the line %s"
                      .formatted(path, vendors, path)));
    }
    return problems;
  }

  /** A loader skips a driver that fails to load without a word, so only counting shows it. */
  Optional<String> silentDrivers(List<Platform> working) {
    List<Path> installed =
        icdFiles().stream()
            .flatMap(icd -> find(firstLine(icd.toPath())).stream())
            .distinct()
            .toList();
    if (installed.size() <= working.size()) {
      return Optional.empty();
    }
    return Optional.of(
        ("The drivers %s are registered, but the platforms with a device are %s. The others failed"
                + " to load or found no hardware: try ldd on them, and the vendor's own tool")
            .formatted(installed, working.stream().map(Platform::name).toList()));
  }

  private List<File> icdFiles() {
    File[] files = vendors.toFile().listFiles((folder, name) -> name.endsWith(".icd"));
    return files == null ? List.of() : Stream.of(files).sorted().toList();
  }

  private Optional<Path> find(String library) {
    var file = new File(library);
    Stream<File> candidates =
        file.isAbsolute()
            ? Stream.of(file)
            : libraries.stream().map(p -> new File(p.toFile(), library));
    return candidates.filter(File::isFile).map(File::toPath).findFirst();
  }

  private static String firstLine(Path file) {
    try {
      return Files.readString(file, StandardCharsets.ISO_8859_1)
          .lines()
          .findFirst()
          .orElse("")
          .strip();
    } catch (IOException e) {
      return "(unreadable: " + e.getMessage() + ")";
    }
  }
}
