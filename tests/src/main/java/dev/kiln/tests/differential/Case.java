package dev.kiln.tests.differential;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** How the kernel of a case file is run and compared, where the defaults do not fit. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Case {
  /** The range's sizes. By default they are odd, and come to about a thousand work-items. */
  int[] size() default {};

  /** The range's first indexes. */
  int[] origin() default {};

  /** The group size. It makes the default size 384. */
  int[] group() default {};

  /** How far a float or double result may lie from Java's. */
  int ulps() default 0;

  /** Whether plain Java throws here. */
  boolean faults() default false;

  /** Whether it must fault, with the message and the causes of one of Java's exceptions. */
  boolean message() default false;

  /** Whether it has no sound form without 64-bit atomics, so that such a device must refuse it. */
  boolean wideAtomics() default false;
}
