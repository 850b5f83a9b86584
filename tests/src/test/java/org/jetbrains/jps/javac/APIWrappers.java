package org.jetbrains.jps.javac;

import java.util.function.Supplier;

/** Stands in for IntelliJ's class of this name, which processors call by reflection. */
public final class APIWrappers {
  private APIWrappers() {}

  /** What a wrapper holds, or null for any other object. Here, a wrapper supplies it. */
  public static <T> T unwrap(Class<? extends T> type, T wrapper) {
    return wrapper instanceof Supplier<?> supplier ? type.cast(supplier.get()) : null;
  }
}
