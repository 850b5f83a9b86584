package dev.kiln.compiler.collision;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Touch;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Puts {@link Marks} before chosen accesses in a form of a kernel.
 *
 * @param inBuffer the memories whose marks are those of their whole buffer
 */
record Marking(Kernel kernel, Map<Place, Mark> marks, Set<Memory> inBuffer) {
  /** An access, in a form that outlasts the rewriting of its kernel. */
  record Place(Memory memory, List<Position> trail, boolean writes) {
    static Place of(Access access) {
      return new Place(access.memory(), access.origin().trail(), access.stored() != null);
    }
  }

  /**
   * What an access sets, and where it faults.
   *
   * @param ifChanged whether a plain store sets nothing if it leaves its number as it was
   */
  record Mark(int flags, Site site, boolean ifChanged) {
    static Mark strict(int flags, Site site) {
      return new Mark(flags | Marks.STRICT, site, false);
    }

    static Mark of(Access access, Site site, boolean ifChanged) {
      return access.stored() == null
          ? strict(Marks.READ, site)
          : new Mark(
              Marks.WRITTEN | Marks.STRICT,
              site,
              ifChanged && access.memory().element() instanceof Primitive);
    }
  }

  Kernel apply() {
    return marks.isEmpty()
        ? kernel
        : kernel.with(Walk.rewrite(Touch.before(kernel.body(), this::always), this::ifChanged));
  }

  private List<Stmt> always(Touch touch) {
    Mark mark = marks.get(new Place(touch.memory(), touch.origin().trail(), touch.writes()));
    return mark == null || (mark.ifChanged && !touch.reads() && touch.elements() == 1)
        ? List.of()
        : set(touch, mark);
  }

  private List<Stmt> ifChanged(Stmt statement) {
    if (!(statement instanceof Stmt.Store store)) {
      return List.of(statement);
    }
    Memory memory = store.memory();
    Mark mark = marks.get(new Place(memory, store.origin().trail(), true));
    if (mark == null || !mark.ifChanged || memory.elementsIn(store.value().type()) != 1) {
      return List.of(statement);
    }
    var out = new Emitter();
    return out.statements(
        () -> {
          Expr value = out.name("value", store.value());
          Expr at = out.name("at", store.index());
          Expr changes = Build.binary(Operator.NOT_EQUAL, Build.load(memory, at), value);
          var touch = new Touch(memory, at, 1, false, true, false, store.origin());
          out.emit(new Stmt.If(changes, set(touch, mark), List.of()));
          out.emit(new Stmt.Store(memory, value, at, store.alignment(), store.origin()));
        });
  }

  private List<Stmt> set(Touch touch, Mark mark) {
    Memory memory = touch.memory();
    Memory owners = inBuffer.contains(memory) ? Owners.ofBuffer(memory) : Owners.of(memory);
    return Marks.of(kernel, touch, owners, mark.flags, mark.site);
  }
}
