/**
 * What kernels run in place of the JDK's methods, where those are native, differ in form from one
 * JDK to the next, or use state that is closed to Kiln. The processor reads a class such as {@code
 * JdkRandom} as if it were the JDK's class of that name that {@code jdk.txt} lists. Java itself
 * runs none of them, but it builds the tables, which are in classes of their own.
 *
 * <p>A parameter of the type {@code Object} stands for any array of primitives, and {@link
 * java.lang.reflect.Array} for the operations on it, which cost a kernel nothing.
 *
 * <p>The streams and optionals of primitives are generated from the templates in {@code src/build}.
 *
 * <p>It imports nothing of Kiln but {@link dev.kiln.math.Half}.
 */
@NullMarked
package dev.kiln.runtime.jdk;

import org.jspecify.annotations.NullMarked;
