/** Programs that use Kiln as any project would: they import only its public API. */
@NullMarked
package dev.kiln.examples;

import org.jspecify.annotations.NullMarked;
