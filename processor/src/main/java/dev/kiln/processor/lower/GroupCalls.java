package dev.kiln.processor.lower;

import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Exchanges;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Lowers the abstract methods of {@code WorkItem} and {@code Subgroup}. Their others are Java code
 * that calls these.
 */
final class GroupCalls {
  private static final Map<String, Expr.Id.Kind> IDS =
      Map.of(
          "globalId", Expr.Id.Kind.GLOBAL_ID,
          "localId", Expr.Id.Kind.LOCAL_ID,
          "groupId", Expr.Id.Kind.GROUP_ID,
          "globalSize", Expr.Id.Kind.GLOBAL_SIZE,
          "localSize", Expr.Id.Kind.LOCAL_SIZE,
          "groupCount", Expr.Id.Kind.NUM_GROUPS);

  private static final Set<String> OWN_CODE =
      Set.of("dev.kiln.Peers", "dev.kiln.Subgroup", "dev.kiln.Collectives");

  private final Lowering lowering;
  private final Node.Call call;
  private final String name;

  GroupCalls(Lowering lowering, Node.Call call) {
    this.lowering = lowering;
    this.call = call;
    name = call.method().name();
  }

  Optional<Value> lower(Value receiver, List<Value> arguments) {
    if (call.method().owner().equals("dev.kiln.PeerShape")) {
      if (name.equals("alike") && arguments.get(0) instanceof Value.Scalar value) {
        return Optional.of(Value.Scalar.of(Exchanges.alike(value.expr())));
      }
      return Optional.of(
          arguments.get(0) instanceof Value.Peers peers ? shape(peers) : Value.Token.BROKEN);
    } else if (!(receiver instanceof Value.Peers) || call.method().owner().startsWith("java.")) {
      return Optional.empty();
    }
    Value.Peers peers = (Value.Peers) receiver;
    Expr.Id.Kind id = IDS.get(name);
    if (id != null) {
      return Optional.of(Value.Scalar.of(id(id, arguments.get(0))));
    } else if (name.equals("barrier") && peers.whole()) {
      lowering.out.emit(new Stmt.Barrier(trail()));
      return Optional.of(Value.Token.VOID);
    } else if (peers.group().isEmpty()) {
      return Optional.of(lowering.refuse(call.at(), Problem.NO_GROUP));
    }
    Expr width = Build.integer(peers.width());
    return Optional.ofNullable(
        switch (name) {
          case "subgroup" -> shape(peers);
          case "lane" ->
              Value.Scalar.of(
                  Build.binary(Operator.AND, item(peers), Build.integer(peers.width() - 1)));
          case "id" ->
              Value.Scalar.of(
                  Build.binary(
                      Operator.SHIFT_UNSIGNED,
                      item(peers),
                      Build.integer(Integer.numberOfTrailingZeros(peers.width()))));
          case "size" -> Value.Scalar.of(width);
          case "count" -> Value.Scalar.of(Build.integer(items(peers) / peers.width()));
          case "barrier" -> exchange(peers, Stmt.Exchange.Kind.BARRIER, List.of());
          case "ballot" ->
              exchange(
                  peers,
                  Stmt.Exchange.Kind.BALLOT,
                  List.of(vote(Lowering.as(Primitive.BOOLEAN, arguments.get(0)))));
          case "shuffle" ->
              call.method().parameters().get(0).equals("int") ? shuffle(peers, arguments) : null;
          default -> null;
        });
  }

  private Value shape(Value.Peers peers) {
    return name.equals("subgroup")
        ? new Value.Peers(peers.group(), peers.width(), false)
        : Value.Scalar.of(Build.integer(peers.whole() ? items(peers) / peers.width() : 1));
  }

  private Expr id(Expr.Id.Kind kind, Value argument) {
    Expr dimension = lowering.out.atom("dimension", Lowering.as(Primitive.INT, argument));
    Expr value = name.endsWith("Id") ? Build.ZERO : Build.ONE;
    for (int d = 2; d >= 0; d--) {
      value =
          Build.select(
              Build.binary(Operator.EQUAL, dimension, Build.integer(d)),
              new Expr.Id(kind, d),
              value);
    }
    return value;
  }

  private Expr vote(Expr test) {
    return test.canFault() ? lowering.out.name("vote", test) : test;
  }

  private Value shuffle(Value.Peers peers, List<Value> arguments) {
    Expr value = lowering.out.atom("offered", Lowering.as(Primitive.INT, arguments.get(0)));
    int count = peers.whole() ? items(peers) : peers.width();
    Expr wanted = Lowering.as(Primitive.INT, arguments.get(1));
    Expr from =
        lowering.out.atom(
            "from",
            Integer.bitCount(count) == 1
                ? Build.binary(Operator.AND, wanted, Build.integer(count - 1))
                : new Expr.Intrinsic(
                    Builtins.math("floorMod", Primitive.INT, 2),
                    List.of(wanted, Build.integer(count))));
    if (!peers.whole()) {
      return exchange(peers, Stmt.Exchange.Kind.SHUFFLE, List.of(value, from));
    }
    Variable result = result();
    Memory scratch = lowering.scope.shuffled(count);
    lowering.out.emitAll(
        Exchanges.offer(
            scratch,
            item(peers),
            value,
            new Stmt.Assign(result, Build.load(scratch, from)),
            trail()));
    return Value.Scalar.of(result.get());
  }

  private Value exchange(Value.Peers peers, Stmt.Exchange.Kind kind, List<Expr> operands) {
    Variable result = operands.isEmpty() ? null : result();
    Memory scratch = lowering.scope.shuffled(items(peers));
    lowering.out.emit(
        new Stmt.Exchange(kind, result, scratch, item(peers), peers.width(), operands, trail()));
    return result == null ? Value.Token.VOID : Value.Scalar.of(result.get());
  }

  private Variable result() {
    var result = new Variable(name.equals("ballot") ? "votes" : "taken", Primitive.INT, false);
    lowering.out.emit(new Stmt.Declare(result, null));
    return result;
  }

  /** The item's number in its group. */
  private static Expr item(Value.Peers peers) {
    Expr number = Build.ZERO;
    int stride = 1;
    for (int d = 0; d < peers.group().size(); d++) {
      number =
          Build.offset(
              number,
              Build.plain(
                  Operator.MULTIPLY, new Expr.Id(Expr.Id.Kind.LOCAL_ID, d), Build.integer(stride)));
      stride *= peers.group().get(d);
    }
    return number;
  }

  private static int items(Value.Peers peers) {
    return peers.group().stream().reduce(1, (a, b) -> a * b);
  }

  /** The user's calls that lead here. */
  private List<Position> trail() {
    return lowering.frame.trailFrom(call.at()).stream()
        .filter(at -> !OWN_CODE.contains(at.owner()))
        .toList();
  }
}
