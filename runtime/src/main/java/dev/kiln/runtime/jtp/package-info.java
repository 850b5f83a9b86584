/**
 * The back end that calls the method of a kernel on Java threads. Device memory is Java arrays, and
 * a command is done when the call that starts it returns. Imports the back-end interface and what
 * that imports.
 */
@NullMarked
package dev.kiln.runtime.jtp;

import org.jspecify.annotations.NullMarked;
