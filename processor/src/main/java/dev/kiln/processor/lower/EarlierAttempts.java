package dev.kiln.processor.lower;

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
  /** The places of each array variable, in the order of their declarations. */
  final List<Set<Place>> places = new ArrayList<>();

  /** The inputs, which keep their numbers for as long as the places name them. */
  final List<Input> inputs = new ArrayList<>();

  /** The variables that may hold null, and whether that can only come from the host. */
  final Map<List<Object>, Boolean> nullable = new HashMap<>();

  /** The inputs and classes that every work-item uses, which the host can check in its place. */
  final Set<Object> certain = new HashSet<>();

  /** The local arrays whose elements may be read while they are still null, by name. */
  final Set<String> blankLocals = new HashSet<>();

  /** Whether the kernel is to have no checks for null inputs or initialisers at all. */
  final boolean trusting;

  EarlierAttempts(boolean trusting) {
    this.trusting = trusting;
  }

  void forgetPlaces() {
    places.clear();
    inputs.clear();
  }
}
