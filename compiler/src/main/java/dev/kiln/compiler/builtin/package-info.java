/**
 * The table of library methods that a device has. It lives in {@code builtins.txt}, which also
 * drives the tests and the reference page. Imports types and positions.
 */
@NullMarked
package dev.kiln.compiler.builtin;

import org.jspecify.annotations.NullMarked;
