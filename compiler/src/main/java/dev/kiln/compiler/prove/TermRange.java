package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.Primitive;
import java.math.BigInteger;

/** The least and the greatest value of a term. */
record TermRange(BigInteger low, BigInteger high) {
  /**
   * No ordinary size or scalar is larger, so a condition that needs one to be is not worth testing.
   */
  private static final long LARGE = 1 << 23;

  static TermRange of(long low, long high) {
    return new TermRange(BigInteger.valueOf(low), BigInteger.valueOf(high));
  }

  /** Where a value of an integer type no wider than int always is. */
  static TermRange sure(Expr value) {
    var type = (Primitive) value.type();
    return isSize(value)
        ? of(likely(value).low.signum(), Integer.MAX_VALUE)
        : of(type.least(), type.greatest());
  }

  /** Where it is in an ordinary launch. */
  static TermRange likely(Expr value) {
    var type = (Primitive) value.type();
    if (!isSize(value)) {
      return of(Math.max(type.least(), -LARGE), Math.min(type.greatest(), LARGE));
    }
    return !(value instanceof Expr.Host host)
        ? of(0, LARGE)
        : switch (host.kind()) {
          case ORIGIN -> of(0, 0);
          case SIZE, END -> of(host.number() == 0 ? 16 : 1, LARGE);
          case GROUP -> of(1, 1024);
          default -> of(0, LARGE);
        };
  }

  private static boolean isSize(Expr value) {
    return value instanceof Expr.Id || (value instanceof Expr.Host host && !host.isValue());
  }

  boolean isZero() {
    return low.signum() == 0 && high.signum() == 0;
  }

  boolean isAtMost(TermRange other) {
    return high.compareTo(other.low) <= 0;
  }

  boolean isBelow(TermRange other) {
    return high.compareTo(other.low) < 0;
  }

  /** Whether all of it is near an end of the ints, or beyond. */
  boolean isHuge() {
    return low.signum() == high.signum()
        && Math.min(low.bitLength(), high.bitLength()) >= Integer.SIZE - 1;
  }

  /** Whether it must not be a factor, as repeated squaring would double its digits each time. */
  boolean isVast() {
    return Math.max(low.bitLength(), high.bitLength()) > 512;
  }

  boolean fitsLong() {
    return low.bitLength() < Long.SIZE && high.bitLength() < Long.SIZE;
  }

  TermRange apply(Term.Operation operation, TermRange b) {
    return switch (operation) {
      case ADD -> new TermRange(low.add(b.low), high.add(b.high));
      case SUB -> new TermRange(low.subtract(b.high), high.subtract(b.low));
      case MUL ->
          hull(
              low.multiply(b.low),
              low.multiply(b.high),
              high.multiply(b.low),
              high.multiply(b.high));
      case DIV -> new TermRange(low.divide(b.high), high.divide(b.low));
      case MIN -> new TermRange(low.min(b.low), high.min(b.high));
      case MAX -> new TermRange(low.max(b.low), high.max(b.high));
      case GCD -> gcd(b);
      case SHL -> apply(Term.Operation.MUL, of(1, 1L << 31));
      case LE -> of(isAtMost(b) ? 1 : 0, b.isBelow(this) ? 0 : 1);
      case EQ -> of(isAtMost(b) && b.isAtMost(this) ? 1 : 0, isBelow(b) || b.isBelow(this) ? 0 : 1);
    };
  }

  /** A divisor of a positive number is no greater than it. */
  private TermRange gcd(TermRange b) {
    if (low.signum() <= 0 && b.low.signum() <= 0) {
      return new TermRange(
          BigInteger.ZERO, low.abs().max(high.abs()).max(b.low.abs()).max(b.high.abs()));
    }
    return new TermRange(
        BigInteger.ONE, low.signum() <= 0 ? b.high : b.low.signum() <= 0 ? high : high.min(b.high));
  }

  private static TermRange hull(BigInteger a, BigInteger b, BigInteger c, BigInteger d) {
    return new TermRange(a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
  }
}
