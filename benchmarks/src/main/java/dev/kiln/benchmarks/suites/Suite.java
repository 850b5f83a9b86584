package dev.kiln.benchmarks.suites;

import dev.kiln.benchmarks.measure.Jvm;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The suites, in the order in which they run. */
public enum Suite {
  KERNELS("Ten kernels against hand-written OpenCL", KernelSuite::run),
  PLAIN("Twenty plain kernels against hand-written OpenCL", PlainSuite::run),
  ELEMENTWISE("Element-wise kernels against four elements a work-item", TunedSuites::elementwise),
  REDUCE("Reductions against a tuned sum", TunedSuites::reduce),
  WEIGHTS("Quantised and half matrices times a vector", WeightsSuite::run),
  MATH("Exact functions against those of FAST", MathSuite::run),
  OBJECTS("Objects against bare floats", ObjectSuite::run),
  EMULATION("Emulated arithmetic against the device's own", EmulationSuite::run),
  LIBRARY("The kernels library, by device time", LibrarySuite::run),
  LAUNCH("Launch and wait", LaunchSuites::launch),
  CHAIN("Dependent asynchronous launches", LaunchSuites::chain),
  LOOPS("Loops in place against kernel methods", LoopSuites::device),
  PROGRAM("Many kernels on many arrays", ProgramSuite::run),
  MAPPING("Mapping against a download", TransferSuites::mapping),
  RESIDENT("Resident data against Aparapi's explicit mode", TransferSuites::resident),
  HEAP("From heap arrays to heap arrays", TransferSuites::heap),
  PINNED("From pinned memory to pinned memory", TransferSuites::pinned),
  RIVALS("Ten kernels on resident data against Aparapi and parallel streams", RivalSuite::run),
  START("The first launch in a new process", StartSuite::run),
  JTP("JTP against parallel streams", JtpSuites::plain),
  FILTERS("JTP against streams whose inner loops have constant bounds", FilterSuite::run),
  STREAMS("Loops in place on JTP against parallel streams", LoopSuites::jtp),
  BARRIERS("JTP with barriers against plain loops", JtpSuites::barriers),
  PROCESSOR("Build time in a new JVM", ProcessorSuite::run);

  private static final Consumer<String> OTHER_OUTPUT = System.err::println;

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // A reference to a static method.
  private final Consumer<Bench> body;

  Suite(String title, Consumer<Bench> body) {
    this.title = title;
    this.body = body;
  }

  /** Returns its name on the command line. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns what it measures. */
  public String title() {
    return title;
  }

  /** Runs it in a new JVM, and hands over the lines of its table as they come. */
  public void fork(Size size, Pattern rows, int limitSeconds, Consumer<String> output) {
    // Drivers and Aparapi print to standard output too, which would break the table.
    Consumer<String> sorter = line -> (line.startsWith("| ") ? output : OTHER_OUTPUT).accept(line);
    new Jvm().run(Suite.class, List.of(name(), size.name(), rows.pattern()), limitSeconds, sorter);
  }

  /** The entry of the JVM that {@link #fork} starts. */
  public static void main(String[] args) {
    Bench bench = new Bench(Size.valueOf(args[1]), Pattern.compile(args[2]));
    bench.attempt(args[0], () -> valueOf(args[0]).body.accept(bench));
    System.exit(bench.hasFailed() ? 1 : 0);
  }
}
