package dev.kiln.runtime.program;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.Program;
import dev.kiln.ProgramKernel;
import dev.kiln.compiler.source.SourceText;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.backend.SavedProgram;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.device.KilnDevice;
import java.lang.ref.Cleaner;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The implementation of {@link Program}. */
public final class KilnProgram implements Program {
  private final KilnDevice device;
  private final OpenClC.Built built;
  private final List<ProgramKernel> kernels;
  private final Cleaner.Cleanable ownership;
  private volatile boolean closed;

  private KilnProgram(KilnDevice device, OpenClC.Built built) {
    this.device = device;
    this.built = built;
    ownership = Settings.CLEANER.register(this, built::release);
    kernels =
        built.entries().stream()
            .<ProgramKernel>map(entry -> new KilnProgramKernel(this, entry, device.queue()))
            .sorted(Comparator.comparing(ProgramKernel::name))
            .toList();
  }

  public static Program compile(Device device, List<String> sources, String[] options) {
    KilnDevice own = KilnDevice.of(device);
    OpenClC compiler = own.memory().backend().openClC("compile OpenCL C");
    if (sources.isEmpty()) {
      throw new IllegalArgumentException("A program needs at least one source");
    }
    var text = new StringBuilder();
    int count = 0;
    for (String source : sources) {
      String name = "source" + ++count;
      text.append(SourceText.part(name, Objects.requireNonNull(source, name + " is null")));
    }
    return new KilnProgram(own, compiler.compile(text.toString(), List.of(options)));
  }

  public static Program load(Device device, byte[] binary) {
    KilnDevice own = KilnDevice.of(device);
    OpenClC compiler = own.memory().backend().openClC("load an OpenCL binary");
    SavedProgram saved = SavedProgram.decode(binary);
    if (!saved.target().equals(target(own))) {
      throw new KilnException(
          "The binary is for %s, not for %s. Compile the source again."
              .formatted(saved.target(), target(own)));
    }
    return new KilnProgram(own, compiler.load(saved.binary(), saved.options(), saved.signatures()));
  }

  @Override
  public Device device() {
    return device;
  }

  @Override
  public String buildLog() {
    return built.log();
  }

  @Override
  public List<ProgramKernel> kernels() {
    return kernels;
  }

  @Override
  public ProgramKernel kernel(String name) {
    Objects.requireNonNull(name, "name is null");
    return kernels.stream()
        .filter(kernel -> kernel.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The program has no kernel %s, only %s"
                        .formatted(name, kernels.stream().map(ProgramKernel::name).toList())));
  }

  @Override
  public synchronized byte[] binary() {
    checkOpen();
    return new SavedProgram(target(device), built.options(), built.signatures(), built.binary())
        .encode();
  }

  @Override
  public synchronized void close() {
    closed = true;
    ownership.clean();
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The program is closed");
    }
  }

  private static String target(Device device) {
    return device.name() + " (" + device.driver() + ")";
  }
}
