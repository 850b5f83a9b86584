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
   * How many iterations to run as one; 1 keeps the loop as it is. By default all of them, for which
   * their number must be a constant or depend only on {@link Specialize} parameters.
   */
  int value() default 0;
}
