package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import dev.kiln.processor.tree.Nodes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the fields that a message must take from the device to show an object of the host's, since
 * what the kernel has changed has not yet come back. They are the values that it assigns, and what
 * leads to other changes that {@code toString} shows. To read more could make items depend on each
 * other.
 */
final class HostChanges {
  private static final MethodRef TO_STRING =
      new MethodRef(HostAccess.OBJECT, "toString", List.of());

  /** The longest chain of fields that is followed. */
  private static final int DEEPEST = 4;

  private final Lowering lowering;

  /** The fields with arrays of values that some message shows. */
  private final Set<Route> shownArrays = new HashSet<>();

  /** The arrays and collections of objects that messages show, which come from the host whole. */
  private final List<Listed> shownLists = new ArrayList<>();

  /**
   * @param isUsed tells the routes by which the kernel itself would come to its objects
   */
  private record Listed(String className, Predicate<Route> isUsed, Position at) {}

  /**
   * The way from the object in a message to one that it refers to.
   *
   * @param shown the fields that the {@code toString} methods on the way read
   */
  record Path(List<FieldRef> fields, Set<Route> shown) {
    static final Path START = new Path(List.of(), Set.of());
  }

  /** A field to send, and the path to what it holds. */
  record Changed(FieldRef field, Path path) {}

  HostChanges(Lowering lowering) {
    this.lowering = lowering;
  }

  List<Changed> of(HostObject object, Path path, Position at) {
    noteList(
        object.className(),
        route -> route.step() == Route.Step.NUMBERS && object.route().equals(route.from()),
        at);
    return of(object.className(), path, at);
  }

  private void noteList(String className, Predicate<Route> isUsed, Position at) {
    if (className.endsWith("[]")
        || lowering.hierarchy.isSubtype(className, HostLibrary.COLLECTION)) {
      shownLists.add(new Listed(className, isUsed, at));
    }
  }

  private List<Changed> of(String className, Path path, Position at) {
    Hierarchy hierarchy = lowering.hierarchy;
    List<String> classes = classes(className);
    Set<Route> shown = new HashSet<>(path.shown);
    classes.forEach(name -> addShown(name, shown));
    List<Changed> changed = new ArrayList<>();
    for (FieldRef field :
        classes.stream().flatMap(name -> hierarchy.fields(name).stream()).distinct().toList()) {
      var next = new Path(Stream.concat(path.fields.stream(), Stream.of(field)).toList(), shown);
      if (field.type().isValue()
          ? lowering.host.isWritten(field)
          : shown.contains(HostAccess.column(field))
              && !path.fields.contains(field)
              && path.fields.size() < DEEPEST
              && leadsToChange(field, next, at)) {
        changed.add(new Changed(field, next));
      }
    }
    changed.sort(
        Comparator.comparing((Changed one) -> one.field.owner())
            .thenComparing(one -> one.field.name()));
    return changed;
  }

  /** A class and its known subclasses. */
  private List<String> classes(String className) {
    HostFacts facts = lowering.host.facts;
    return Stream.of(
            List.of(className),
            facts.written.stream().map(Route::owner).toList(),
            facts.numbered,
            lowering.linker.program.classes())
        .flatMap(Collection::stream)
        .filter(name -> !name.startsWith("java.") && lowering.hierarchy.isSubtype(name, className))
        .distinct()
        .toList();
  }

  private boolean isRecord(String className) {
    return lowering.hierarchy.isSubtype(className, Record.class.getName());
  }

  private boolean leadsToChange(FieldRef field, Path path, Position at) {
    if (!HostAccess.isObject(field.type())) {
      shownArrays.add(HostAccess.column(field));
      return lowering.host.facts.filled.contains(HostAccess.column(field));
    }
    noteList(
        field.type().javaName(),
        route -> route.owner().equals(field.owner()) && route.member().equals(field.name()),
        at);
    return lowering.host.isWritten(field)
        || (field.type() instanceof ClassType type && !of(type.javaName(), path, at).isEmpty());
  }

  private void addShown(String className, Set<Route> shown) {
    Optional<MethodRef> text =
        lowering.hierarchy.dispatch(className, TO_STRING).filter(m -> !isJdk(m));
    if (text.isEmpty() && isRecord(className)) {
      lowering.hierarchy.fields(className).forEach(field -> shown.add(HostAccess.column(field)));
    }
    text.ifPresent(method -> addRead(method, new HashSet<>(), shown));
  }

  private void addRead(MethodRef method, Set<MethodRef> seen, Set<Route> shown) {
    if (isJdk(method) || !seen.add(method)) {
      return;
    }
    for (Node node :
        code(method).map(code -> Nodes.within(code.method().body())).orElse(List.of())) {
      if (node instanceof Node.Field read) {
        shown.add(HostAccess.column(read.field()));
      } else if (node instanceof Node.Call call) {
        addRead(call.method(), seen, shown);
      }
    }
  }

  private Optional<Linked> code(MethodRef method) {
    try {
      return lowering.linker.program.method(method);
    } catch (IOException e) {
      return Optional.empty(); // Only the host runs it.
    }
  }

  private static boolean isJdk(MethodRef method) {
    return method.owner().startsWith("java.");
  }

  /**
   * Learns which of the shown arrays the kernel writes, and refuses the lists that would be old.
   */
  void settle(List<Stmt> body) {
    for (Memory memory : shownArrays.isEmpty() ? Set.<Memory>of() : Walk.written(body)) {
      Route route = lowering.host.route(memory);
      if (route != null && route.step() == Route.Step.FIELD) {
        Route field = Route.POOL.then(Route.Step.FIELD, route.owner(), route.member());
        lowering.scope.relearn |=
            shownArrays.contains(field) && lowering.host.facts.filled.add(field);
      }
    }
    for (Listed list : List.copyOf(shownLists)) {
      if (isUsed(list) && showsChanges(list)) {
        lowering.refuse(
            list.at,
            Problem.CONSTRUCT,
            "text for an array or a collection of objects that it changes",
            "Give one object at a time.");
      }
    }
  }

  private boolean isUsed(Listed list) {
    return lowering.scope.inputs.stream()
        .flatMap(input -> Stream.iterate(input.route(), route -> route != null, Route::from))
        .anyMatch(list.isUsed);
  }

  private boolean showsChanges(Listed list) {
    String element =
        list.className.endsWith("[]") ? list.className.replace("[]", "") : HostAccess.OBJECT;
    return of(element, Path.START, list.at).stream()
        .anyMatch(changed -> changed.path.shown.contains(HostAccess.column(changed.field)));
  }
}
