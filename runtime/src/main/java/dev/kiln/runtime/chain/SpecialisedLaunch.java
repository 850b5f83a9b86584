package dev.kiln.runtime.chain;

import dev.kiln.CommandQueue;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.spi.Launches;
import dev.kiln.spi.Loop;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A launch whose lambdas are compiled into its kernel. That kernel is static. It takes what they
 * capture, then the receiver if there is one, and then the other arguments.
 */
public final class SpecialisedLaunch implements Launches {
  private final Site site;

  public SpecialisedLaunch(Site site) {
    this.site = site;
  }

  /** A handle from a launcher to one that runs this kernel. */
  public MethodHandle adopter(Class<?> launcher) throws ReflectiveOperationException {
    var type = MethodType.methodType(launcher, Launches.class);
    return MethodHandles.insertArguments(
        site.kernels.lookup().findVirtual(launcher, "on", type), 1, this);
  }

  @Override
  public @Nullable Object run(
      String kernel,
      Loop loop,
      @Nullable BinaryOperator<Object> combine,
      CommandQueue queue,
      @Nullable Object receiver,
      Range range,
      Object[] operands) {
    Object[] arguments = arguments(receiver, operands);
    return site.kernels.run(
        site.kernel,
        loop(loop, receiver, operands, arguments),
        combine,
        queue,
        null,
        range,
        arguments);
  }

  @Override
  public Event start(
      String kernel,
      Loop loop,
      @Nullable BinaryOperator<Object> combine,
      CommandQueue queue,
      @Nullable Object receiver,
      Range range,
      Object[] operands,
      Event[] after) {
    Object[] arguments = arguments(receiver, operands);
    return site.kernels.start(
        site.kernel,
        loop(loop, receiver, operands, arguments),
        combine,
        queue,
        null,
        range,
        arguments,
        after);
  }

  private Object[] arguments(@Nullable Object receiver, Object[] operands) {
    Object[] arguments =
        site.arguments(operands, (receiver == null ? 0 : 1) + operands.length - site.functions());
    int next = site.captured;
    if (receiver != null) {
      arguments[next++] = receiver;
    }
    for (int place = 0; place < operands.length; place++) {
      if (!site.holds(place)) {
        arguments[next++] = operands[place];
      }
    }
    return arguments;
  }

  /** Gives the launcher's loop the operands in their own form again. */
  private Loop loop(Loop loop, @Nullable Object receiver, Object[] operands, Object[] original) {
    return (none, arguments, span) -> {
      Object[] own =
          (span.from() == span.to() ? operands : site.operands(operands, original, arguments))
              .clone();
      int next = site.captured + (receiver == null ? 0 : 1);
      for (int place = 0; place < own.length && next < arguments.length; place++) {
        if (!site.holds(place)) {
          own[place] = arguments[next++];
        }
      }
      return loop.run(receiver, own, span);
    };
  }
}
