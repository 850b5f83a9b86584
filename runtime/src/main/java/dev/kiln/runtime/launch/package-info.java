/**
 * Takes a launch from the arguments of a launcher to a back end: links the description, places the
 * arrays, chooses the variant and turns faults into exceptions. A launch is first prepared into an
 * immutable value, so all refusals come before anything runs. Imports images, devices and what
 * those import, but no back end. Of the race checker it takes only the rehearsal of tiles.
 */
@NullMarked
package dev.kiln.runtime.launch;

import org.jspecify.annotations.NullMarked;
