package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Lowers getters that fill a field of the host's at their first call. Work-items would race for the
 * field. But such a method gives the same whether the field is filled or not, so each call starts
 * from what the launch found, and its stores go only to the host.
 */
final class HostCaches {
  private final Lowering lowering;
  private final Deque<Filling> active = new ArrayDeque<>();

  /** The method that fills each field. */
  private final Map<Route, MethodRef> fillers = new HashMap<>();

  /** The memories from which each field is worked out. */
  private final Map<Route, Set<Memory>> sources = new HashMap<>();

  /** One call, and its own copies of the fields. */
  private record Filling(MethodRef method, Map<Route, Slot> copies) {}

  HostCaches(Lowering lowering) {
    this.lowering = lowering;
  }

  Value call(MethodRef target, HostObject object, Position at, Supplier<Value> code) {
    Method method =
        target.parameters().isEmpty() && !target.owner().startsWith("java.")
            ? lowering.calls.find(target, at)
            : null;
    List<FieldRef> fields =
        method == null ? List.of() : LazyGetter.fields(method, lowering.exceptions.isInTry());
    if (fields.isEmpty()
        || fields.stream()
            .map(HostAccess::column)
            .anyMatch(
                field ->
                    lowering.host.facts.plain.contains(field)
                        || !target.equals(fillers.getOrDefault(field, target)))) {
      return code.get();
    }
    Map<Route, Slot> copies = new LinkedHashMap<>();
    for (FieldRef field : fields) {
      Slot copy = Slot.declare(lowering, field.name(), field.type(), true);
      copy.write(lowering.host.load(object, field, at), at);
      copies.put(HostAccess.column(field), copy);
      fillers.put(HostAccess.column(field), target);
    }
    active.push(new Filling(target, copies));
    Emitter.Captured<Value> result = lowering.out.capture(() -> lowering.hold(code.get()));
    active.pop();
    if (Walk.written(result.statements()).stream()
        .anyMatch(memory -> memory.space() != Memory.Space.PRIVATE && !isCache(memory))) {
      copies.keySet().forEach(this::usedPlainly);
    }
    copies
        .keySet()
        .forEach(
            field ->
                sources
                    .computeIfAbsent(field, unused -> new HashSet<>())
                    .addAll(Walk.read(result.statements())));
    lowering.out.emitAll(result.statements());
    return result.value();
  }

  Optional<Value> read(FieldRef field) {
    return copy(field).map(Slot::read);
  }

  /** False if the field is no cache. */
  boolean write(HostObject object, FieldRef field, Value given, Position at) {
    Optional<Slot> copy = copy(field);
    if (copy.isPresent()) {
      Value value = lowering.hold(given);
      copy.get().write(value, at);
      Route cache = Route.POOL.then(Route.Step.CACHE, field.owner(), field.name());
      Primitive content = Boxes.content(field.type().javaName());
      if (content == null) {
        lowering.host.store(object, cache, field.type(), value, at);
      } else {
        storeBox(object, cache, content, value, at);
      }
    }
    return copy.isPresent();
  }

  private void storeBox(HostObject object, Route cache, Primitive content, Value box, Position at) {
    Expr present = box.presence().test();
    Expr state = Build.convert(Primitive.BYTE, Build.select(present, Build.ONE, Build.integer(-1)));
    lowering.host.store(
        object, cache.then(Route.Step.FILLED, "", ""), Primitive.BYTE, Value.Scalar.of(state), at);
    if (!present.equals(Build.FALSE)) {
      Route boxed = cache.then(Route.Step.BOXED, "", "");
      List<Stmt> store =
          lowering.out.statements(() -> lowering.host.store(object, boxed, content, box, at));
      lowering.out.emit(Build.when(present, store.toArray(Stmt[]::new)));
    }
  }

  /** A field is no cache if the kernel changes what it is worked out from. */
  void settle(List<Stmt> body) {
    Set<Memory> written = sources.isEmpty() ? Set.of() : Walk.written(body);
    sources.forEach(
        (field, read) -> {
          if (read.stream().anyMatch(memory -> memory.isBuffer() && written.contains(memory))) {
            usedPlainly(field);
          }
        });
  }

  private Optional<Slot> copy(FieldRef field) {
    Optional<Slot> copy =
        Optional.ofNullable(active.peek())
            .filter(call -> call.method().equals(lowering.frame.method.ref()))
            .map(call -> call.copies().get(HostAccess.column(field)));
    if (copy.isEmpty()) {
      usedPlainly(HostAccess.column(field));
    }
    return copy;
  }

  /** Says that some code sees whether a field is filled. */
  void usedPlainly(Route field) {
    lowering.scope.relearn |= lowering.host.facts.plain.add(field) && fillers.containsKey(field);
  }

  private boolean isCache(Memory memory) {
    Route route = lowering.host.route(memory);
    return route != null && route.isCache();
  }
}
