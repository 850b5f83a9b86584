package dev.kiln.runtime.launch;

import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.prove.Term;
import java.util.List;
import java.util.Map;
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
  private final KernelSpec spec;
  private final ClassNames classes;
  private final Set<String> done = ConcurrentHashMap.newKeySet();
  private final Map<String, Error> failures = new ConcurrentHashMap<>();
  private volatile boolean finished;

  Initialisers(KernelSpec spec, ClassNames classes) {
    this.spec = spec;
    this.classes = classes;
  }

  boolean isFinished() {
    return finished;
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
  boolean next(Predicate<Term> holds) {
    boolean waiting = false;
    for (Links.Initialiser use : spec.links().classes()) {
      String name = use.className();
      if (done.contains(name) || failures.containsKey(name)) {
        continue;
      } else if (use.certain() || mayBeReached(name, holds)) {
        initialise(use);
        return true;
      }
      waiting = true;
    }
    finished = !waiting;
    return false;
  }

  /** While a class waits, its checks can be proved only where no work-item goes. */
  private boolean mayBeReached(String className, Predicate<Term> holds) {
    List<Term> conditions =
        spec.variants().assumed().entrySet().stream()
            .filter(
                condition ->
                    condition.getValue().exception().equals(Links.Initialiser.FAILED)
                        && condition.getValue().text().equals(className))
            .map(Map.Entry::getKey)
            .toList();
    return conditions.isEmpty() || !conditions.stream().allMatch(holds);
  }

  private void initialise(Links.Initialiser use) {
    Class<?> type = classes.load(use.className());
    try {
      Class.forName(type.getName(), true, type.getClassLoader());
      done.add(use.className());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(type + " is loaded, but its loader does not find it", e);
    } catch (Error e) {
      // An initialiser's own errors are not wrapped in an ExceptionInInitializerError.
      if (use.certain()) {
        throw e;
      }
      failures.put(use.className(), e);
    }
  }
}
