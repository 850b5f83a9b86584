package dev.kiln.runtime.check;

import dev.kiln.compiler.ir.Input;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.backend.Lane;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** One launch under the checker. */
final class CheckLaunch implements Backend.Task {
  private final Job job;
  private final Code code;
  private final Map<Integer, Map<Integer, Object>> unpushed = new HashMap<>();

  /** The launch may start later, but only what the host wrote before the call concerns it. */
  CheckLaunch(Job job, Code code) {
    this.job = job;
    this.code = code;
    List<Input> inputs = job.kernel().inputs();
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i).use().isArray()) {
        unpushed.put(i, job.array(i).unpushed());
      }
    }
  }

  @Override
  public String variant(String planned) {
    return "watched";
  }

  @Override
  public Command start(Lane lane, List<Command> after, boolean blocking) {
    long start = System.nanoTime();
    BinaryOperator<Object> combine = job.body().combine();
    Partials partials =
        combine == null ? null : new Partials(job.result().storage().type().javaType(), combine);
    Fault fault = new Groups(job, code, unpushed, partials).run();
    return new Command.Done(System.nanoTime() - start, fault);
  }
}
