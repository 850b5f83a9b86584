package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lowers a call on an object of the host's. A virtual call gets code for each class that the object
 * is likely to have. At launch the host says which runs, or refuses a class that would need other
 * code.
 */
final class HostCalls {
  private final Lowering lowering;
  private final Hierarchy hierarchy;
  private final Node.Call call;
  private final List<Value> arguments;
  private final Dispatch dispatch;

  HostCalls(Lowering lowering, Node.Call call, List<Value> arguments, Dispatch dispatch) {
    this.lowering = lowering;
    this.call = call;
    this.arguments = arguments;
    this.dispatch = dispatch;
    hierarchy = lowering.hierarchy;
  }

  Value lower(HostObject given) {
    // Generic code may have left its class unsaid.
    String named =
        hierarchy.isSubtype(call.via(), call.method().owner()) ? call.via() : call.method().owner();
    Value narrowed = lowering.host.narrow(given, named, call.at());
    if (!(narrowed instanceof HostObject object)) {
      return narrowed.equals(Value.Token.BROKEN) ? narrowed : dispatch.lower(narrowed);
    }
    return new HostLibrary(lowering, call, arguments)
        .lower(object)
        .orElseGet(
            () -> {
              if (call.virtual() && !lowering.host.isFinal(object.className())) {
                return choose(object);
              }
              return run(dispatch.target(object.className()).orElse(call.method()), object);
            });
  }

  private Value run(MethodRef target, HostObject object) {
    return new HostLibrary(lowering, call, arguments)
        .inherited(target, object)
        .orElseGet(
            () ->
                lowering.host.caches.call(
                    target, object, call.at(), () -> dispatch.run(target, object)));
  }

  private Value choose(HostObject object) {
    List<Links.Member> choices = choices(object.className(), lowering.host.facts.made);
    if (choices.isEmpty()) {
      // Only as a last resort, since the code of a class that it never gets may not compile.
      choices =
          choices(
              object.className(),
              lowering.linker.program.made().stream()
                  .filter(name -> !name.startsWith("java."))
                  .toList());
    }
    if (object.className().equals(Comparable.class.getName())
        && call.method().name().equals("compareTo")) {
      choices = Stream.concat(choices.stream(), plainValues().map(this::ofValue)).toList();
    }
    if (choices.isEmpty()
        && HostLibrary.jdkClass(object.className())
            .filter(type -> !type.isAnnotationPresent(FunctionalInterface.class))
            .isPresent()) {
      return HostLibrary.refuse(lowering, call);
    } else if (choices.isEmpty()) {
      return lowering.refuse(call.at(), Problem.UNKNOWN_CLASS, call.method().display());
    }
    var route =
        new Route(
            Route.Step.CHOICE,
            object.route(),
            object.className(),
            call.method().name(),
            choices,
            null);
    Expr which = lowering.host.scalar(object, route, Primitive.INT);
    if (route.isOpenChoice()) {
      lowering.refuseWhen(
          Build.binary(Operator.LESS, which, Build.ZERO),
          "The kernel has no code for the %s() of this object's class. Cast it to that class for the call, or nest the class in the kernel's own top-level class"
              .formatted(call.method().name()),
          call.at());
    }
    if (choices.size() == 1) {
      return run(choices.get(0), object);
    }
    arguments.replaceAll(lowering::hold);
    var held = (HostObject) lowering.hold(object);
    Expr kind = lowering.out.atom("kind", which);
    var branches = new Branches(lowering);
    for (int i = 0; i < choices.size(); i++) {
      Links.Member choice = choices.get(i);
      branches.add(Build.binary(Operator.EQUAL, kind, Build.integer(i)), () -> run(choice, held));
    }
    return branches.join(call.at());
  }

  private Value run(Links.Member choice, HostObject object) {
    Value receiver = lowering.host.narrow(object, choice.via(), call.at());
    return receiver instanceof HostObject narrowed && !choice.owner().isEmpty()
        ? run(call.method().in(choice.owner()), narrowed)
        : receiver.equals(Value.Token.BROKEN) ? receiver : dispatch.lower(receiver);
  }

  /** One for each body, but records and enums, which are values, have their own. */
  private List<Links.Member> choices(String declared, Collection<String> made) {
    Set<String> classes = new LinkedHashSet<>();
    Stream.of(
            List.of(declared),
            made.stream()
                .filter(name -> !name.startsWith("java.") || ofTheJdk(declared).isEmpty())
                .toList(),
            lowering.linker.program.classes().stream()
                .filter(name -> !declared.equals(HostAccess.OBJECT) || isComparedByFields(name))
                .toList())
        .flatMap(Collection::stream)
        .filter(name -> hierarchy.isSubtype(name, declared))
        .forEach(name -> addPermitted(name, classes));
    List<ClassModel> models =
        classes.stream().flatMap(name -> hierarchy.model(name).stream()).toList();
    List<ClassModel> concrete =
        models.stream()
            .filter(
                model ->
                    model.type().isValue()
                        || model.kind() == ClassModel.Kind.OPEN
                        || model.kind() == ClassModel.Kind.FINAL)
            .toList();
    Set<Links.Member> choices = new LinkedHashSet<>();
    MethodRef called = call.method();
    for (ClassModel model : concrete.isEmpty() ? models : concrete) {
      Optional<String> owner = hierarchy.dispatch(model.name(), called).map(MethodRef::owner);
      if (model.type().isValue() || model.parent().equals("java.lang.Record")) {
        choices.add(ofValue(model.type().javaName()));
      } else if (owner.isPresent()) {
        String via = hierarchy.isSubtype(owner.get(), declared) ? owner.get() : declared;
        choices.add(new Links.Member(via, owner.get(), called.name(), called.parameters()));
      }
    }
    ofTheJdk(declared).forEach(name -> choices.add(ofValue(name)));
    return List.copyOf(choices);
  }

  /**
   * Every class is an Object, so only those with an equals that is likely to compile are offered.
   */
  private boolean isComparedByFields(String name) {
    return call.method().name().equals("equals")
        && hierarchy
            .model(name)
            .filter(
                model ->
                    model.type() instanceof RecordType
                        || (!model.parent().equals("java.lang.Record")
                            && model.methods().contains(call.method().in(name))))
            .isPresent();
  }

  /** The classes of the JDK that a device can stand in for, in a call through a wider type. */
  private List<String> ofTheJdk(String declared) {
    String string = ClassType.STRING.javaName();
    return switch (declared + "." + call.method().name()) {
      case "java.lang.Iterable.iterator" -> List.of(HostLibrary.COLLECTION);
      case "java.lang.CharSequence.length",
          "java.lang.CharSequence.charAt",
          "java.lang.CharSequence.isEmpty" ->
          List.of(string);
      case "java.lang.Object.equals", "java.lang.Number.equals" ->
          plainValues().filter(name -> hierarchy.isSubtype(name, declared)).toList();
      default -> List.of();
    };
  }

  private static Stream<String> plainValues() {
    return Stream.concat(
        Stream.of(ClassType.STRING.javaName()), Arrays.stream(Primitive.values()).map(Boxes::name));
  }

  /** The choice of a class in which nothing can override the method. */
  private Links.Member ofValue(String className) {
    return new Links.Member(className, "", call.method().name(), null);
  }

  private void addPermitted(String name, Set<String> classes) {
    if (classes.add(name)) {
      hierarchy
          .model(name)
          .filter(model -> !model.type().isValue())
          .ifPresent(model -> model.permitted().forEach(sub -> addPermitted(sub, classes)));
    }
  }
}
