/**
 * The types, constants and operators that all phases share, with Java's rules for them. Imports no
 * other phase.
 */
@NullMarked
package dev.kiln.compiler.type;

import org.jspecify.annotations.NullMarked;
