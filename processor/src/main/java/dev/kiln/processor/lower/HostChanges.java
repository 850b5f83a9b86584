package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.processor.tree.FieldRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields that a message must take from the device to show an object of the host's, since
 * what the kernel has changed has not yet come back. They are the values that it assigns, and what
 * leads to other changes that the host's code reads. To read more could make items depend on each
 * other. What cannot be sent is refused.
 */
final class HostChanges {
  /** The longest chain of fields that is sent. */
  private static final int DEEPEST = 4;

  private final Lowering lowering;
  private final HostFacts facts;
  private final HostReads reads;

  /** How much was known of the host's reads when a message first needed them; -1 until then. */
  private int known = -1;

  /** The static fields that the host reads, and that may lead to an array. */
  private final Set<Route> statics = new HashSet<>();

  /** The arrays and collections of objects that messages show, which come from the host whole. */
  private final List<Listed> shownLists = new ArrayList<>();

  /**
   * @param isUsed tells the routes by which the kernel itself would come to its objects
   */
  private record Listed(String className, Predicate<Route> isUsed, Position at) {}

  /** The way from the object in a message to one that it refers to. */
  record Path(List<FieldRef> fields) {
    static final Path START = new Path(List.of());
  }

  /** A field to send, and the path to what it holds. */
  record Changed(FieldRef field, Path path) {}

  HostChanges(Lowering lowering, HostFacts facts) {
    this.lowering = lowering;
    this.facts = facts;
    reads = new HostReads(lowering, facts);
  }

  List<Changed> of(HostObject object, Path path, Position at) {
    known = known < 0 ? knowledge() : known;
    noteList(
        object.className(),
        route -> route.step() == Route.Step.NUMBERS && object.route().equals(route.from()),
        at);
    List<FieldRef> way = path.fields;
    FieldRef via = way.isEmpty() ? null : way.get(way.size() - 1);
    List<Changed> changed = new ArrayList<>();
    for (FieldRef field : fields(object.className())) {
      if (field.type().isValue()
          ? lowering.host.isWritten(field) && (isFollowed(via) || isShown(field))
          : showsChange(via, field, new HashSet<>(), at)) {
        if (HostAccess.isObject(field.type()) && (way.size() == DEEPEST || way.contains(field))) {
          refuse(at, "objects that it changes, at any distance along " + field.name());
          return List.of();
        }
        changed.add(
            new Changed(field, new Path(Stream.concat(way.stream(), Stream.of(field)).toList())));
      }
    }
    changed.sort(
        Comparator.comparing((Changed one) -> one.field.owner())
            .thenComparing(one -> one.field.name()));
    return changed;
  }

  /** The fields that the host reads, for the runtime to see whether they are out of date. */
  List<Links.Member> shown() {
    Stream<Route> fields = known < 0 && statics.isEmpty() ? Stream.empty() : facts.shown.stream();
    return fields
        .map(
            field ->
                new Links.Member(
                    statics.contains(field) ? field.owner() : "",
                    field.owner(),
                    field.member(),
                    null))
        .sorted(Comparator.comparing(Links.Member::owner).thenComparing(Links.Member::name))
        .toList();
  }

  private int knowledge() {
    return facts.shown.size() + facts.followed.size() + facts.links.size() + facts.filled.size();
  }

  private void noteList(String className, Predicate<Route> isUsed, Position at) {
    if (isList(className)) {
      shownLists.add(new Listed(className, isUsed, at));
    }
  }

  private boolean isList(String className) {
    return className.endsWith("[]")
        || lowering.hierarchy.isSubtype(className, HostLibrary.COLLECTION);
  }

  /** Those that an object of a class may have. The host may ask it for its text. */
  private List<FieldRef> fields(String className) {
    List<String> classes = reads.classes(className);
    classes.forEach(reads::addText);
    return classes.stream()
        .flatMap(name -> lowering.hierarchy.fields(name).stream())
        .distinct()
        .toList();
  }

  private boolean isShown(FieldRef field) {
    return facts.shown.contains(HostAccess.column(field));
  }

  private boolean isFollowed(@Nullable FieldRef field) {
    return field == null || facts.followed.contains(HostAccess.column(field));
  }

  private boolean isReached(@Nullable FieldRef via, FieldRef field) {
    return via == null
        || isFollowed(via)
        || facts.links.contains(List.of(HostAccess.column(via), HostAccess.column(field)));
  }

  /**
   * @param via what holds the field's object; null if the host is given that
   */
  private boolean showsChange(
      @Nullable FieldRef via, FieldRef field, Set<FieldRef> seen, Position at) {
    if (!isShown(field)) {
      return false;
    } else if (!HostAccess.isObject(field.type())) {
      return lowering.host.isWritten(field) || facts.filled.contains(HostAccess.column(field));
    } else if (!isReached(via, field) || !seen.add(field)) {
      return false;
    }
    noteList(
        field.type().javaName(),
        route -> route.owner().equals(field.owner()) && route.member().equals(field.name()),
        at);
    return lowering.host.isWritten(field)
        || (field.type() instanceof ClassType type
            && fields(type.javaName()).stream()
                .anyMatch(inner -> showsChange(field, inner, seen, at)));
  }

  /** Of an object, or of the elements of an array or a collection. */
  private boolean showsChange(String className, Position at) {
    String element =
        className.endsWith("[]") || !isList(className)
            ? className.replace("[]", "")
            : HostAccess.OBJECT;
    Set<FieldRef> seen = new HashSet<>();
    return fields(element).stream().anyMatch(field -> showsChange(null, field, seen, at));
  }

  /**
   * Learns what the host reads and which arrays the kernel writes, and refuses what would be old.
   */
  void settle(List<Stmt> body) {
    for (Memory memory : Walk.written(body)) {
      Input input = memory.input() < 0 ? null : lowering.scope.inputs.get(memory.input());
      Route route = lowering.host.route(memory);
      if (route != null && route.step() == Route.Step.FIELD) {
        facts.filled.add(Route.POOL.then(Route.Step.FIELD, route.owner(), route.member()));
      } else if (input != null && !input.owner().isEmpty()) {
        facts.filled.add(Route.POOL.then(Route.Step.FIELD, input.owner(), input.member()));
      }
    }
    for (Site site : lowering.scope.sites) {
      if (site.recipe() != null) {
        reads.add(site.recipe());
        Position at = site.trail().get(site.trail().size() - 1);
        refuseStatics(at);
        for (List<String> classes : reads.compared) {
          if (lowering.deferrals.safeguards.takes(site.recipe(), classes, false)) {
            refuse(at, "a copy of a " + classes.get(0) + ", by code that compares it with ==");
          }
        }
      }
    }
    for (Listed list : List.copyOf(shownLists)) {
      if (isUsed(list) && showsChange(list.className, list.at)) {
        refuse(list.at, "an array or a collection of objects that it changes");
      }
    }
    lowering.scope.relearn |= known >= 0 && known != knowledge();
  }

  /** Nothing can stand in for a static field. */
  private void refuseStatics(Position at) {
    for (FieldRef field = reads.statics.poll(); field != null; field = reads.statics.poll()) {
      if (!field.type().isValue() && !Deferred.isJdk(field.owner())) {
        statics.add(HostAccess.column(field));
      }
      if (facts.filled.contains(HostAccess.column(field))
          || (HostAccess.isObject(field.type()) && showsChange(field.type().javaName(), at))) {
        boolean ofEnum = lowering.hierarchy.isSubtype(field.owner(), Enum.class.getName());
        refuse(
            at,
            (ofEnum ? "the field " : "the static field ")
                + field.name()
                + ", whose contents it changes");
      }
    }
  }

  private boolean isUsed(Listed list) {
    return lowering.scope.inputs.stream()
        .flatMap(input -> Stream.iterate(input.route(), route -> route != null, Route::from))
        .anyMatch(list.isUsed);
  }

  private void refuse(Position at, String what) {
    lowering.refuse(
        at,
        Problem.CONSTRUCT,
        "text or an exception made from " + what,
        "Give it the numbers themselves.");
  }
}
