package dev.kiln.compiler.type;

import java.util.Locale;

/** Java's primitive types; the numeric ones in the order of promotion. */
public enum Primitive implements Type {
  BOOLEAN(1),
  BYTE(1),
  SHORT(2),
  CHAR(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8);

  private final int bytes;

  Primitive(int bytes) {
    this.bytes = bytes;
  }

  @Override
  public String javaName() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public int bytes() {
    return bytes;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  /** Whether it is {@code int} or a narrower integer. */
  public boolean fitsInt() {
    return this != BOOLEAN && compareTo(INT) <= 0;
  }

  /** Unary numeric promotion. */
  public Primitive promoted() {
    return fitsInt() ? INT : this;
  }

  /** Binary numeric promotion. */
  public Primitive promotedWith(Primitive other) {
    return (compareTo(other) >= 0 ? this : other).promoted();
  }

  /** The least value of an integer type. */
  public long least() {
    return this == CHAR || this == BOOLEAN ? 0 : -1L << (8 * bytes - 1);
  }

  /** The greatest value of an integer type. */
  public long greatest() {
    return this == BOOLEAN ? 1 : this == CHAR ? Character.MAX_VALUE : ~least();
  }
}
