/** The catalogue of build errors, and the positions that they point to. Imports no other phase. */
@NullMarked
package dev.kiln.compiler.diagnostic;

import org.jspecify.annotations.NullMarked;
