package dev.kiln;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an array parameter as memory that the work-items of one group share. In each group it
 * starts as zeros.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Local {
  /**
   * The length of each dimension. Leave it out for a one-dimensional array whose length the launch
   * method takes as an {@code int}.
   */
  int[] value() default {};
}
