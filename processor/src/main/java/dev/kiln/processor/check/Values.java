package dev.kiln.processor.check;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.processor.jvm.Leaves;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes expressions. A record is one operand for each of its leaves. */
final class Values {
  /** A helper that is written. No helper is recursive, so each has registers of its own. */
  record Routine(Code.Target entry, String back, List<String> parameters, List<String> result) {}

  final Map<Helper, Routine> routines = new HashMap<>();

  private final Code code;
  private final Tables tables;
  private final Operators operators;

  Values(Code code, Tables tables) {
    this.code = code;
    this.tables = tables;
    operators = new Operators(code);
  }

  /** Evaluates a primitive. */
  String one(Expr value) {
    return of(value).get(0);
  }

  List<String> all(List<Expr> values) {
    List<String> leaves = new ArrayList<>();
    for (Expr value : values) {
      leaves.addAll(of(value));
    }
    return leaves;
  }

  /** Evaluates anything. The operands may be variables, so they are only to be read. */
  List<String> of(Expr value) {
    if (value instanceof Expr.Get get) {
      return code.find(get.variable());
    } else if (value.isAtom()) {
      return List.of(given(value));
    } else if (value instanceof Expr.Component component) {
      int from = Leaves.before((RecordType) component.record().type(), component.position());
      return of(component.record()).subList(from, from + Leaves.of(value.type()).size());
    } else if (value instanceof Expr.Construct) {
      return all(value.operands());
    } else if (value instanceof Expr.Checked checked) {
      return checked(checked);
    }
    List<String> result = code.registers(value.type());
    assign(result, value);
    return result;
  }

  /** The targets are written last, so the value may use them. */
  void assign(List<String> targets, Expr value) {
    code.scoped(() -> compute(targets, value));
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
      code.scoped(() -> code.add(outcome ? "if" : "unless", target, one(test)));
    }
  }

  void choose(Expr test, Runnable then, Runnable otherwise) {
    var other = new Code.Target();
    var end = new Code.Target();
    jump(test, false, other);
    then.run();
    code.add("jump", end);
    code.place(other);
    otherwise.run();
    code.place(end);
  }

  /** Calls a method of an image. The results of a read follow its other operands. */
  void image(Expr.Intrinsic call, List<String> results) {
    var image = (Expr.Host) call.operands().get(0);
    boolean sampled = call.builtin().name().equals("sample");
    Expr second = call.operands().get(1);
    code.add(
        call.builtin().name(),
        tables.image(image.number(), image.name()),
        second instanceof Expr.Checked x && !sampled
            ? tables.place(List.of(x.site().at()))
            : ((Expr.Host) second).number(),
        all(call.operands().subList(sampled ? 2 : 1, call.operands().size())),
        results);
  }

  private void compute(List<String> targets, Expr value) {
    String target = targets.get(0);
    if (value instanceof Expr.Binary binary) {
      binary(targets, binary);
    } else if (value instanceof Expr.Negate negate) {
      long sign = type(value) == Primitive.FLOAT ? Integer.MIN_VALUE : Long.MIN_VALUE;
      code.add("xor", target, one(negate.operand()), "#" + sign);
    } else if (value instanceof Expr.Invert invert) {
      code.add(
          "xor", target, one(invert.operand()), type(value) == Primitive.BOOLEAN ? "#1" : "#-1");
    } else if (value instanceof Expr.Convert convert) {
      operators.convert(type(convert.operand()), convert.type(), target, one(convert.operand()));
    } else if (value instanceof Expr.Select select) {
      choose(
          select.test(),
          () -> assign(targets, select.then()),
          () -> assign(targets, select.otherwise()));
    } else if (value instanceof Expr.Load load) {
      code.add(
          "load",
          tables.memory(load.memory()),
          tables.place(load.origin().trail()),
          one(load.index()),
          targets);
    } else if (value instanceof Expr.Row row) {
      code.add("row", tables.memory(row.memory()), row.length() ? 1 : 0, target, one(row.pair()));
    } else if (value instanceof Expr.Intrinsic call) {
      if (call.builtin().owner().equals(Marker.IMAGE.javaName())) {
        image(call, targets);
      } else {
        builtin(target, call, -1);
      }
    } else if (value instanceof Expr.Call call) {
      Routine routine = Objects.requireNonNull(routines.get(call.helper()));
      code.move(routine.parameters(), all(call.operands()));
      code.add("call", routine.entry(), routine.back());
      code.move(targets, routine.result());
    } else {
      code.move(targets, of(value));
    }
  }

  private void binary(List<String> targets, Expr.Binary binary) {
    String first = targets.get(0);
    if (binary.operator().isLazy()) {
      choose(binary, () -> code.move(first, "#1"), () -> code.move(first, "#0"));
    } else if (binary.type() instanceof RecordType vector) {
      List<String> left = of(binary.left());
      List<String> right = of(binary.right());
      // One lane's result must not replace what a later lane reads.
      List<String> lanes = code.registers(vector);
      for (int i = 0; i < lanes.size(); i++) {
        operators.apply(binary.operator(), vector.lane(), lanes.get(i), left.get(i), right.get(i));
      }
      code.move(targets, lanes);
    } else {
      operators.apply(
          binary.operator(), type(binary.left()), first, one(binary.left()), one(binary.right()));
    }
  }

  private List<String> checked(Expr.Checked checked) {
    int site = checked.site().number();
    if (checked.kind() != Expr.Checked.Kind.HOLDS) {
      String value = one(checked.value());
      if (checked.kind() == Expr.Checked.Kind.INDEX) {
        code.add("index", site, checked.width(), value, one(checked.limit()));
      } else {
        code.add("need", site, value);
      }
      return List.of(value);
    } else if (checked.value() instanceof Expr.Intrinsic call && call.builtin().canThrow()) {
      // The limit exists only as OpenCL C. Here the method itself throws.
      String result = code.register();
      builtin(result, call, site);
      return List.of(result);
    }
    code.add("need", site, one(checked.limit()));
    return of(checked.value());
  }

  private void builtin(String target, Expr.Intrinsic call, int site) {
    Builtin builtin = call.builtin();
    var descriptor = new StringBuilder("(");
    List<String> operands = new ArrayList<>();
    for (int i = 0; i < call.operands().size(); i++) {
      var type = builtin.narrowed() ? Primitive.DOUBLE : (Primitive) builtin.parameters().get(i);
      operands.add(one(Build.convert(type, call.operands().get(i))));
      descriptor.append(Leaves.descriptor(type));
    }
    var result = builtin.narrowed() ? Primitive.DOUBLE : (Primitive) builtin.result();
    String owner = builtin.owner().substring(builtin.owner().lastIndexOf('.') + 1);
    descriptor.append(')').append(Leaves.descriptor(result));
    code.add("builtin", owner + "." + builtin.name() + descriptor, site, target, operands);
    operators.convert(result, (Primitive) builtin.result(), target, target);
  }

  /** The operand of a value that an item starts with. */
  private static String given(Expr atom) {
    if (atom instanceof Expr.Literal literal) {
      Constant constant = literal.value();
      return "#"
          + (constant.type() == Primitive.FLOAT
              ? Float.floatToRawIntBits((float) Double.longBitsToDouble(constant.bits()))
              : constant.bits());
    } else if (atom instanceof Expr.Id id) {
      int kind =
          switch (id.kind()) {
            case GLOBAL_ID -> 0;
            case LOCAL_ID -> 1;
            case GROUP_ID -> 2;
            case GLOBAL_SIZE -> 3;
            case LOCAL_SIZE -> 4;
            case NUM_GROUPS -> 5;
          };
      return "i" + (3 * kind + id.dimension());
    }
    var host = (Expr.Host) atom;
    if (host.kind() == Expr.Host.Kind.SIZE) {
      // The checker pads no range.
      return given(new Expr.Id(Expr.Id.Kind.GLOBAL_SIZE, host.number()));
    }
    var word = new StringBuilder();
    word.append(
        switch (host.kind()) {
          case LENGTH -> 'n';
          case VALUE, SPECIAL -> 'v';
          default -> throw new IllegalArgumentException("Only a plan has " + host);
        });
    word.append(host.number());
    host.path().forEach(position -> word.append('.').append(position));
    return word.toString();
  }

  private static Primitive type(Expr value) {
    return (Primitive) value.type().stored();
  }
}
