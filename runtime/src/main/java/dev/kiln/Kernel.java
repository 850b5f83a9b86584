package dev.kiln;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the body of a parallel loop. The processor compiles it to OpenCL C and adds its launch
 * methods to the launcher of the class. It stays a plain method that a test can call; one that
 * takes a {@link WorkItem} runs on {@link Device#jtp}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Kernel {
  /** The group size that the kernel requires, one number per dimension. By default any will do. */
  int[] group() default {};

  /**
   * The width of its {@link Subgroup}s: a power of two up to 32 that divides the number of items in
   * its group. By default it is the largest such number.
   */
  int subgroup() default 0;

  /** The name of the launch methods. By default it is the name of the method. */
  String name() default "";

  /** How closely floating-point arithmetic follows Java. */
  MathMode math() default MathMode.EXACT;

  /**
   * Files of hand-written OpenCL C that devices run instead of this method, which JTP still runs.
   * They are resources, named as for {@link Class#getResource}, and are joined in order. They must
   * define a kernel with this method's name and parameters, which is checked before it runs. Their
   * {@code #include}s are resources too.
   */
  String[] source() default {};
}
