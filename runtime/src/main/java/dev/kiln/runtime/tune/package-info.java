/**
 * Finds the fastest merge and group for launches that are alike, by giving a few of the real ones
 * another and timing them. It runs nothing itself, and knows no kernel or driver. Imports the
 * interface of the back ends.
 */
@NullMarked
package dev.kiln.runtime.tune;

import org.jspecify.annotations.NullMarked;
