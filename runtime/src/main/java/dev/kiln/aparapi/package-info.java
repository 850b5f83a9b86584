/**
 * Shares devices and ranges with Aparapi, and launches the {@code run()} of its kernel classes as
 * an ordinary kernel, whose arguments are the pass and each local or atomic field. Aparapi must be
 * on the class path or the module path. No other package imports this one, so the rest of Kiln
 * works without Aparapi. It may import all of the runtime.
 */
@NullMarked
package dev.kiln.aparapi;

import org.jspecify.annotations.NullMarked;
