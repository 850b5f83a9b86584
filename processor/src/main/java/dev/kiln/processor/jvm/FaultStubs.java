package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Site;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/**
 * The ways out of a region. Each is a stub after the method's code, which throws its site, the item
 * and two values. An index is checked by the JVM, whose JIT knows how to take that out of loops.
 */
final class FaultStubs {
  private record Stub(Label label, Site site) {}

  final Code.Slot item;
  final Code.Slot first;
  final Code.Slot second;
  private final Code code;
  private final List<Stub> stubs = new ArrayList<>();

  FaultStubs(Code code) {
    this.code = code;
    item = code.slot("I");
    first = code.slot("I");
    second = code.slot("I");
    List.of(item, first, second).forEach(code::clear);
  }

  /** A place to jump to, with anything on the stack. */
  Label at(Site site) {
    var label = new Label();
    stubs.add(new Stub(label, site));
    return label;
  }

  /** Makes whatever some instructions throw a fault of a site. */
  void catching(Site site, Runnable instructions) {
    var from = new Label();
    var to = new Label();
    code.out.visitTryCatchBlock(from, to, at(site), "java/lang/RuntimeException");
    code.place(from);
    instructions.run();
    code.place(to);
  }

  /** Notes the index and the length on top of the stack, and pops the length. */
  void noteIndex() {
    code.store(second);
    code.op(Opcodes.DUP);
    code.store(first);
  }

  /** Checks that {@code width} elements exist from a noted index on, which stays on the stack. */
  void checkIndex(Site site, int width) {
    checkTop(site);
    if (width > 1) {
      // The first element that is missing is the one at the length.
      code.copy(List.of(second), List.of(first));
      code.op(Opcodes.DUP);
      code.integer(width - 1);
      code.op(Opcodes.IADD);
      checkTop(site);
      code.op(Opcodes.POP);
    }
  }

  void writeStubs() {
    for (Stub stub : stubs) {
      code.place(stub.label());
      code.self();
      code.integer(stub.site().number());
      List.of(item, first, second).forEach(code::load);
      code.call("fault", "(IIII)Ljava/lang/RuntimeException;");
      code.op(Opcodes.ATHROW);
    }
  }

  private void checkTop(Site site) {
    code.load(second);
    catching(site, () -> code.callStatic("java/util/Objects", "checkIndex", "(II)I"));
  }
}
