/**
 * The race checker: a back end that interprets a kernel's IR, one work-item at a time, and watches
 * each access of memory. It takes the IR from before any proof, so it trusts none. What it finds
 * depends on what the items touch, not on timing. Its memory is JTP's, but never the user's own
 * arrays, so that kept arrays behave as on a GPU. The interpreter also rehearses the tiles of a
 * launch on any device. Imports the JTP back end and what that imports.
 */
@NullMarked
package dev.kiln.runtime.check;

import org.jspecify.annotations.NullMarked;
