/**
 * The command that lists and runs the examples. Like any project that uses Kiln, this module
 * imports only its public API.
 */
@NullMarked
package dev.kiln.examples;

import org.jspecify.annotations.NullMarked;
