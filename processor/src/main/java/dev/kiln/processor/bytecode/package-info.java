/**
 * The second front end: it makes trees of the methods in class files, one at a time as kernels
 * reach them. {@code FlowGraph} cuts a method into blocks, {@code Variables} splits its slots,
 * {@code Choices} finds its conditional expressions, {@code Interpreter} turns the stack into
 * nodes, {@code Structure} turns jumps into statements, and {@code Scopes} declares the variables.
 * Imports trees, types, diagnostics and class files.
 */
@NullMarked
package dev.kiln.processor.bytecode;

import org.jspecify.annotations.NullMarked;
