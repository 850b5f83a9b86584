package dev.kiln.runtime.objects;

import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Route;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The inputs of a kernel that come from objects, with their classes loaded. */
public final class LinkedRoutes {
  /** What errors call the kernel. */
  final String kernel;

  final List<Input> inputs;

  /** By input; null for those of other sources. */
  final @Nullable LinkedRoute[] routes;

  final Function<String, Class<?>> classes;

  /** Whether instances of a class run that very method. */
  final BiPredicate<Class<?>, Links.Member> runs;

  /** Whether a class is initialised, so that its static fields may be read. */
  final Predicate<String> ready;

  /** Whether a class's method of some name may use an object or an array in a static field. */
  final BiPredicate<Class<?>, String> readsStatics;

  public LinkedRoutes(
      String kernel,
      List<Input> inputs,
      Function<String, Class<?>> classes,
      BiPredicate<Class<?>, Links.Member> runs,
      Predicate<String> ready,
      BiPredicate<Class<?>, String> readsStatics) {
    this.readsStatics = readsStatics;
    this.classes = classes;
    this.runs = runs;
    this.ready = ready;
    this.kernel = kernel;
    this.inputs = inputs;
    routes = new LinkedRoute[inputs.size()];
    for (Input input : inputs) {
      Route route = input.route();
      if (route != null) {
        Class<?> type = classes.apply(input.type().javaName());
        routes[input.number()] =
            new LinkedRoute(this, route, route.isColumn() ? type.componentType() : type);
      }
    }
  }

  /** Reads the objects as they are now. */
  public HostObjects gather(@Nullable Object receiver, Object[] arguments) {
    return new HostObjects(this, receiver, arguments);
  }
}
