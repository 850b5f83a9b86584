package dev.kiln.runtime.check;

import dev.kiln.compiler.collision.Collisions;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.prove.KnownLaunch;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.jtp.JtpBackend;
import dev.kiln.runtime.layout.ElementType;
import java.lang.System.Logger.Level;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The race checker as a device. */
public final class CheckBackend extends JtpBackend {
  /** By kernel. They are unloaded with the classes that own them. */
  private static final ClassValue<Map<String, Optional<Code>>> CODE =
      new ClassValue<>() {
        @Override
        protected Map<String, Optional<Code>> computeValue(Class<?> owner) {
          return new ConcurrentHashMap<>();
        }
      };

  public CheckBackend() {
    super("Race checker");
  }

  @Override
  public boolean sharesHostMemory() {
    return false;
  }

  @Override
  public Storage allocateFor(ElementType type, List<Object> leaves) {
    int[] lengths = leaves.stream().mapToInt(Array::getLength).toArray();
    return allocate(type, lengths);
  }

  @Override
  public Work prepare(Launch launch) {
    Optional<Code> code =
        CODE.get(launch.body().owner())
            .computeIfAbsent(
                launch.kernel().name() + " " + launch.isDistinct(), unused -> load(launch));
    return code.isPresent() ? new CheckLaunch(launch, code.get()) : super.prepare(launch);
  }

  private static Optional<Code> load(Launch launch) {
    // The walks of the IR recurse as deeply as the kernel nests.
    Optional<Code> code = Daemons.onLargeStack(() -> compile(launch.kernel(), launch.isDistinct()));
    if (code.isEmpty()) {
      Settings.LOG.log(
          Level.WARNING,
          launch.name()
              + " runs without the race checker, because its Java twin is not in the kernel"
              + " language, or reads fields");
    }
    return code;
  }

  /** Updates that the compiler makes atomic are no races. It cannot do so in hand-written code. */
  private static Optional<Code> compile(KernelSpec spec, boolean distinct) {
    return spec.lowered()
        .map(
            k ->
                spec.isHandWritten()
                    ? List.of(k)
                    : new Collisions(k, new Terms(), KnownLaunch.IDEAL).safe())
        .map(forms -> forms.get(distinct ? 0 : forms.size() - 1))
        .map(Statements::of);
  }
}
