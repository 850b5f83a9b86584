package dev.kiln.runtime.check;

import dev.kiln.Image2D;
import dev.kiln.Sampler;
import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.type.Arithmetic;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.check.MemoryAccess.Kind;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.layout.Scalars;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns expressions into steps. Each gives the slots of its leaves, which may be a variable's, and
 * so are only to be read.
 */
final class Expressions implements Expr.Visitor<int[]> {
  /** A helper's steps and slots. One set of slots is enough, since none is recursive. */
  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record Callee(int entry, int back, int[] parameters, int[] result) {}

  private final Code code;
  private final Map<Helper, Callee> callees = new HashMap<>();

  Expressions(Code code) {
    this.code = code;
  }

  int[] of(Expr value) {
    return value.accept(this);
  }

  /** Evaluates a primitive. */
  int one(Expr value) {
    return of(value)[0];
  }

  int[] all(List<Expr> values) {
    return values.stream().map(this::of).flatMapToInt(Arrays::stream).toArray();
  }

  void assign(int[] targets, Expr value) {
    // Most values are one of these two, which need no step to move them.
    if (value instanceof Expr.Load load) {
      load(load, targets);
    } else if (targets.length == 1 && value instanceof Expr.Binary b && !b.operator().isLazy()) {
      binary(b, targets);
    } else {
      code.scoped(() -> code.move(targets, of(value)));
    }
  }

  /** Jumps if a test has the given outcome. */
  void jump(Expr test, boolean outcome, Code.Target target) {
    if (test instanceof Expr.Invert invert) {
      jump(invert.operand(), !outcome, target);
    } else if (test instanceof Expr.Binary binary && binary.operator().isLazy()) {
      boolean decisive = binary.operator() == Operator.OR_ELSE;
      var past = new Code.Target();
      jump(binary.left(), decisive, decisive == outcome ? target : past);
      jump(binary.right(), outcome, target);
      code.place(past);
    } else {
      int slot = one(test);
      code.add((in, s) -> in.next = (s[slot] != 0) == outcome ? target.step : in.next);
    }
  }

  void choose(Expr test, Runnable then, Runnable otherwise) {
    var other = new Code.Target();
    var past = new Code.Target();
    jump(test, false, other);
    then.run();
    code.jump(past);
    code.place(other);
    otherwise.run();
    code.place(past);
  }

  @Override
  public int[] visit(Expr.Literal literal) {
    return new int[] {code.given(literal, launch -> literal.value().raw())};
  }

  @Override
  public int[] visit(Expr.Get get) {
    return code.find(get.variable());
  }

  @Override
  public int[] visit(Expr.Host host) {
    int number = host.number();
    ToLongFunction<Launch> value =
        switch (host.kind()) {
          case VALUE, SPECIAL ->
              launch -> Scalars.bits(Scalars.at(launch.value(number), host.path()));
          case LENGTH -> launch -> launch.length(number);
          case SIZE -> launch -> launch.range().size(number);
          case START, SHORTEST, ORIGIN, END, GROUP, ZEROS ->
              throw new IllegalArgumentException("Only a plan has " + host);
        };
    return new int[] {code.given(host, value)};
  }

  @Override
  public int[] visit(Expr.Id id) {
    int kind =
        switch (id.kind()) {
          case GLOBAL_ID -> 0;
          case LOCAL_ID -> 1;
          case GROUP_ID -> 2;
          case GLOBAL_SIZE -> 3;
          case LOCAL_SIZE -> 4;
          case NUM_GROUPS -> 5;
        };
    return new int[] {3 * kind + id.dimension()};
  }

  @Override
  public int[] visit(Expr.Negate negate) {
    return flip(negate.operand(), Arithmetic.ofReal(type(negate), -0.0));
  }

  @Override
  public int[] visit(Expr.Invert invert) {
    return flip(invert.operand(), invert.type() == Primitive.BOOLEAN ? 1 : -1);
  }

  private int[] flip(Expr operand, long mask) {
    int a = one(operand);
    int[] result = code.take(operand.type());
    code.add((in, s) -> s[result[0]] = s[a] ^ mask);
    return result;
  }

  @Override
  public int[] visit(Expr.Binary binary) {
    return binary.operator().isLazy()
        ? visit(new Expr.Select(binary, Build.TRUE, Build.FALSE))
        : binary(binary, code.take(binary.type()));
  }

  private int[] binary(Expr.Binary binary, int[] result) {
    Operator operator = binary.operator();
    int[] left = of(binary.left());
    int[] right = of(binary.right());
    Primitive type =
        binary.type() instanceof RecordType vector ? vector.lane() : type(binary.left());
    for (int lane = 0; lane < result.length; lane++) {
      int a = left[lane];
      int b = right[lane];
      int target = result[lane];
      // Indexes and counters are mostly sums, which are worth a step with no choice in it.
      code.add(
          type == Primitive.INT && operator == Operator.ADD
              ? (in, s) -> s[target] = (int) (s[a] + s[b])
              : (in, s) -> s[target] = Arithmetic.apply(operator, type, s[a], s[b]));
    }
    return result;
  }

  @Override
  public int[] visit(Expr.Convert convert) {
    return convert(type(convert.operand()), convert.type(), one(convert.operand()));
  }

  private int[] convert(Primitive from, Primitive to, int a) {
    int[] result = code.take(to);
    code.add((in, s) -> s[result[0]] = Arithmetic.convert(from, to, s[a]));
    return result;
  }

  @Override
  public int[] visit(Expr.Select select) {
    int[] result = code.take(select.type());
    choose(
        select.test(),
        () -> assign(result, select.then()),
        () -> assign(result, select.otherwise()));
    return result;
  }

  @Override
  public int[] visit(Expr.Load load) {
    return load(load, code.take(load.type()));
  }

  private int[] load(Expr.Load load, int[] result) {
    code.access(Kind.READ, load.memory(), one(load.index()), result, load.origin().trail());
    return result;
  }

  @Override
  public int[] visit(Expr.Row row) {
    int input = row.memory().input();
    int half = row.length() ? 1 : 0;
    int pair = one(row.pair());
    int[] result = code.take(Primitive.INT);
    code.add(
        (in, s) ->
            s[result[0]] = in.launch.array(input).placement().rows()[2 * (int) s[pair] + half]);
    return result;
  }

  @Override
  public int[] visit(Expr.Component component) {
    int from = Leaves.before((RecordType) component.record().type(), component.position());
    int to = from + Leaves.of(component.type()).size();
    return Arrays.copyOfRange(of(component.record()), from, to);
  }

  @Override
  public int[] visit(Expr.Construct construct) {
    return all(construct.operands());
  }

  @Override
  public int[] visit(Expr.Intrinsic call) {
    return call.builtin().owner().equals(Marker.IMAGE.javaName())
        ? image(call)
        : method(call, null);
  }

  /** An image is a memory whose elements are its pixels, row after row. */
  private int[] image(Expr.Intrinsic call) {
    List<Expr> operands = call.operands();
    var image = (Expr.Host) operands.get(0);
    int input = image.number();
    RecordType pixel = RecordType.vector(Primitive.FLOAT, 4);
    int[] value = code.take(pixel);
    if (call.builtin().name().equals("sample")) {
      int sampler = ((Expr.Host) operands.get(1)).number();
      int[] point = all(operands.subList(2, 4));
      code.add(
          (in, s) ->
              new ImageCells((Image2D) in.launch.value(input))
                  .sample((Sampler) in.launch.value(sampler), s, point, value));
      return value;
    }
    Expr x = operands.get(1);
    var width = new Expr.Host(Expr.Host.Kind.VALUE, input, List.of(0), Primitive.INT, "width");
    int index = one(Build.offset(x, Build.plain(Operator.MULTIPLY, operands.get(2), width)));
    var memory = new Memory(-1, image.name(), pixel, Memory.Space.GLOBAL, input, List.of());
    List<Position> trail = x instanceof Expr.Checked checked ? checked.site().trail() : List.of();
    boolean writes = image.type() == Marker.WRITTEN_IMAGE;
    code.access(
        writes ? Kind.WRITE : Kind.READ,
        memory,
        index,
        writes ? of(operands.get(3)) : value,
        trail);
    return value;
  }

  /** Calls Java's own method. If there is a site, what the method throws is a fault there. */
  private int[] method(Expr.Intrinsic call, @Nullable Site site) {
    Builtin builtin = call.builtin();
    MethodHandle method = JavaMethods.find(builtin);
    List<Expr> operands =
        call.operands().stream()
            .map(e -> builtin.narrowed() ? Build.convert(Primitive.DOUBLE, e) : e)
            .toList();
    int[] a = Arrays.copyOf(all(operands), 3);
    int[] result = code.take(call.type());
    code.add(
        (in, s) -> {
          try {
            s[result[0]] = (long) method.invokeExact(s[a[0]], s[a[1]], s[a[2]]);
          } catch (ArithmeticException | IllegalArgumentException e) {
            throw site == null ? e : in.fault(site, 0, 0);
          } catch (Throwable e) {
            throw PrivateAccess.rethrow(e);
          }
        });
    return builtin.narrowed() ? convert(Primitive.DOUBLE, type(call), result[0]) : result;
  }

  @Override
  public int[] visit(Expr.Call call) {
    if (!callees.containsKey(call.helper())) {
      code.apart(() -> define(call.helper()));
    }
    Callee callee = Objects.requireNonNull(callees.get(call.helper()));
    code.move(callee.parameters(), all(call.operands()));
    code.add(
        (in, s) -> {
          s[callee.back()] = in.next;
          in.next = callee.entry();
        });
    int[] result = code.take(call.type());
    code.move(result, callee.result());
    return result;
  }

  /** A helper's steps lie where it is first called, behind a jump. */
  private void define(Helper helper) {
    var past = new Code.Target();
    code.jump(past);
    int back = code.take(Primitive.INT)[0];
    int[] parameters =
        helper.parameters().stream().map(code::declare).flatMapToInt(Arrays::stream).toArray();
    int[] result = code.take(helper.result());
    callees.put(helper, new Callee(code.steps.size(), back, parameters, result));
    Statements.function(code, this, helper.body(), value -> assign(result, value));
    code.add((in, s) -> in.next = (int) s[back]);
    code.place(past);
  }

  @Override
  public int[] visit(Expr.Checked checked) {
    Site site = checked.site();
    return switch (checked.kind()) {
      case INDEX -> index(of(checked.value()), one(checked.limit()), checked.width(), site);
      case DIVISOR -> notZero(of(checked.value()), site);
      case HOLDS -> {
        if (checked.value() instanceof Expr.Intrinsic call && call.builtin().canThrow()) {
          // The limit exists only as OpenCL C. Here the method itself throws.
          yield method(call, site);
        }
        notZero(of(checked.limit()), site);
        yield of(checked.value());
      }
    };
  }

  private int[] index(int[] value, int limit, int width, Site site) {
    int slot = value[0];
    code.add(
        (in, s) -> {
          long index = s[slot];
          long length = s[limit];
          if (index < 0 || index + width > length) {
            // Of a vector that starts inside, the first missing lane is the one at the length.
            throw in.fault(site, index >= 0 && index < length ? length : index, length);
          }
        });
    return value;
  }

  private int[] notZero(int[] value, Site site) {
    code.add(
        (in, s) -> {
          if (s[value[0]] == 0) {
            throw in.fault(site, 0, 0);
          }
        });
    return value;
  }

  private static Primitive type(Expr value) {
    return (Primitive) value.type().stored();
  }
}
