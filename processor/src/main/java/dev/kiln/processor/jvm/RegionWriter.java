package dev.kiln.processor.jvm;

import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/**
 * Writes a region as a method that loops over the items of a group.
 *
 * <p>An item works on local variables. Before it starts, those that cross a barrier are loaded: its
 * own from their arrays, and those that all items agree on as they were when the region began, so
 * that an update takes effect only once.
 */
final class RegionWriter {
  private static final Fields.Field IDS = new Fields.Field("ids", "[I");
  private static final Expr LOCAL_X = new Expr.Id(Expr.Id.Kind.LOCAL_ID, 0);

  private final Splitter split;
  private final Region region;
  private final List<Integer> group;
  private final Fields fields;
  private final Values values;
  private final Code code;
  private final Set<Variable> crossing = new LinkedHashSet<>();
  private final List<Runnable> beforeItem = new ArrayList<>();
  private final List<Runnable> afterItem = new ArrayList<>();
  private final List<Runnable> unlessReturned = new ArrayList<>();

  RegionWriter(Splitter split, Region region, List<Integer> group, Fields fields, Values values) {
    this.split = split;
    this.region = region;
    this.group = group;
    this.fields = fields;
    this.values = values;
    code = values.code;
  }

  void write() {
    for (int d = 0; d < 3; d++) {
      Code.Slot id = code.slot("I");
      code.clear(id);
      code.name(localId(d), List.of(id));
      pushGroupValue(new Expr.Id(Expr.Id.Kind.LOCAL_SIZE, d));
      code.name(localSize(d), List.of(code.hold("I")));
    }
    new LinkedHashSet<>(
            Walk.expressions(region.body()).stream()
                .filter(part -> part instanceof Expr.Id || part instanceof Expr.Host)
                .toList())
        .forEach(this::placeValue);
    region.memories().forEach(this::placeMemory);
    Set<Variable> declared = region.declared();
    Set<Variable> written = region.written();
    region.used().stream().filter(fields::crosses).forEach(crossing::add);
    crossing.forEach(v -> placeVariable(v, declared.contains(v), written.contains(v)));
    if (region.once()) {
      item();
    } else {
      loops();
    }
    code.op(Opcodes.RETURN);
    values.faults.writeStubs();
  }

  private void loops() {
    List<Code.Slot> width = values.leaves(busyWidth());
    Expr row = plus(times(localId(2), localSize(1)), localId(1));
    count(
        2,
        code.find(localSize(2)).get(0),
        () ->
            count(
                1,
                code.find(localSize(1)).get(0),
                () ->
                    count(
                        0,
                        width.get(0),
                        () -> {
                          values.assign(
                              List.of(values.faults.item), plus(times(row, localSize(0)), LOCAL_X));
                          item();
                        })));
  }

  private void count(int dimension, Code.Slot end, Runnable body) {
    if (dimension > 0 && required(dimension) == 1) {
      body.run();
      return;
    }
    Code.Slot counter = code.find(localId(dimension)).get(0);
    var top = new Label();
    var done = new Label();
    code.clear(counter);
    code.place(top);
    code.load(counter);
    code.load(end);
    code.jump(Opcodes.IF_ICMPGE, done);
    body.run();
    code.out.visitIincInsn(counter.index(), 1);
    code.jump(Opcodes.GOTO, top);
    code.place(done);
  }

  private void item() {
    var returned = new Label();
    beforeItem.forEach(Runnable::run);
    new Statements(values, crossing, leave -> code.jump(Opcodes.GOTO, returned))
        .write(region.body());
    unlessReturned.forEach(Runnable::run);
    code.place(returned);
    afterItem.forEach(Runnable::run);
  }

  /** How many items of a row have work: fewer if all is inside {@code if (l < step)}. */
  private Expr busyWidth() {
    if (region.body().size() == 1
        && region.body().get(0) instanceof Stmt.If branch
        && branch.otherwise().isEmpty()) {
      Expr first = branch.test();
      while (first instanceof Expr.Binary both && both.operator() == Operator.AND_THEN) {
        first = both.left();
      }
      if (first instanceof Expr.Binary test && test.left().equals(LOCAL_X)) {
        Expr limit = test.right();
        if (test.operator() == Operator.EQUAL && limit.equals(Build.ZERO)) {
          return Build.ONE;
        } else if (test.operator() == Operator.LESS
            && !split.varies(limit)
            && !limit.any(part -> part instanceof Expr.Checked || part instanceof Expr.Load)) {
          return new Expr.Intrinsic(
              Builtins.math("min", Primitive.INT, 2), List.of(localSize(0), limit));
        }
      }
    }
    return localSize(0);
  }

  private void placeValue(Expr value) {
    if (value instanceof Expr.Host host) {
      code.name(host, List.of(fetch(fields.of(host))));
    } else if (value instanceof Expr.Id id
        && id.kind() != Expr.Id.Kind.LOCAL_ID
        && id.kind() != Expr.Id.Kind.LOCAL_SIZE) {
      pushGroupValue(id);
      Code.Slot ofGroup = code.hold("I");
      Code.Slot own = id.kind() == Expr.Id.Kind.GLOBAL_ID ? code.slot("I") : ofGroup;
      code.name(id, List.of(own));
      if (!own.equals(ofGroup)) {
        beforeItem.add(
            () -> {
              code.load(ofGroup);
              values.push(localId(id.dimension()));
              code.op(Opcodes.IADD);
              code.store(own);
            });
      }
    }
  }

  /** For a global id, that of the group's first item. */
  private void pushGroupValue(Expr.Id id) {
    if (id.kind() == Expr.Id.Kind.LOCAL_SIZE && required(id.dimension()) > 0) {
      code.integer(required(id.dimension()));
      return;
    }
    int first =
        switch (id.kind()) {
          case GLOBAL_ID -> 0;
          case GROUP_ID -> 3;
          case GLOBAL_SIZE -> 6;
          case LOCAL_SIZE -> 9;
          case NUM_GROUPS -> 12;
          case LOCAL_ID -> throw new IllegalArgumentException("A group has no local id");
        };
    code.get(IDS);
    code.integer(first + id.dimension());
    code.op(Opcodes.IALOAD);
  }

  private void placeMemory(Memory memory) {
    List<Code.Slot> arrays = new ArrayList<>();
    for (Fields.Field field : fields.of(memory)) {
      Code.Slot all = fetch(field);
      Code.Slot own = fields.isPerItem(memory) ? code.slot(field.element()) : all;
      arrays.add(own);
      if (fields.isPerItem(memory)) {
        beforeItem.add(() -> loadOwn(all, own));
      }
    }
    code.name(memory, arrays);
  }

  private void placeVariable(Variable variable, boolean declared, boolean written) {
    List<Code.Slot> slots = code.slots(variable.type());
    code.name(variable, slots);
    for (int i = 0; i < slots.size(); i++) {
      Code.Slot own = slots.get(i);
      Fields.Field field = fields.of(variable).get(i);
      Code.Slot kept = fetch(field);
      if (fields.isPerItem(variable)) {
        beforeItem.add(declared ? () -> code.clear(own) : () -> loadOwn(kept, own));
        if (written) {
          afterItem.add(() -> storeOwn(kept, own));
        }
      } else {
        code.copy(List.of(kept), List.of(own));
        if (written) {
          beforeItem.add(() -> code.copy(List.of(kept), List.of(own)));
          unlessReturned.add(() -> code.put(field, () -> code.load(own)));
        }
      }
    }
  }

  private void loadOwn(Code.Slot array, Code.Slot own) {
    code.load(array);
    code.load(values.faults.item);
    code.op(own.descriptor(), Opcodes.IALOAD);
    code.store(own);
  }

  private void storeOwn(Code.Slot array, Code.Slot own) {
    List.of(array, values.faults.item, own).forEach(code::load);
    code.op(own.descriptor(), Opcodes.IASTORE);
  }

  private Code.Slot fetch(Fields.Field field) {
    code.get(field);
    return code.hold(field.descriptor());
  }

  /** The size that every group has in a dimension, or 0 if the launch decides. */
  private int required(int dimension) {
    return group.isEmpty() ? 0 : dimension < group.size() ? group.get(dimension) : 1;
  }

  private static Expr localId(int dimension) {
    return new Expr.Id(Expr.Id.Kind.LOCAL_ID, dimension);
  }

  private static Expr localSize(int dimension) {
    return new Expr.Id(Expr.Id.Kind.LOCAL_SIZE, dimension);
  }

  private static Expr plus(Expr a, Expr b) {
    return Build.binary(Operator.ADD, a, b);
  }

  private static Expr times(Expr a, Expr b) {
    return Build.binary(Operator.MULTIPLY, a, b);
  }
}
