package dev.kiln.processor.site;

import static dev.kiln.compiler.type.Operator.ADD;
import static dev.kiln.compiler.type.Operator.DIVIDE;
import static dev.kiln.compiler.type.Operator.EQUAL;
import static dev.kiln.compiler.type.Operator.GREATER;
import static dev.kiln.compiler.type.Operator.GREATER_EQUAL;
import static dev.kiln.compiler.type.Operator.LESS;
import static dev.kiln.compiler.type.Operator.LESS_EQUAL;
import static dev.kiln.compiler.type.Operator.MULTIPLY;
import static dev.kiln.compiler.type.Operator.REMAINDER;
import static dev.kiln.compiler.type.Operator.SUBTRACT;
import static dev.kiln.compiler.type.Primitive.BOOLEAN;
import static dev.kiln.compiler.type.Primitive.INT;

import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.model.KernelForm;
import dev.kiln.processor.model.Reduction;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes the kernel of a chain. Its arguments are those that the runtime's {@code ChainRun} and
 * {@code Chunks} describe.
 */
public final class ChainWriter {

  private static final MethodRef ATOMIC_ADD =
      new MethodRef("dev.kiln.Atomics", "add", List.of("int[]", "int", "int"));

  private final Chain chain;
  private final Chain.Step last;
  private final Type element;
  private final Body body;
  private final List<Node> statements = new ArrayList<>();
  private final List<Dimension> dimensions = new ArrayList<>();
  private @Nullable Node identity;

  private record Dimension(String name, Node from, Node size, Node shift) {}

  /** A record of the runtime's in which elements are added up or compared, and how. */
  public record Total(Type type, MethodRef of, MethodRef none, Reduction reduction) {}

  private ChainWriter(Chain chain) {
    this.chain = chain;
    last = chain.last();
    element = last.element();
    body = new Body(chain.positions(), chain.captured().size());
  }

  /** The function finds a total by its class and its operation. */
  public static List<SiteKernel> write(Chain chain, BiFunction<String, String, Total> totals) {
    var writer = new ChainWriter(chain);
    Chain.Step last = chain.last();
    if (Chain.reduces(last)) {
      return List.of(inChunks(writer.reduce(), chain), new ChainWriter(chain).fold());
    } else if (Chain.gathers(last)) {
      boolean filters = chain.steps().stream().anyMatch(step -> step.name().equals("filter"));
      return List.of(filters ? inChunks(writer.gather(), chain) : writer.store(chain.kernel()));
    }
    return List.of(last.name().equals("forEach") ? writer.forEach() : writer.total(totals));
  }

  private static SiteKernel inChunks(SiteKernel kernel, Chain chain) {
    return new SiteKernel(
        kernel.form(), kernel.method(), new ChainWriter(chain).store(chain.kernel() + "_byIndex"));
  }

  private SiteKernel forEach() {
    statements.add(steps(0, point(), values -> body.apply(function(last), values)));
    return finish(chain.kernel(), null, Marker.VOID);
  }

  private SiteKernel total(BiFunction<String, String, Total> totals) {
    String name = last.name();
    boolean counts = name.equals("count") || last.function() != null;
    String kind =
        counts || element == INT || element == Primitive.LONG
            ? "Long"
            : element == Primitive.FLOAT && !name.equals("average") ? "Float" : "Double";
    Total total =
        totals.apply(
            "dev.kiln.runtime.chain." + kind + "Total", name.matches("min|max") ? name : "sum");
    List<Node> point = point();
    Node result = body.variable(statements, "result", total.type(), body.call(total.none()));
    statements.add(
        steps(
            0,
            point,
            values -> {
              Node add =
                  body.assign(
                      result, body.call(total.of(), counts ? Body.number(0) : values.get(0)));
              if (last.function() == null) {
                return add;
              }
              Node test = body.apply(function(last), values);
              return Body.when(name.equals("allMatch") ? new Node.Invert(test) : test, add);
            }));
    statements.add(new Node.Return(result, body.at));
    return finish(chain.kernel(), total.reduction(), total.type());
  }

  private SiteKernel store(String name) {
    List<Node> point = point();
    Node out = body.argument("out", new ArrayType(element));
    Node position = null;
    for (int d = point.size() - 1; d >= 0; d--) {
      Node own =
          chain.starts().get(d).orElse(1) == 0
              ? point.get(d)
              : body.binary(point.get(d), SUBTRACT, dimensions.get(d).from);
      position =
          position == null
              ? own
              : body.binary(own, ADD, body.binary(dimensions.get(d).size, MULTIPLY, position));
    }
    Node target = body.element(out, Objects.requireNonNull(position));
    statements.add(steps(0, point, values -> body.assign(target, values.get(0))));
    return finish(name, null, Marker.VOID);
  }

  private SiteKernel reduce() {
    Node chunk = body.index("chunk");
    addBounds();
    reduce(chunk, last.seeded(), this::stepsAt);
    return finish(chain.kernel(), null, Marker.VOID);
  }

  /** Combines the results of chunks in the same way. */
  private SiteKernel fold() {
    Node chunk = body.index("chunk");
    body.capture(function(last).captured());
    Node partials = body.argument("partials", new ArrayType(element));
    Node filled = body.argument("filled", new ArrayType(BOOLEAN));
    reduce(
        chunk,
        false,
        (position, take) -> {
          List<Node> then = new ArrayList<>();
          then.add(
              take.apply(body.declare(then, "partial", element, body.element(partials, position))));
          return Body.when(body.element(filled, position), new Node.Block(then));
        });
    return finish(chain.kernel() + "_fold", null, Marker.VOID);
  }

  private void reduce(
      Node chunk, boolean seeded, BiFunction<Node, UnaryOperator<Node>, Node> source) {
    Consumer<UnaryOperator<Node>> loop = loopOver(chunk);
    Node out = body.argument("out", new ArrayType(element));
    Node present = body.argument("present", new ArrayType(BOOLEAN));
    identity = seeded ? body.argument("identity", element) : null;
    Node total = body.variable(statements, "total", element, identity());
    Node any =
        body.variable(
            statements,
            "any",
            BOOLEAN,
            seeded ? body.binary(chunk, EQUAL, Body.number(0)) : Body.truth(false));
    UnaryOperator<Node> take =
        value ->
            new Node.Block(
                List.of(
                    body.assign(total, body.choose(element, any, combined(total, value), value)),
                    body.assign(any, Body.truth(true))));
    loop.accept(position -> source.apply(position, take));
    statements.add(body.assign(body.element(out, chunk), total));
    statements.add(body.assign(body.element(present, chunk), any));
  }

  /** A kernel that has none never uses the value, or never runs. */
  private Node identity() {
    return identity == null ? zero(element) : identity;
  }

  private Node combined(Node left, Node right) {
    Node result = body.apply(function(last), List.of(left, right));
    if (last.name().equals("reduce")) {
      return result;
    }
    Node test =
        body.binary(result, last.name().equals("min") ? LESS_EQUAL : GREATER_EQUAL, Body.number(0));
    return body.choose(element, test, left, right);
  }

  private SiteKernel gather() {
    Node chunk = body.index("chunk");
    addBounds();
    Consumer<UnaryOperator<Node>> loop = loopOver(chunk);
    var type = new ArrayType(element);
    Node out = body.argument("out", type);
    Node starts = body.argument("starts", new ArrayType(INT));
    Node lengths = body.argument("lengths", new ArrayType(INT));
    Node claimed = body.argument("claimed", new ArrayType(INT));
    Node room = Body.number(Math.max(1, Memory.CHUNK_BYTES / element.bytes()));
    Node kept =
        body.declare(statements, "kept", type, new Node.NewArray(type, List.of(room), body.at));
    Node count = body.variable(statements, "kept_count", INT, Body.number(0));
    UnaryOperator<Node> keep =
        value ->
            new Node.Block(
                List.of(body.assign(body.element(kept, count), value), body.increment(count)));
    loop.accept(position -> stepsAt(position, keep));
    Node claim = body.call(ATOMIC_ADD, claimed, Body.number(0), count);
    Node any = body.binary(count, GREATER, Body.number(0));
    Node start =
        body.declare(statements, "place", INT, body.choose(INT, any, claim, Body.number(0)));
    body.repeat(
        statements,
        count,
        k -> body.assign(body.element(out, body.binary(start, ADD, k)), body.element(kept, k)));
    statements.add(body.assign(body.element(starts, chunk), start));
    statements.add(body.assign(body.element(lengths, chunk), count));
    return finish(chain.kernel(), null, Marker.VOID);
  }

  /** Declares the arguments of chunks. What it gives writes the loop over a chunk's positions. */
  private Consumer<UnaryOperator<Node>> loopOver(Node chunk) {
    Node first = body.argument("first", INT);
    Node count = body.argument("count", INT);
    Node length = body.argument("chunk_length", INT);
    return each -> {
      Node start = body.declare(statements, "start", INT, body.binary(chunk, MULTIPLY, length));
      Node left = body.binary(count, SUBTRACT, start);
      Node own =
          body.declare(
              statements,
              "positions",
              INT,
              body.choose(INT, body.binary(left, LESS, length), left, length));
      body.repeat(
          statements, own, k -> each.apply(body.binary(body.binary(first, ADD, start), ADD, k)));
    };
  }

  private Node stepsAt(Node position, UnaryOperator<Node> take) {
    List<Node> block = new ArrayList<>();
    List<Node> point = new ArrayList<>();
    Node left = position;
    for (Dimension dimension : dimensions) {
      Node own =
          point.size() == dimensions.size() - 1
              ? left
              : body.binary(left, REMAINDER, dimension.size);
      point.add(body.declare(block, dimension.name, INT, body.binary(dimension.from, ADD, own)));
      left = body.binary(left, DIVIDE, dimension.size);
    }
    block.add(steps(0, point, values -> take.apply(values.get(0))));
    return new Node.Block(block);
  }

  /** Declares the indexes and the bounds of a kernel that has a work-item for each point. */
  private List<Node> point() {
    List<Node> point = new ArrayList<>();
    for (int d = 0; d < chain.starts().size(); d++) {
      point.add(body.index(isShifted(d) ? "id" : indexName(d)));
    }
    addBounds();
    for (int d = 0; d < point.size(); d++) {
      if (isShifted(d)) {
        point.set(
            d,
            body.declare(
                statements,
                indexName(d),
                INT,
                body.binary(point.get(d), ADD, dimensions.get(d).shift)));
      }
    }
    return point;
  }

  private boolean isShifted(int dimension) {
    return chain.starts().get(dimension).orElse(-1) < 0;
  }

  private String indexName(int dimension) {
    Operand first = chain.steps().get(0).function();
    return first != null && first.names().size() == chain.starts().size()
        ? first.names().get(dimension)
        : "ijk".substring(dimension, dimension + 1);
  }

  private void addBounds() {
    body.capture(chain.captured());
    for (int d = 0; d < chain.starts().size(); d++) {
      String name = indexName(d);
      dimensions.add(
          new Dimension(
              name,
              body.argument(name + "_from", INT),
              body.argument(name + "_count", INT),
              body.argument(name + "_shift", INT)));
    }
  }

  /** The steps from one on, and then what the last step does with the element. */
  private Node steps(int from, List<Node> values, Function<List<Node>, Node> end) {
    if (from == chain.steps().size() - 1) {
      return end.apply(values);
    }
    Chain.Step step = chain.steps().get(from);
    List<Node> operands = step.seeded() ? List.of(identity(), values.get(0)) : values;
    Node result = step.function() == null ? values.get(0) : body.apply(function(step), operands);
    if (step.name().equals("filter")) {
      return Body.when(result, steps(from + 1, values, end));
    }
    List<Node> block = new ArrayList<>();
    Node mapped = body.declare(block, "element", step.element(), result);
    block.add(steps(from + 1, List.of(mapped), end));
    return new Node.Block(block);
  }

  private static Operand function(Chain.Step step) {
    return Objects.requireNonNull(step.function());
  }

  private static Node zero(Type type) {
    if (type instanceof RecordType record) {
      return new Node.Construct(
          record, record.components().stream().map(c -> zero(c.type())).toList());
    }
    return type instanceof EnumType constants
        ? new Node.Ordinal(constants, 0)
        : new Node.Literal(new Constant((Primitive) type, 0));
  }

  private SiteKernel finish(String name, @Nullable Reduction reduction, Type result) {
    return body.finish(KernelForm.plain(name, body.places, reduction), result, statements);
  }
}
