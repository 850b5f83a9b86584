/**
 * Method bodies as Java wrote them, free of javac: names are resolved, but conversions, evaluation
 * order and faults are still implicit. This is the form that {@code @KernelCode} stores, so the
 * names of these records and the order of their components are a stored format. Imports types,
 * diagnostics and what stores it.
 */
@NullMarked
package dev.kiln.processor.tree;

import org.jspecify.annotations.NullMarked;
