/**
 * Takes a launch from the arguments of a launcher to a back end: links the description, binds the
 * arrays, chooses the variant and turns faults into exceptions. All refusals come before anything
 * runs. It is the top of the runtime, and imports every package but the two back ends.
 */
@NullMarked
package dev.kiln.runtime.launch;

import org.jspecify.annotations.NullMarked;
