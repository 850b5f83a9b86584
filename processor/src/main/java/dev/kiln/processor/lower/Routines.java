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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the runtime's code for the functions of {@code Math} that a kernel calls. The calls stay
 * built-ins, so that JTP and the race checker can use Java's own methods.
 */
final class Routines {
  private final Linker linker;
  private final boolean fast;
  private final Map<Builtin, Helper> found = new LinkedHashMap<>();
  private final Set<Helper> seen = new HashSet<>();

  Routines(Linker linker, boolean fast) {
    this.linker = linker;
    this.fast = fast;
  }

  Map<Builtin, Helper> of(List<Stmt> body, @Nullable Reducer reducer) throws IOException {
    search(body);
    if (reducer != null) {
      search(List.of(new Stmt.Evaluate(reducer.identity()), new Stmt.Evaluate(reducer.combined())));
    }
    return found;
  }

  private void search(List<Stmt> body) throws IOException {
    for (Expr part : Walk.expressions(body)) {
      if (part instanceof Expr.Call call && seen.add(call.helper())) {
        search(call.helper().body());
      } else if (part instanceof Expr.Intrinsic call) {
        Optional<Builtins.Routine> routine = Builtins.routine(call.builtin(), fast);
        if (routine.isPresent()) {
          found.put(call.builtin(), lower(routine.get(), call.builtin()));
        }
      }
    }
  }

  private Helper lower(Builtins.Routine routine, Builtin builtin) throws IOException {
    List<String> parameters = builtin.parameters().stream().map(Type::javaName).toList();
    var ref = new MethodRef(routine.owner(), routine.owner(), routine.name(), parameters);
    Method method = linker.program.unit(ref.unit()).methods().get(ref);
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
