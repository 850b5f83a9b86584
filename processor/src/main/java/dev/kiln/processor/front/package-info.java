/**
 * Turns javac's typed trees into {@link dev.kiln.processor.tree}, and talks to javac. It is the
 * only package that imports {@code com.sun.source}. It reports nothing about a body: what it cannot
 * translate becomes a node that holds the error until a kernel reaches it.
 */
@NullMarked
package dev.kiln.processor.front;

import org.jspecify.annotations.NullMarked;
