package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Daemons;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/**
 * Brings the drivers to rest before the process ends. Exit runs their destructors, which crashes a
 * thread that is still inside one: a caller's in a build, or the driver's own on a queue's work.
 *
 * <p>Other shutdown hooks may still launch kernels, so calls are stopped only at the JVM's death,
 * which comes after all hooks. Where Kiln cannot learn of that, its hook only waits for builds.
 */
final class Exit {
  private static final long BUILD_NANOS = TimeUnit.SECONDS.toNanos(60);

  /** A kernel may never end. */
  private static final long WORK_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final AtomicInteger CALLS = new AtomicInteger();
  private static final AtomicInteger BUILDS = new AtomicInteger();
  private static final Set<cl_command_queue> QUEUES = ConcurrentHashMap.newKeySet();
  private static volatile @Nullable Thread last;
  private static boolean watching;

  private Exit() {}

  /** Call it before the first call to OpenCL. Returns false if the JVM is already exiting. */
  static synchronized boolean watch() {
    try {
      if (!watching) {
        Runtime.getRuntime().addShutdownHook(Daemons.named("kiln-exit").newThread(Exit::begin));
        watching = true;
      }
      return true;
    } catch (IllegalStateException alreadyExiting) {
      Signals.callAtDeath();
      return false;
    }
  }

  /** Once the JVM is dying, this never returns to any other thread. */
  static void enterCall() {
    CALLS.incrementAndGet();
    Thread dying = last;
    if (dying != null && !dying.equals(Thread.currentThread())) {
      CALLS.decrementAndGet();
      while (true) {
        LockSupport.park(Exit.class);
        Thread.interrupted();
      }
    }
  }

  static void leaveCall() {
    CALLS.decrementAndGet();
  }

  /**
   * Makes calls that may run a driver's compiler, on a stack that suits one. They are slow but sure
   * to end, so they are worth a longer wait.
   */
  static <T> T building(Supplier<T> calls) {
    BUILDS.incrementAndGet();
    try {
      return Daemons.onLargeStack(calls);
    } finally {
      BUILDS.decrementAndGet();
    }
  }

  static void add(cl_command_queue queue) {
    QUEUES.add(queue);
  }

  static void remove(cl_command_queue queue) {
    QUEUES.remove(queue);
  }

  /** The JVM's last Java code. It takes no lock, since a stopped thread may hold any. */
  static void atDeath() {
    last = Thread.currentThread();
    Daemons.holdsWithin(BUILD_NANOS, () -> BUILDS.get() == 0 || CALLS.get() == 0);
    long end = System.nanoTime() + WORK_NANOS;
    if (Daemons.holdsWithin(WORK_NANOS, () -> CALLS.get() == 0)) {
      QUEUES.forEach(queue -> drain(queue, end));
    }
  }

  private static void begin() {
    if (!Signals.callAtDeath()) {
      Daemons.holdsWithin(BUILD_NANOS, () -> BUILDS.get() == 0);
    }
  }

  /** It polls, because clFinish cannot time out. */
  private static void drain(cl_command_queue queue, long end) {
    var marker = new cl_event();
    if (Cl.status(() -> CL.clEnqueueMarkerWithWaitList(queue, 0, null, marker)) == CL.CL_SUCCESS) {
      Cl.status(() -> CL.clFlush(queue));
      Daemons.holdsWithin(
          end - System.nanoTime(), () -> Milestone.stateOf(marker) <= CL.CL_COMPLETE);
    }
  }
}
