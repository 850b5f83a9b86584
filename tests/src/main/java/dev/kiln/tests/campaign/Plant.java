package dev.kiln.tests.campaign;

import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.Terms;
import dev.kiln.tests.javac.Compiled;
import java.util.HashMap;
import java.util.Map;

/** A fault put into the compiler's output on purpose, to show that a campaign finds it. */
public enum Plant {
  /** The output stays as it is. */
  NONE,
  /** A variant runs without the last of its launch conditions. */
  CONDITION,
  /** A variant that assumes distinct arrays runs on any. */
  ALIASING,
  /** An array that is overwritten under some condition is never uploaded. */
  UPLOAD,
  /** One operator of the OpenCL C is another. */
  OPERATOR;

  void into(Compiled compiled) {
    if (this != NONE) {
      compiled.edit(
          this::spoil, source -> this == OPERATOR ? source.replace(" ^ ", " | ") : source);
    }
  }

  private Object spoil(Object part) {
    if (part instanceof Variant v) {
      int conditions =
          v.conditions().size() - (this == CONDITION && v.conditions().size() > 1 ? 1 : 0);
      return new Variant(
          v.label(),
          v.entry(),
          v.finish(),
          v.lines(),
          v.distinct() && this != ALIASING,
          v.conditions().subList(0, conditions),
          v.merge(),
          v.threads(),
          v.overlapsTurns(),
          v.arguments(),
          v.packed());
    } else if (this == UPLOAD
        && part instanceof Map<?, ?> map
        && map.keySet().stream().allMatch(Integer.class::isInstance)) {
      Map<Object, Term> always = new HashMap<>();
      map.keySet().forEach(input -> always.put(input, new Terms().of(1)));
      return always;
    }
    return part;
  }
}
