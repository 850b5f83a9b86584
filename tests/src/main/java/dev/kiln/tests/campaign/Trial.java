package dev.kiln.tests.campaign;

import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.tests.differential.Call;
import dev.kiln.tests.differential.Outcome;
import dev.kiln.tests.differential.Subject;
import dev.kiln.tests.generator.Program;
import java.util.List;
import java.util.Optional;

/** One compiled program, on all its inputs and devices. */
final class Trial {
  private final Program program;
  private final Subject kernel;
  private final Contents contents;

  Trial(Program program, Subject kernel) {
    this.program = program;
    this.kernel = kernel;
    contents = new Contents(program.seed());
  }

  /** Stops at the first difference from Java. */
  Optional<Failure> run(List<Device> devices, Tally tally) {
    int salt = 0;
    boolean returned = false;
    for (Setting setting : Boundaries.of(program, s -> kernel.faults(call(s, 0)))) {
      Outcome wanted = kernel.inJava(call(setting, ++salt));
      if (!wanted.faulted()) {
        Outcome backwards = kernel.inJavaBackwards(call(setting, salt));
        if (backwards.faulted() || kernel.compare(wanted, backwards).isPresent()) {
          return failure("the generator is wrong: the order of the items matters", setting);
        }
        returned = true;
      }
      tally.add(
          "inputs, " + setting.purpose() + (wanted.faulted() ? ": Java faults" : ": Java returns"));
      // An array is in one place at a time, so a field and a slice cannot be the same memory.
      boolean sliced =
          (salt + program.seed()) % 3 == 0
              && !(setting.isAliased() && wanted.call().receiver() != null);
      for (Device device : devices) {
        Call call = call(setting, salt);
        Optional<String> difference =
            sliced
                ? kernel.checkOnSlices(device, call, wanted, salt % 11)
                : kernel.check(device, call, wanted);
        String variant = device.lastLaunch().flatMap(Event::variant).orElse("none");
        String where = device.type() + " variant " + variant;
        if (difference.isPresent()) {
          return failure(where + (sliced ? ", on slices: " : ": ") + difference.get(), setting);
        }
        tally.add("launches, " + where + (wanted.faulted() ? ": faults" : ": returns"));
      }
    }
    if (!returned) {
      tally.add("programs that fault on every input");
    }
    return Optional.empty();
  }

  private Call call(Setting setting, int salt) {
    return setting.call(kernel, program.inputs(), contents, salt);
  }

  private Optional<Failure> failure(String what, Setting setting) {
    return Optional.of(new Failure(program, what, setting.toString()));
  }
}
