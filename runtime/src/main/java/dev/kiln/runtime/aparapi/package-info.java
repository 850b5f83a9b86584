/**
 * Launches the {@code run()} of Aparapi's kernel classes as ordinary kernels, whose arguments are
 * the pass and each local or atomic field. It is loaded only by their launchers, so the runtime
 * works without Aparapi. Imports the API, the description and the launch package.
 */
@NullMarked
package dev.kiln.runtime.aparapi;

import org.jspecify.annotations.NullMarked;
