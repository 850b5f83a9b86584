package dev.kiln.processor.lower;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Reducer;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the runtime's code for the functions of {@code Math} that a kernel calls. The calls stay
 * built-ins, so that JTP and the race checker can use Java's own methods.
 */
final class MathRoutines {
  private final Linker linker;
  private final boolean fast;

  MathRoutines(Linker linker, boolean fast) {
    this.linker = linker;
    this.fast = fast;
  }

  Map<Builtin, Helper> of(List<Stmt> body, @Nullable Reducer reducer) throws IOException {
    List<Stmt> all = new ArrayList<>(body);
    if (reducer != null) {
      all.add(new Stmt.Evaluate(reducer.identity()));
      all.add(new Stmt.Evaluate(reducer.combined()));
    }
    Map<Builtin, Helper> found = new LinkedHashMap<>();
    for (Expr part : Walk.withHelpers(all)) {
      if (part instanceof Expr.Intrinsic call) {
        Optional<Builtins.Routine> routine = Builtins.routine(call.builtin(), fast);
        if (routine.isPresent()) {
          found.put(call.builtin(), lower(routine.get(), call.builtin()));
        }
      }
    }
    return found;
  }

  private Helper lower(Builtins.Routine routine, Builtin builtin) throws IOException {
    List<String> parameters = builtin.parameters().stream().map(Type::javaName).toList();
    var ref = new MethodRef(routine.owner(), routine.name(), parameters);
    Method method = linker.program.unit(ref.owner()).methods().get(ref);
    return Optional.ofNullable(method)
        .flatMap(linker::function)
        .orElseThrow(
            () ->
                new IOException(
                    "kiln-runtime has no code for "
                        + ref.display()
                        + ". Give it the same version as kiln-processor"));
  }
}
