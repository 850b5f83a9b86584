/**
 * Makes local memory start as zeros, as a Java array does, unless it is proved to be written before
 * it is read. Imports the IR and the built-ins.
 */
@NullMarked
package dev.kiln.compiler.zero;

import org.jspecify.annotations.NullMarked;
