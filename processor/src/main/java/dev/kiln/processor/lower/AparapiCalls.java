package dev.kiln.processor.lower;

import static dev.kiln.processor.aparapi.AparapiApi.BARRIERS;
import static dev.kiln.processor.aparapi.AparapiApi.FORMULAS;
import static dev.kiln.processor.aparapi.AparapiApi.IDS;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.aparapi.AparapiApi;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Lowers a call of a method of Aparapi's {@code Kernel} to what that method does in Java. */
final class AparapiCalls {

  private static final String ATOMICS = "dev.kiln.Atomics";

  private final Lowering lowering;
  private final Node.Call call;
  private final String name;
  private final List<Value> arguments;

  AparapiCalls(Lowering lowering, Node.Call call, List<Value> arguments) {
    this.lowering = lowering;
    this.call = call;
    this.arguments = arguments;
    name = call.method().name();
  }

  Value lower(Value receiver) {
    if (IDS.containsKey(name) || BARRIERS.contains(name) || name.equals("getPassId")) {
      AparapiRun run = lowering.scope.aparapi;
      // In Java each work-item runs on a clone, which a stored reference does not lead to.
      return run == null || !(receiver instanceof Value.Token)
          ? lowering.refuse(call.at(), Problem.OUTSIDE_RUN, name + "()")
          : ofWorkItem(run);
    } else if (name.startsWith("atomic")) {
      return atomic();
    }
    return formula()
        .or(this::builtin)
        .orElseGet(() -> lowering.refuse(call.at(), Problem.LIBRARY_CALL, call.method().display()));
  }

  private Value ofWorkItem(AparapiRun run) {
    Expr.Id.Kind kind = IDS.get(name);
    if (kind != null) {
      return run.id(kind, arguments.isEmpty() ? Build.ZERO : integer(0), call.at());
    } else if (BARRIERS.contains(name)) {
      run.seeGroup();
      lowering.out.emit(new Stmt.Barrier(lowering.frame.trailFrom(call.at())));
      return Value.Token.VOID;
    }
    return run.pass();
  }

  private Value atomic() {
    List<Value> operands = new ArrayList<>(arguments);
    if (!call.method().parameters().get(0).equals("int[]")) {
      operands.add(1, Value.Scalar.of(Build.ZERO));
    }
    switch (name) {
      case "atomicGet" -> operands.add(Value.Scalar.of(Build.ZERO));
      case "atomicInc" -> operands.add(Value.Scalar.of(Build.ONE));
      case "atomicDec" -> operands.add(Value.Scalar.of(Build.integer(-1)));
      case "atomicSub" -> operands.set(2, Value.Scalar.of(Build.negate(integer(1))));
      default -> {}
    }
    var ref = new MethodRef(ATOMICS, AparapiApi.atomicOperation(name), List.of());
    return new KilnCalls(
            lowering, new Node.Call(ref, ref.owner(), null, List.of(), false, call.at()))
        .lower(Value.Token.VOID, operands)
        .orElseThrow();
  }

  private Optional<Value> formula() {
    var ref = new MethodRef(FORMULAS, name, call.method().parameters());
    try {
      if (!lowering.linker.program.unit(FORMULAS).methods().containsKey(ref)) {
        return Optional.empty();
      }
    } catch (IOException e) {
      // The call below reports it.
    }
    var direct = new Node.Call(ref, ref.owner(), null, call.arguments(), false, call.at());
    return Optional.of(lowering.calls.callUser(direct, Value.Token.VOID, arguments));
  }

  /** Where {@code Math} has only doubles, Aparapi's float function is a cast of that. */
  private Optional<Value> builtin() {
    List<String> parameters = call.method().parameters();
    List<String> doubles = Collections.nCopies(parameters.size(), "double");
    return Builtins.find("java.lang.Math", name, parameters)
        .or(() -> Builtins.find("java.lang.Math", name, doubles).flatMap(Builtins::narrowed))
        .map(this::intrinsic);
  }

  private Value intrinsic(Builtin builtin) {
    List<Expr> operands =
        IntStream.range(0, arguments.size())
            .mapToObj(i -> Lowering.as(builtin.parameters().get(i), arguments.get(i)))
            .toList();
    return Value.Scalar.of(new Expr.Intrinsic(builtin, operands));
  }

  private Expr integer(int argument) {
    return Lowering.as(Primitive.INT, arguments.get(argument));
  }
}
