package dev.kiln;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Stores the source form of this method, or of the methods of this class, record or enum, for
 * kernels of other top-level classes and jars. They can call unmarked code too, through its class
 * file, but that has no {@link Unroll} and may have no names.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.TYPE})
public @interface KernelCode {}
