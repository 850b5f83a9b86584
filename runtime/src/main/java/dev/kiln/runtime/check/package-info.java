/**
 * The race checker: a back end that interprets the code which the processor stored for it, one
 * work-item at a time, and watches each access of memory. What it finds depends on what the items
 * touch, not on timing. Its memory is JTP's, but never the user's own arrays, so that kept arrays
 * behave as on a GPU. Imports the JTP back end and what that imports.
 */
@NullMarked
package dev.kiln.runtime.check;

import org.jspecify.annotations.NullMarked;
