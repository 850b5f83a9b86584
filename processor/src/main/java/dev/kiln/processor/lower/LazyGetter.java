package dev.kiln.processor.lower;

import dev.kiln.compiler.type.Marker;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.Node;
import dev.kiln.processor.tree.Nodes;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a method that gives the same result at each call, although the first assigns fields.
 *
 * <pre>{@code
 * if (!known) { mean = compute(); known = true; }      int h = hash;
 * return mean;                                         if (h == 0) hash = h = compute();
 *                                                      return h;
 * }</pre>
 *
 * <p>One test of those fields decides whether they are assigned. Nothing else depends on them but
 * the result, which is what one of them then holds.
 */
final class LazyGetter {
  private final List<Node> all;
  private final List<Node.Assign> stores;
  private final List<FieldRef> fields;

  /** The variable that starts as a copy of a field, if there is one. */
  private @Nullable Local copy;

  /** The uses of the fields and of the copy that have been accounted for. */
  private final Set<Node> allowed = Collections.newSetFromMap(new IdentityHashMap<>());

  private LazyGetter(Node body) {
    all = Nodes.within(body);
    stores = stores(all);
    fields = stores.stream().map(store -> ((Node.Field) store.target()).field()).toList();
  }

  /**
   * The fields that it fills; none if it is no such method.
   *
   * @param survives whether it may be called again after it has thrown
   */
  static List<FieldRef> fields(Method method, boolean survives) {
    var getter = new LazyGetter(method.body());
    return !method.result().equals(Marker.VOID)
            && !getter.fields.isEmpty()
            && getter.matches()
            && (!survives || getter.storesLast())
        ? getter.fields
        : List.of();
  }

  private boolean matches() {
    Set<FieldRef> results = new HashSet<>();
    for (Node node : all) {
      Local local =
          node instanceof Node.Declare declare
              ? declare.local()
              : node instanceof Node.Assign assign && assign.target() instanceof Node.Name name
                  ? name.local()
                  : null;
      Node value =
          node instanceof Node.Declare declare
              ? declare.value()
              : node instanceof Node.Assign assign ? assign.value() : null;
      if (copy == null && local != null && value instanceof Node.Field field && isState(field)) {
        copy = local;
        allowed.add(field);
        results.add(field.field());
      } else if (node instanceof Node.Assign assign) {
        allowed.add(assign.target());
      }
    }
    boolean copyIsStored = copy == null;
    for (Node.Assign store : stores) {
      if (results.contains(((Node.Field) store.target()).field())) {
        copyIsStored =
            isCopy(store.value())
                || (store.value() instanceof Node.Assign inner && isCopy(inner.target()))
                || all.stream()
                    .anyMatch(
                        node ->
                            node instanceof Node.Assign outer
                                && isCopy(outer.target())
                                && outer.value().equals(store));
        allowed.add(store.value());
      }
    }
    for (Node node : all) {
      if (node instanceof Node.Return end) {
        Node value = source(end.value());
        if (value == null || !isState(value)) {
          return false;
        } else if (value instanceof Node.Field field) {
          results.add(field.field());
        }
        allowed.add(value);
      }
    }
    List<Node.If> guards =
        all.stream()
            .filter(Node.If.class::isInstance)
            .map(Node.If.class::cast)
            .filter(branch -> Nodes.within(branch.test()).stream().anyMatch(this::isState))
            .toList();
    guards.forEach(guard -> allowed.addAll(Nodes.within(guard.test())));
    return copyIsStored
        && results.size() == 1
        && Set.copyOf(fields).size() == fields.size()
        && guards.size() == 1
        && isPlainTest(guards.get(0))
        && decidesAll(guards.get(0))
        && all.stream()
            .filter(this::isState)
            .allMatch(
                node ->
                    allowed.contains(node)
                        && (!(node instanceof Node.Field field)
                            || field.receiver() instanceof Node.Self));
  }

  /** What a result is unboxed, cloned or cast from. */
  private static @Nullable Node source(@Nullable Node value) {
    if (value instanceof Node.Call call
        && call.arguments().isEmpty()
        && call.method().owner().startsWith("java.lang.")) {
      return source(call.receiver());
    } else if (value instanceof Node.Downcast cast) {
      return source(cast.value());
    }
    return value instanceof Node.Assign assign ? assign.target() : value;
  }

  /** Whether it is made just once, and changes nothing that it tests. */
  private boolean isPlainTest(Node.If guard) {
    return all.stream()
            .noneMatch(node -> node instanceof Node.Loop && Nodes.within(node).contains(guard))
        && Nodes.within(guard.test()).stream()
            .noneMatch(
                node ->
                    (node instanceof Node.Update update && isState(update.target()))
                        || (node instanceof Node.Assign assign
                            && isState(assign.target())
                            && !(isCopy(assign.target()) && isState(assign.value()))));
  }

  /** Whether nothing can throw once a field is assigned. */
  private boolean storesLast() {
    Node first = stores.get(0);
    return stores(Nodes.within(first)).size() == 1
        && onlyReturns(
            all.stream()
                .skip(all.indexOf(first) + (long) Nodes.within(first).size())
                .filter(
                    node ->
                        !(node instanceof Node.Assign
                            || node instanceof Node.Literal
                            || node instanceof Node.Name))
                .toList());
  }

  /** Whether one outcome skips all the stores, and does nothing else. */
  private boolean decidesAll(Node.If guard) {
    List<Node> then = Nodes.within(guard.then());
    List<Node> otherwise = Nodes.within(guard.otherwise());
    int inside = stores(then).size() + stores(otherwise).size();
    return inside == stores.size()
        ? onlyReturns(then) || onlyReturns(otherwise)
        : onlyReturns(then) && onlyReturns(otherwise);
  }

  private boolean onlyReturns(List<Node> nodes) {
    return nodes.stream()
        .allMatch(
            node ->
                node instanceof Node.Block
                    || node instanceof Node.Return
                    || (node instanceof Node.Call && isState(source(node)))
                    || node instanceof Node.Self
                    || isState(node));
  }

  private boolean isState(@Nullable Node node) {
    return isCopy(node) || (node instanceof Node.Field field && fields.contains(field.field()));
  }

  private boolean isCopy(@Nullable Node node) {
    return node instanceof Node.Name name && name.local().equals(copy);
  }

  private static List<Node.Assign> stores(List<Node> nodes) {
    return nodes.stream()
        .filter(Node.Assign.class::isInstance)
        .map(Node.Assign.class::cast)
        .filter(assign -> assign.target() instanceof Node.Field)
        .toList();
  }
}
