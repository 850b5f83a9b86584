package dev.kiln.processor.type;

import java.util.Locale;

/** Types that exist only while a kernel is compiled. */
public enum Marker implements Type {
  VOID,
  /** A functional interface. */
  FUNCTION,
  WORK_ITEM,
  /** A subgroup, or the peers of a work-item that may be one. */
  PEERS,
  /** A type variable, which is whatever each call passes. */
  GENERIC;

  @Override
  public String javaName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
