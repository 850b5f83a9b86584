package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the earlier attempts to lower a kernel have learnt. Attempts go on until it stays the same.
 */
final class EarlierAttempts {
  /** The places of each array variable, by its key. */
  final Map<Integer, Set<Place>> places = new HashMap<>();

  /** The inputs, which keep their numbers for as long as the places name them. */
  final List<Input> inputs = new ArrayList<>();

  /** What each variable for references may hold, by its key. */
  final Map<Integer, ReferenceSlot.Contents> contents = new HashMap<>();

  /** The classes whose objects change or are told apart, and so cannot be copied. */
  final Set<String> changing = new HashSet<>();

  /** The keys of what the host makes and then changes, whose steps must go in the {@link Notes}. */
  final Set<Integer> noted = new HashSet<>();

  /** The exceptions whose own fields the kernel reads, by class. */
  final Set<String> inspected = new HashSet<>();

  /** The exceptions whose own methods change them on the host, by class. */
  final Set<String> altered = new HashSet<>();

  /** The keys of the code for text and exceptions that a device has turned out not to run. */
  final Set<Integer> hostOnly = new HashSet<>();

  /** The keys of the throws that use only some of what the statements before them make. */
  final Set<Integer> unthrown = new HashSet<>();

  /** The keys of the recursive calls that can catch what a deeper one throws. */
  final Set<Integer> unwinding = new HashSet<>();

  /** The fields that may be read before a constructor assigns them. */
  final Set<List<String>> blankFields = new HashSet<>();

  /** The classes of {@link Unseeded} objects, and the methods that showed them to be such. */
  final Map<String, Map<String, String>> unseeded = new HashMap<>();

  final HostFacts host = new HostFacts();

  /** The calls whose method calls itself, by their keys. */
  final Set<Integer> recursive = new HashSet<>();

  /** For such a call and a position among its values, that the inner calls pass something else. */
  final Set<List<Integer>> varying = new HashSet<>();

  /** For such a call, the other methods that have a body in its loop. */
  final Map<Integer, Set<Calls.Callee>> cycles = new HashMap<>();

  /** For such a call, the cells and memories in which it returns what it has made. */
  final Map<Integer, Set<Object>> handedBack = new HashMap<>();

  /**
   * The methods that have one copy in a region of {@link Subroutines}, each after that region's
   * key.
   */
  final Set<List<Object>> shared = new HashSet<>();

  /** The methods, callees and keys of regions that have turned out not to allow a single copy. */
  final Set<Object> unshared = new HashSet<>();

  /** For a bound on the length of an array, those that it is the greatest of. */
  final Map<Expr, List<Expr>> maxima = new HashMap<>();

  /** The bounds that each new array has had, by its key. */
  final Map<Integer, Set<Expr>> bounds = new HashMap<>();

  private final Map<List<Object>, Integer> keys = new HashMap<>();
  private final Map<Object, Integer> shapes = new HashMap<>();
  private final Map<Object, Integer> memories = new HashMap<>();

  /** The inputs and classes that every work-item uses, which the host can check in its place. */
  final Set<Object> certain = new HashSet<>();

  /** The local arrays whose elements may be read while they are still null, by name. */
  final Set<String> blankLocals = new HashSet<>();

  /** Whether the kernel is to have no checks for null inputs or initialisers at all. */
  final boolean trusting;

  EarlierAttempts(boolean trusting) {
    this.trusting = trusting;
  }

  /** A number for a part of what has another, or of the kernel, which has 0. */
  int key(int parent, Object part) {
    return keys.computeIfAbsent(List.of(parent, part), unused -> keys.size() + 1);
  }

  /** What tells a shape of value from others while the kernel runs. */
  int shapeId(Object shape) {
    return shapes.computeIfAbsent(shape, unused -> shapes.size() + 1);
  }

  int memoryNumber(Object key) {
    return memories.computeIfAbsent(key, unused -> memories.size());
  }

  /** Starts again on what variables hold, since some of it no longer arises. */
  void forgetContents() {
    places.clear();
    bounds.clear();
    handedBack.clear();
    contents.clear();
    shapes.clear();
    memories.clear();
    inputs.clear();
  }
}
