package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a kernel from seeing that the host runs some of its code late, or never. Any code can be
 * left to the host if it ends the launch, and so can code that does no {@link Harm}. Other code
 * runs on the device. If it cannot, and all it may do is throw what nothing catches, the host runs
 * it every time. The rest is refused.
 */
final class Safeguards {
  private static final MethodRef TO_STRING =
      new MethodRef("java.lang.Object", "toString", List.of());

  private final Lowering lowering;
  private final Harms harms;

  /** The classes of exceptions that the host could not make rightly, and why not. */
  private final Map<String, Finding> deviceOnly = new HashMap<>();

  /**
   * What the host makes of copies of changing objects, such as a list, and whether the kernel has
   * stored something since.
   */
  final Map<Recipe, Boolean> views = new HashMap<>();

  Safeguards(Lowering lowering) {
    this.lowering = lowering;
    harms = new Harms(lowering);
  }

  Harms harms() {
    return harms;
  }

  /** Whether the code in hand leads only to a throw that nothing can catch. */
  boolean endsTheLaunch() {
    return lowering.frame.purpose == Frame.Purpose.THROW && !lowering.exceptions.isInTry();
  }

  /** Whether the kernel cannot tell that the host runs such code in its place. */
  boolean allows(Harm harm) {
    return harm == Harm.NONE
        || endsTheLaunch()
        || (harm == Harm.FAULTS && isPrinted() && !lowering.exceptions.isInTry());
  }

  /** Even a message that ends the launch may show what its own parts have changed. */
  boolean prefersTheDevice(Harm harm) {
    return harm == Harm.EFFECTS || !allows(harm);
  }

  /** The host makes all that is printed, and an exception from that ends the launch. */
  private boolean isPrinted() {
    return lowering.frame.purpose == Frame.Purpose.PRINT;
  }

  /** Lowers code for the device, unless an earlier attempt has shown that it cannot run there. */
  Optional<Value> onDevice(Position at, Supplier<Value> code) {
    KernelScope scope = lowering.scope;
    int key = lowering.key(List.of("device", at));
    if (scope.attempts.hostOnly.contains(key)) {
      return Optional.empty();
    }
    int before = scope.findings.size();
    Value value = code.get();
    // An error may be gone in the next attempt, if there is to be one anyway.
    if (scope.findings.size() > before && !scope.learnt && !scope.relearn) {
      scope.relearn = scope.attempts.hostOnly.add(key);
    }
    return Optional.of(value);
  }

  /** Accepts a value of the host's, whose code the device cannot run. */
  Value onHost(Value made, Harm harm, String what, Position at) {
    boolean changesACopy =
        harm == Harm.EFFECTS
            && made instanceof Deferred value
            && harms.assigned.stream()
                .anyMatch(owner -> takes(value.recipe(), List.of(owner), true));
    if (allows(harm) && !changesACopy) {
      expect(harm);
      return made;
    } else if (harm == Harm.EFFECTS) {
      return lowering.refuse(
          at,
          Problem.CONSTRUCT,
          what + " here, since it may change or print something and only the host can run it",
          "Do that in the kernel itself, and make the text from the values.");
    }
    return mayThrow(made, lowering.exceptions.isInTry(), what, at);
  }

  /** The same for a call of the JDK that may throw an exception of some class. */
  Value onHost(Value made, String exception, String what, Position at) {
    return mayThrow(made, lowering.exceptions.maySee(exception), what, at);
  }

  private Value mayThrow(Value made, boolean seen, String what, Position at) {
    if (seen) {
      return lowering.refuse(
          at,
          Problem.CONSTRUCT,
          what + " inside a try statement, since it may throw and only the host can run it",
          "Move it out of the try statement, or make the text with + from the values.");
    } else if (!isPrinted() && made instanceof Deferred value) {
      new Printing(lowering)
          .print(value.recipe(), RecipeWriter.words(value.primitives()), true, at);
    }
    expect(Harm.FAULTS);
    return made;
  }

  /** Notes the harm of a step, for the print that it may be part of. */
  void expect(Harm harm) {
    lowering.frame.printMayThrow |= isPrinted() && harm != Harm.NONE;
  }

  /** A value that is about to be turned into text, or that text if the device has to make it. */
  Value shown(Value value, Position at) {
    if (!prefersTheDevice(harms.ofText(List.of(value)))
        || value.asChoice().options().stream().anyMatch(one -> one.value() instanceof Deferred)) {
      return value;
    }
    Node object = Calls.operand(0);
    Node text =
        new Node.Conditional(
            new ClassType(Deferred.STRING),
            new Node.Same(object, new Node.Null(), at),
            new Node.Text("null"),
            new Node.Call(TO_STRING, TO_STRING.owner(), object, List.of(), true, at),
            at);
    return onDevice(at, () -> lowering.calls.evaluate(text, List.of(value), at)).orElse(value);
  }

  /** Runs an exception's constructor on the device, though the host may run it again. */
  Value rehearse(String type, Position at, Supplier<Value> constructor) {
    List<Site> sites = lowering.scope.sites;
    int before = sites.size();
    Value made = constructor.get();
    if (sites.subList(before, sites.size()).stream()
        .anyMatch(site -> names(site.recipe(), Recipe.Kind.CALL, Deferred.STREAM))) {
      keepFromHost(
          type,
          at,
          "an exception whose constructor prints here, since the host would run that again",
          "Print before the throw.");
    }
    return made;
  }

  /** Says that the kernel must be refused if an exception of a class can reach the host. */
  void keepFromHost(String type, Position at, String what, String advice) {
    deviceOnly.put(
        type, new Finding(Problem.CONSTRUCT, List.of(what, advice), lowering.frame.trailFrom(at)));
  }

  void settle(List<Stmt> body) {
    deviceOnly.forEach(
        (type, refusal) -> {
          List<Site> thrown =
              Walk.statements(body, Stmt.Fault.class).stream().map(Stmt.Fault::site).toList();
          if (lowering.scope.sites.stream()
              .filter(site -> site.exception().isEmpty() || thrown.contains(site))
              .anyMatch(site -> names(site.recipe(), Recipe.Kind.NEW, type))) {
            lowering.scope.findings.add(refusal);
          }
        });
  }

  /** Whether a recipe makes a copy of an instance of all of some classes, or takes the host's. */
  boolean takes(Recipe recipe, List<String> classes, boolean orOriginal) {
    String type =
        switch (recipe.kind()) {
          case OBJECT, RECORD -> recipe.type();
          case ARRAY, ELEMENTS -> recipe.type() + "[]";
          case CHANGED -> recipe.operands().get(recipe.operands().size() - 1).type();
          case NUMBERED -> orOriginal ? recipe.type() : null;
          default -> null;
        };
    return (type != null && classes.stream().allMatch(of -> lowering.hierarchy.isSubtype(type, of)))
        || recipe.operands().stream().anyMatch(operand -> takes(operand, classes, orOriginal));
  }

  /** Says that the kernel assigns a field or an element. */
  void stored() {
    if (!lowering.frame.method.ref().name().equals("<init>")) {
      views.replaceAll((view, before) -> true);
    }
  }

  private static boolean names(@Nullable Recipe recipe, Recipe.Kind kind, String type) {
    return recipe != null
        && ((recipe.kind() == kind && recipe.type().equals(type))
            || recipe.operands().stream().anyMatch(operand -> names(operand, kind, type)));
  }
}
