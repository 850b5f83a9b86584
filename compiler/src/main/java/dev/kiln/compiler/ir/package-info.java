/**
 * A kernel with every Java rule made explicit. Helpers that touch memory or can fault are inlined,
 * every array access names one memory, and the operands of an operator have one type. Expressions
 * change nothing: they are evaluated left to right, and only {@link
 * dev.kiln.compiler.ir.Expr.Checked} can fault. Imports types, built-ins and diagnostics.
 */
@NullMarked
package dev.kiln.compiler.ir;

import org.jspecify.annotations.NullMarked;
