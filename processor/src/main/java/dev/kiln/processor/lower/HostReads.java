package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import dev.kiln.processor.tree.Nodes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the fields that the code of messages and exceptions reads when the host runs it. */
final class HostReads {
  private static final MethodRef TO_STRING =
      new MethodRef(HostAccess.OBJECT, "toString", List.of());

  /** What else the JDK calls to make an object's text. */
  private static final List<MethodRef> OTHER_TEXTS =
      List.of(
          new MethodRef("java.lang.Throwable", "getMessage", List.of()),
          new MethodRef("java.lang.Throwable", "getLocalizedMessage", List.of()),
          new MethodRef(
              "java.util.Formattable",
              "formatTo",
              List.of("java.util.Formatter", "int", "int", "int")));

  /** The static fields and those of enums that were found, until they are dealt with. */
  final Queue<FieldRef> statics = new ArrayDeque<>();

  /** The pairs of classes whose objects the code compares with {@code ==}. */
  final Set<List<String>> compared = new HashSet<>();

  private final Lowering lowering;
  private final HostFacts facts;
  private final Set<MethodRef> seen = new HashSet<>();

  HostReads(Lowering lowering, HostFacts facts) {
    this.lowering = lowering;
    this.facts = facts;
  }

  /** A class and its known subclasses. */
  List<String> classes(String className) {
    return Stream.of(
            List.of(className),
            facts.written.stream().map(Route::owner).toList(),
            facts.numbered,
            lowering.linker.program.classes())
        .flatMap(Collection::stream)
        .filter(name -> !Deferred.isJdk(name) && lowering.hierarchy.isSubtype(name, className))
        .distinct()
        .toList();
  }

  /** Adds what the text of an instance reads. */
  void addText(String className) {
    Optional<MethodRef> text =
        lowering.hierarchy.dispatch(className, TO_STRING).filter(m -> !Deferred.isJdk(m.owner()));
    if (text.isEmpty() && lowering.hierarchy.isSubtype(className, Record.class.getName())) {
      lowering.hierarchy.fields(className).forEach(field -> add(field, true));
    } else if (text.isEmpty()) {
      text =
          lowering.hierarchy.dispatch(
              className, new MethodRef(HostAccess.OBJECT, "hashCode", List.of()));
    }
    text.ifPresent(this::add);
    OTHER_TEXTS.stream()
        .filter(method -> lowering.hierarchy.isSubtype(className, method.owner()))
        .forEach(method -> lowering.hierarchy.dispatch(className, method).ifPresent(this::add));
  }

  /** Adds what the methods and constructors in a recipe read. */
  void add(Recipe recipe) {
    var method = new MethodRef(recipe.type(), recipe.name(), recipe.parameters());
    switch (recipe.kind()) {
      case NEW -> {
        add(method);
        addText(recipe.type());
      }
      case STATIC_CALL -> add(method);
      case CALL -> targets(method).forEach(this::add);
      case OBJECT, RECORD, ENUM -> addText(recipe.type());
      default -> {}
    }
    recipe.operands().forEach(this::add);
  }

  private void add(MethodRef method) {
    List<Node> nodes = seen.add(method) ? nodes(method) : List.of();
    List<FieldRef> caches =
        nodes.isEmpty()
            ? List.of()
            : LazyGetter.fields(lowering.deferrals.code(method).orElseThrow(), false);
    // The reads whose objects go nowhere else. A node comes before its parts.
    List<Node> glanced = new ArrayList<>();
    for (Node node : nodes) {
      if (node instanceof Node.Same same) {
        glanced.addAll(List.of(same.left(), same.right()));
        List<String> classes =
            Stream.of(same.left(), same.right())
                .flatMap(
                    side ->
                        side instanceof Node.Self
                            ? Stream.of(method.owner())
                            : Stream.ofNullable(MethodHarm.type(side)).map(Type::javaName))
                .toList();
        // In equals, such a test is only a short cut.
        if (classes.size() == 2
            && !method.name().equals("equals")
            && !classes.stream().allMatch(Deferred::isJdk)) {
          compared.add(classes);
        }
      } else if (node instanceof Node.Field read) {
        add(read.field(), !glanced.remove(node));
        if (!caches.contains(read.field())) {
          lowering.host.caches.usedPlainly(HostAccess.column(read.field()));
        }
        if (read.receiver() == null
            || lowering.hierarchy.isSubtype(read.field().owner(), Enum.class.getName())) {
          statics.add(read.field());
        } else if (read.receiver() instanceof Node.Field holder) {
          glanced.add(holder);
          facts.links.add(
              List.of(HostAccess.column(holder.field()), HostAccess.column(read.field())));
        }
      } else if (node instanceof Node.Call call) {
        targets(call.method()).forEach(this::add);
        if (call.receiver() != null && isPlainGetter(call.method())) {
          glanced.add(call.receiver());
        }
      } else if (node instanceof Node.New made) {
        add(made.constructor());
        addText(made.constructor().owner());
      }
    }
  }

  private void add(FieldRef field, boolean followed) {
    facts.shown.add(HostAccess.column(field));
    if (followed) {
      facts.followed.add(HostAccess.column(field));
    }
  }

  private boolean isPlainGetter(MethodRef method) {
    return !Deferred.isJdk(method.owner())
        && targets(method).stream()
            .flatMap(target -> nodes(target).stream())
            .noneMatch(
                node ->
                    node instanceof Node.Call
                        || node instanceof Node.Concat
                        || (node instanceof Node.Field read
                            && HostAccess.isObject(read.field().type())));
  }

  private Set<MethodRef> targets(MethodRef method) {
    Set<MethodRef> all = new LinkedHashSet<>(List.of(method));
    classes(method.owner())
        .forEach(name -> lowering.hierarchy.dispatch(name, method).ifPresent(all::add));
    return all;
  }

  private List<Node> nodes(MethodRef method) {
    return Deferred.isJdk(method.owner())
        ? List.of()
        : lowering.deferrals.code(method).map(code -> Nodes.within(code.body())).orElse(List.of());
  }
}
