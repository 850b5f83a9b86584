package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Writes each helper that is called as a method. */
final class Helpers {
  /** The JVM's limit, less one for the receiver. */
  private static final int MOST_PARAMETER_SLOTS = 254;

  final Fields fields;
  private final ClassWriter owner;
  private final List<Helper> called = new ArrayList<>();

  Helpers(ClassWriter owner, Fields fields) {
    this.owner = owner;
    this.fields = fields;
  }

  /** The receiver and the leaves of the arguments are on the stack. */
  void call(Code code, Helper helper) {
    if (!called.contains(helper)) {
      called.add(helper);
    }
    code.call("helper" + called.indexOf(helper), descriptor(helper));
  }

  /** Takes the record that a call has just left. */
  List<Code.Slot> collect(Code code, Helper helper) {
    List<Code.Slot> slots = new ArrayList<>();
    for (Fields.Field field : fields.result(helper)) {
      code.get(field);
      slots.add(code.hold(field.descriptor()));
    }
    return slots;
  }

  /** The list grows on the way, by the helpers that these call. */
  void writeAll() {
    for (int i = 0; i < called.size(); i++) {
      Helper helper = called.get(i);
      var code = new Code(owner, "helper" + i, descriptor(helper));
      helper.parameters().forEach(parameter -> code.name(parameter, code.slots(parameter.type())));
      var values = new Values(code, this);
      new Statements(values, Set.of(), leave -> give(values, helper, leave.expressions().get(0)))
          .write(helper.body());
      // No call gets here, but the verifier may not see that.
      code.op(Opcodes.ACONST_NULL);
      code.op(Opcodes.ATHROW);
      code.finish();
    }
  }

  private void give(Values values, Helper helper, Expr result) {
    Code code = values.code;
    if (helper.result() instanceof Primitive type) {
      values.push(result);
      code.op(type, Opcodes.IRETURN);
      return;
    }
    List<Code.Slot> leaves = values.leaves(result);
    for (int i = 0; i < leaves.size(); i++) {
      Code.Slot leaf = leaves.get(i);
      code.put(fields.result(helper).get(i), () -> code.load(leaf));
    }
    code.op(Opcodes.RETURN);
  }

  private static String descriptor(Helper helper) {
    List<Primitive> leaves =
        helper.parameters().stream().flatMap(p -> Leaves.of(p.type()).stream()).toList();
    if (leaves.stream().mapToInt(leaf -> leaf.bytes() == Long.BYTES ? 2 : 1).sum()
        > MOST_PARAMETER_SLOTS) {
      throw new Unsupported("the arguments of " + helper.at().method() + " have too many parts");
    }
    return leaves.stream().map(Leaves::descriptor).collect(Collectors.joining("", "(", ")"))
        + (helper.result() instanceof Primitive type ? Leaves.descriptor(type) : "V");
  }
}
