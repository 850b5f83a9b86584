package dev.kiln.processor.lower;

import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import dev.kiln.processor.tree.Nodes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds the {@link Harm} of code that is not the JDK's, without lowering it. Any object that the
 * code can get may be turned into text, so its {@code toString} counts too.
 */
final class Harms {
  private static final List<MethodRef> SHOWING =
      List.of(
          new MethodRef("java.lang.Object", "toString", List.of()),
          new MethodRef(Deferred.THROWABLE, "getMessage", List.of()),
          new MethodRef(Deferred.THROWABLE, "getLocalizedMessage", List.of()));

  private final Lowering lowering;

  /** What the present question has reached. Each part adds its harm to the answer only once. */
  private final Set<Object> reached = new HashSet<>();

  /** The classes whose numbers some of the code so far assigns, in objects that others see. */
  final Set<String> assigned = new HashSet<>();

  private final Map<Object, Harm> answers = new HashMap<>();

  /**
   * A method as one call runs it.
   *
   * @param self the exact class of its receiver, or empty if that is not known
   * @param own the positions of the arguments that nothing else can see, and -1 for the receiver
   */
  record Call(MethodRef method, String self, Set<Integer> own) {}

  Harms(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Of the text of some values, and of all that they hold. */
  Harm ofText(List<Value> values) {
    return ofText(values, new HashSet<>());
  }

  private Harm ofText(List<Value> values, Set<Value> seen) {
    Harm harm = Harm.NONE;
    for (Value value : values) {
      if (seen.add(value)) {
        boolean exact =
            value instanceof Value.Instance
                || value instanceof Value.Cell
                || (value instanceof Deferred deferred && deferred.known());
        String type =
            value.equals(Value.Token.RECEIVER)
                ? lowering.root.owner()
                : References.className(value).orElse("");
        harm =
            harm.or(ofType(type.replace("[]", ""), exact && !type.endsWith("[]")))
                .or(ofText(RecipeWriter.contents(lowering, value), seen));
      }
    }
    return harm;
  }

  Harm ofType(Type type) {
    return ofType((type instanceof ArrayType array ? array.leaf() : type).javaName(), false);
  }

  /** Of the text of an object of a class, or unless it is exact, of one of its subclasses. */
  Harm ofType(String type, boolean exact) {
    return type.isEmpty() || Deferred.isJdk(type) || Boxes.primitive(type) != null
        ? Harm.NONE
        : once(
            List.of(type, exact),
            () -> Harm.worst((exact ? Stream.of(type) : family(type)).map(this::ofShowing)));
  }

  private Harm ofShowing(String type) {
    List<MethodRef> found =
        SHOWING.stream()
            .filter(method -> lowering.hierarchy.isSubtype(type, method.owner()))
            .flatMap(method -> lowering.hierarchy.dispatch(type, method).stream())
            .toList();
    if (!type.matches(".*\\$\\d.*")) {
      // The class may gain one.
      found.forEach(method -> lowering.scope.members.add(Linker.member(type, method)));
    }
    List<MethodRef> own = found.stream().filter(method -> !Deferred.isJdk(method.owner())).toList();
    return Harm.worst(
        own.isEmpty() && lowering.hierarchy.isSubtype(type, "java.lang.Record")
            ? lowering.hierarchy.fields(type).stream().map(field -> ofType(field.type()))
            : own.stream().map(method -> of(new Call(method, type, Set.of()))));
  }

  /** A class, and those of its subclasses that the build knows. */
  private Stream<String> family(String type) {
    Optional<ClassModel> model = lowering.hierarchy.model(type);
    return Stream.of(
            Stream.of(type),
            model.stream().flatMap(found -> found.bodies().values().stream()),
            model.stream()
                .filter(found -> !found.type().isValue())
                .flatMap(found -> found.permitted().stream())
                .flatMap(this::family),
            Stream.concat(
                    lowering.linker.program.classes().stream(), lowering.host.facts.made.stream())
                .filter(other -> lowering.hierarchy.isSubtype(other, type)))
        .flatMap(some -> some)
        .distinct();
  }

  /** Of whichever method a virtual call runs. */
  Harm ofVirtual(Call call) {
    List<Call> targets =
        (call.self().isEmpty() ? family(call.method().owner()) : Stream.of(call.self()))
            .flatMap(type -> lowering.hierarchy.dispatch(type, call.method()).stream())
            .map(target -> new Call(target, call.self(), call.own()))
            .toList();
    // A private method, or one that a record has implicitly, is not dispatched.
    return targets.isEmpty() ? of(call) : Harm.worst(targets.stream().map(this::of));
  }

  /** Of the very method that a call names. */
  Harm of(Call call) {
    if (TextMethods.isHarmlessLibrary(call.method()) || Deferred.isJdk(call.method().owner())) {
      return Harm.NONE;
    }
    return once(
        call,
        () -> {
          Optional<Method> code = lowering.deferrals.code(call.method());
          if (code.isPresent() && !lowering.deferrals.safeguards.endsTheLaunch()) {
            // The host may never run it, so it would not show that it has begun to do harm.
            lowering.calls.restsOn(call.method(), code.get().at());
          }
          return code.isPresent() ? new MethodHarm(this, code.get(), call).find() : Harm.EFFECTS;
        });
  }

  /** Whether initCause may follow it. A few of the JDK's fix the cause even if given none. */
  boolean leavesTheCause(MethodRef constructor) {
    String type = constructor.owner();
    if (Deferred.isJdk(type)) {
      return type.matches("java\\.(lang|io|util)\\.(?!ClassNotFound|ExceptionIn|WriteAborted)\\w+")
          && Set.of(Deferred.STRING).containsAll(constructor.parameters());
    }
    Predicate<Node> harmless =
        node ->
            !(node instanceof Node.Call call && call.receiver() instanceof Node.Self)
                || (call.method().name().equals("<init>") && leavesTheCause(call.method()));
    return lowering
        .deferrals
        .code(constructor)
        .filter(code -> Nodes.within(code.body()).stream().allMatch(harmless))
        .isPresent();
  }

  boolean isThrowable(String type) {
    return lowering.hierarchy.isSubtype(type, Deferred.THROWABLE);
  }

  /** Methods may call each other in a circle, so only the answer to a whole question is kept. */
  private Harm once(Object part, Supplier<Harm> find) {
    boolean whole = reached.isEmpty();
    Harm known = answers.get(part);
    if (known != null || !reached.add(part)) {
      return known != null ? known : Harm.NONE;
    }
    Harm harm = find.get();
    if (whole) {
      answers.put(part, harm);
      reached.clear();
    }
    return harm;
  }
}
