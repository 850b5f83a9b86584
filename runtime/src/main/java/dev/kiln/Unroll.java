package dev.kiln;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Asks a GPU to unroll the loop that declares this variable: {@code for (@Unroll int k = 0; k < 8;
 * k++)}. It changes no result.
 */
@Documented
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.LOCAL_VARIABLE)
public @interface Unroll {
  /**
   * How many iterations to run as one; 1 keeps the loop as it is. By default all of them, which a
   * driver can do only if their number is a constant or depends only on {@link Specialize}
   * parameters.
   */
  int value() default 0;
}
