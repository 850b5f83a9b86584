/**
 * The calls that get a kernel of their own: chains, and launches that are given lambdas. It writes
 * that kernel's method as a tree, around the user's functions. Imports {@code model} and {@code
 * tree}.
 */
@NullMarked
package dev.kiln.processor.site;

import org.jspecify.annotations.NullMarked;
