package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.type.Primitive;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the attempts so far have learnt of the host's objects. Fields are their routes from the
 * pool.
 */
final class HostFacts {
  /** The fields that the kernel assigns, which it reads from their columns too. */
  final Set<Route> written = new HashSet<>();

  /** The fields whose arrays it writes. */
  final Set<Route> filled = new HashSet<>();

  /** The fields that the host reads to make its messages and exceptions. */
  final Set<Route> shown = new HashSet<>();

  /** Those from which the host may go on to any further object. */
  final Set<Route> followed = new HashSet<>();

  /** The pairs of fields that the host reads in a row. */
  final Set<List<Route>> links = new HashSet<>();

  /** The fields that cannot be caches, since they are used in another way. */
  final Set<Route> plain = new HashSet<>();

  /**
   * The classes that have objects in the pool. The rest join them, so that code serves all alike.
   */
  final Set<String> numbered = new HashSet<>();

  /** The classes that the initialisers of its fields make. */
  final Set<String> made = new LinkedHashSet<>();

  /** The types as which it sees a byte buffer or a segment. */
  final Map<Route, Set<Primitive>> views = new HashMap<>();
}
