package dev.kiln.runtime.launch;

import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Route;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.layout.PrivateAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * JTP calls a kernel's own method, which reads the fields as they are by then. So a recorded launch
 * calls it on a copy of the object, whose fields stay as they were when it was recorded.
 */
final class FixedReceiver {
  private FixedReceiver() {}

  /** Where no copy can be made it gives the body as it is, and a change refuses the run. */
  static Launch.Body in(Launch.Body body, LinkedKernel kernel) {
    Object receiver = body.receiver();
    if (receiver == null
        || receiver instanceof Record
        || receiver instanceof Enum
        || Arrays.stream(kernel.inputs).anyMatch(input -> isItsIdentity(input.spec.route()))
        || Arrays.stream(kernel.inputs)
            .noneMatch(input -> input.spec.source() == Input.Source.FIELD)) {
      return body;
    }
    try {
      Object copy = PrivateAccess.blank(receiver.getClass());
      for (Class<?> type = receiver.getClass(); type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (!Modifier.isStatic(field.getModifiers())) {
            if (!PrivateAccess.open(field)) {
              return body;
            }
            field.set(copy, field.get(receiver));
          }
        }
      }
      return new Launch.Body(body.owner(), body.loop(), body.combine(), copy);
    } catch (ReflectiveOperationException withoutJdkUnsupported) {
      return body;
    }
  }

  /** A kernel that compares objects with {@code this} could tell a copy. */
  private static boolean isItsIdentity(@Nullable Route route) {
    return route != null
        && route.step() == Route.Step.NUMBER
        && route.from() != null
        && route.from().step() == Route.Step.RECEIVER;
  }
}
