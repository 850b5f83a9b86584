package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Type;
import java.util.Set;

/**
 * Where a slot keeps its value.
 *
 * @param key the same in each attempt
 * @param isVariable whether it can be assigned again after it is read
 * @param partial whether it can be copied before it is assigned, as a part of what something is not
 * @param loops those in each iteration of which it starts afresh
 * @param depth how many objects it lies in
 */
record Storage(
    int key, String name, boolean isVariable, boolean partial, Set<Label> loops, int depth) {

  Storage part(Lowering lowering, Object which, String suffix, boolean optional) {
    return new Storage(
        lowering.scope.attempts.key(key, which),
        name + suffix,
        isVariable,
        partial || optional,
        loops,
        depth + 1);
  }

  Variable variable(Lowering lowering, String suffix, Type type) {
    var variable = new Variable(name + suffix, type, isVariable || partial);
    lowering.declarations.add(variable, loops, partial);
    return variable;
  }
}
