package dev.kiln.runtime.check;

import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Work;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** One launch under the checker. */
final class CheckLaunch implements Work {
  private final Launch launch;
  private final Code code;
  private final Map<Integer, Map<Integer, Object>> unpushed = new HashMap<>();

  /** The launch may start later, but only what the host wrote before the call concerns it. */
  CheckLaunch(Launch launch, Code code) {
    this.launch = launch;
    this.code = code;
    List<Input> inputs = launch.kernel().inputs();
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i).use().isArray()) {
        unpushed.put(i, launch.array(i).unpushed());
      }
    }
  }

  @Override
  public String variantName() {
    return "watched";
  }

  @Override
  public Command start(List<Command> after) {
    long start = System.nanoTime();
    BinaryOperator<Object> combine = launch.body().combine();
    Partials partials =
        combine == null ? null : new Partials(launch.result().storage().type().javaType(), combine);
    Fault fault = new Groups(launch, code, unpushed, partials, Interpreter.Listener.NONE).run();
    return new Command.Done(System.nanoTime() - start, fault);
  }
}
