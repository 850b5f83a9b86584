package dev.kiln;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Combines the values that the work-items of a kernel return into one. Give either an operation, or
 * {@link #combine} and {@link #identity}.
 *
 * <p>Values are combined in an order that depends only on the device and the range, so a launch
 * gives the same bits each time. The operation must be associative and commutative.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Reduce {
  /** A built-in operation. */
  Op value() default Op.CUSTOM;

  /** The name of a static method {@code T combine(T, T)} in the class of the kernel. */
  String combine() default "";

  /** The name of a static method {@code T identity()} in the class of the kernel. */
  String identity() default "";

  /** The ways to combine two values. */
  enum Op {
    /** Addition of numbers. */
    SUM,
    /** Multiplication of numbers. */
    PRODUCT,
    /** {@link Math#min}. */
    MIN,
    /** {@link Math#max}. */
    MAX,
    /** {@code &} on booleans or integers. */
    AND,
    /** {@code |} on booleans or integers. */
    OR,
    /** The methods that {@link Reduce#combine} and {@link Reduce#identity} name. */
    CUSTOM
  }
}
