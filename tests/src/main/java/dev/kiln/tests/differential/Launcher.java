package dev.kiln.tests.differential;

import dev.kiln.Device;
import dev.kiln.Range;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An instance of a generated launcher, called through reflection. */
final class Launcher {
  private final Object instance;

  Launcher(Class<?> type, Class<?> owner, Device device, @Nullable Object receiver)
      throws ReflectiveOperationException {
    boolean takesDeviceAlone =
        Arrays.stream(type.getDeclaredConstructors())
            .anyMatch(c -> List.of(c.getParameterTypes()).equals(List.of(Device.class)));
    if (receiver == null && takesDeviceAlone) {
      instance = opened(type.getDeclaredConstructor(Device.class)).newInstance(device);
    } else {
      Object given =
          receiver != null ? receiver : opened(owner.getDeclaredConstructor()).newInstance();
      instance =
          opened(type.getDeclaredConstructor(Device.class, owner)).newInstance(device, given);
    }
  }

  /**
   * Calls a launch method.
   *
   * @throws InvocationTargetException with what the launch threw
   */
  @Nullable Object call(String name, Range range, List<Object> arguments)
      throws ReflectiveOperationException {
    var all = new ArrayList<Object>(List.of(range));
    all.addAll(arguments);
    Method method =
        Subject.method(
            instance.getClass(),
            name,
            m -> m.getParameterCount() == all.size() && m.getParameterTypes()[0] == Range.class);
    return method.invoke(instance, all.toArray());
  }

  private static Constructor<?> opened(Constructor<?> constructor) {
    constructor.setAccessible(true);
    return constructor;
  }
}
