package dev.kiln.examples.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** How the command presents an example, and the sizes that it takes. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface About {
  /** Its name on the command line. */
  String name();

  /** Its line in the list. */
  String summary();

  /** What its size counts. */
  String unit();

  /** A size that takes a moment on any device. */
  int small();

  /** The default size. */
  int normal();

  /** The largest size at which its indexes fit an {@code int}. */
  int most() default 1 << 30;
}
