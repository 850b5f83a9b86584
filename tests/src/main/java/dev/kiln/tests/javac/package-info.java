/**
 * Runs javac, with Kiln's processor, inside this JVM. It needs only the {@code jdk.compiler} module
 * and the class path that it was started with, and imports nothing of Kiln.
 */
@NullMarked
package dev.kiln.tests.javac;

import org.jspecify.annotations.NullMarked;
