package dev.kiln;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks an array field that instance kernels use. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Buffer {
  /** Where the elements live. */
  Kind value() default Kind.COPIED;

  /** Where the elements of a buffer live. */
  enum Kind {
    /** In global memory, copied to the device and back as the kernel needs. */
    COPIED,
    /** In constant memory, which is small, and fast when all items read the same element. */
    CONSTANT,
    /**
     * On the device alone: copied in at its first use, it keeps its contents between launches. The
     * contents of the Java array are out of date until it is pulled, or written as a plain
     * argument.
     */
    DEVICE_ONLY
  }
}
