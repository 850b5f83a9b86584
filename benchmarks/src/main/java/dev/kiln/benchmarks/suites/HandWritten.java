package dev.kiln.benchmarks.suites;

import dev.kiln.benchmarks.jobs.Job;
import dev.kiln.benchmarks.opencl.RawBuffer;
import dev.kiln.benchmarks.opencl.RawKernel;
import dev.kiln.benchmarks.opencl.RawLaunch;
import java.util.ArrayList;
import java.util.List;

/** A job's hand-written kernel, with its data on the device. */
final class HandWritten<A> implements AutoCloseable {
  private final Bench bench;
  private final Job<A> job;
  private final List<Object> arguments = new ArrayList<>();
  private final RawBuffer out;

  HandWritten(Bench bench, Job<A> job) {
    this.bench = bench;
    this.job = job;
    for (Object input : job.inputs()) {
      arguments.add(input.getClass().isArray() ? bench.raw().upload(input) : input);
    }
    out = bench.raw().upload(job.newOutput());
    arguments.add(out);
  }

  /** Returns the job's own kernel at its best group size. */
  RawLaunch fastest(boolean exact) {
    RawKernel kernel = kernel(job.entry(), exact);
    return job.group().length > 0
        ? kernel.over(job.size(), job.group())
        : bench.fastest(kernel.candidates(job.size()));
  }

  /** Returns a kernel that takes the job's arguments. */
  RawKernel kernel(String entry, boolean exact) {
    return bench.raw().kernel(entry, exact, arguments.toArray());
  }

  /** Returns what one launch makes of a new output. */
  A result(RawLaunch launch) {
    A result = job.newOutput();
    out.write(result);
    launch.run(1);
    out.read(result);
    return result;
  }

  @Override
  public void close() {
    for (Object argument : arguments) {
      if (argument instanceof RawBuffer buffer) {
        buffer.close();
      }
    }
  }
}
