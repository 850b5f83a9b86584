package dev.kiln.runtime.launch;

import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.backend.Daemons;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Initialises the classes whose code or fields a kernel uses, since a device cannot. A class that
 * only some branch uses waits for a launch that may take the branch, and if its initialiser fails,
 * only a work-item that gets there throws.
 */
final class Initialisers {
  private static final Set<Expr.Host.Kind> ARGUMENTS =
      Set.of(Expr.Host.Kind.VALUE, Expr.Host.Kind.SPECIAL, Expr.Host.Kind.LENGTH);

  /** Gives so many of a launch's first inputs: all that they hold, or only what fields do. */
  interface Reader {
    Map<LinkedInput, Object> read(int count, boolean all);
  }

  private final KernelSpec spec;
  private final ClassNames classes;
  private final Set<String> done = ConcurrentHashMap.newKeySet();
  private final Map<String, Error> failures = new ConcurrentHashMap<>();
  private volatile boolean finished;
  private volatile boolean begun;

  /** Set for a thread that has met a class of the kernel's, perhaps inside its initialiser. */
  @SuppressWarnings("ThreadLocalUsage") // It is each kernel's own.
  private final ThreadLocal<Boolean> mayBeInside = new ThreadLocal<>();

  Initialisers(KernelSpec spec, ClassNames classes) {
    this.spec = spec;
    this.classes = classes;
  }

  boolean haveFailed() {
    return !failures.isEmpty();
  }

  boolean isFinished() {
    return finished;
  }

  /**
   * The classes whose static initialisers led to this launch, unless all that the kernel needs are
   * known to be past theirs.
   */
  List<Class<?>> running() {
    if (mayBeInside.get() == null) {
      return List.of();
    }
    List<Class<?>> running = Daemons.initialising();
    if (running.isEmpty()) {
      mayBeInside.remove();
    }
    return running;
  }

  /** Whether a class of the kernel's has been initialised without an error. */
  boolean isReady(String className) {
    return (finished && failures.isEmpty()) || done.contains(className);
  }

  /** What the initialiser threw, if the site checks a class. */
  @Nullable Error failure(Site site) {
    return site.exception().equals(Links.Initialiser.FAILED) ? failures.get(site.text()) : null;
  }

  /**
   * Initialises the first class that a launch may use and that is still waiting; false if there is
   * none. The predicate tests the conditions of the kernel's proofs on what is known so far.
   */
  boolean next(Predicate<Term> holds, Reader inputs) {
    if (!begun) {
      mayBeInside.set(true);
      begun = true;
    }
    boolean waiting = false;
    Links.Initialiser doubtful = null;
    for (Links.Initialiser use : spec.links().classes()) {
      String name = use.className();
      if (done.contains(name) || failures.containsKey(name)) {
        continue;
      }
      if (!use.certain() && !mayBeReached(name, holds)) {
        waiting = true;
      } else if (use.certain() || isDecidedByHost(name)) {
        initialise(use, inputs, use.inputsBefore());
        return true;
      } else if (doubtful == null) {
        doubtful = use;
      }
    }
    if (doubtful != null) {
      initialise(doubtful, inputs, spec.inputs().size());
      return true;
    }
    finished = !waiting;
    return false;
  }

  /** While a class waits, its checks can be proved only where no work-item goes. */
  private boolean mayBeReached(String className, Predicate<Term> holds) {
    List<Term> conditions = conditions(className);
    return conditions.isEmpty() || !conditions.stream().allMatch(holds);
  }

  /** Whether it is used in a branch on what a launch knows, and not just on indexes or elements. */
  private boolean isDecidedByHost(String className) {
    var table = new TermTable();
    conditions(className).forEach(table::add);
    // One is the flag that says whether the class is ready.
    return table.leaves().stream().filter(leaf -> ARGUMENTS.contains(leaf.kind())).count() > 1;
  }

  /** In Java, a work-item that reads a field before the class is used sees its old value. */
  private void initialise(Links.Initialiser use, Reader inputs, int count) {
    Class<?> type = classes.load(use.className());
    boolean all = count > 0 && StaticReads.mayReachOthers(type);
    Map<LinkedInput, Object> before = inputs.read(count, all);
    Error failure = initialise(type);
    mayBeInside.set(true);
    if (failure != null && use.certain()) {
      throw failure;
    }
    // The class is not ready yet, so this follows the same fields.
    Map<LinkedInput, Object> after = inputs.read(count, all);
    if (failure != null) {
      failures.put(use.className(), failure);
    } else if (!done.add(use.className())) {
      return; // Another launch came first, and may have written its results since.
    }
    before.forEach(
        (field, value) -> {
          if (!Objects.equals(value, after.get(field))) {
            throw new IllegalStateException(
                ("%s reads %s, which the static initialiser of %s has just changed. A work-item may read it"
                        + " before that class is used, so the result would depend on their order. Use the class once before the launch."
                        + " If it was another thread that changed it, launch again.")
                    .formatted(spec.name(), field.spec.display(), use.className()));
          }
        });
  }

  private List<Term> conditions(String className) {
    return spec.variants().assumed().entrySet().stream()
        .filter(
            condition ->
                condition.getValue().exception().equals(Links.Initialiser.FAILED)
                    && condition.getValue().text().equals(className))
        .map(Map.Entry::getKey)
        .toList();
  }

  static @Nullable Error initialise(Class<?> type) {
    try {
      Class.forName(type.getName(), true, type.getClassLoader());
      return null;
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(type + " is loaded, but its loader does not find it", e);
    } catch (Error e) {
      // An initialiser's own errors are not wrapped in an ExceptionInInitializerError.
      return e;
    }
  }
}
