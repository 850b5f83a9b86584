/**
 * Range analysis. It bounds each int by terms over values that are known beforehand, and so turns
 * checks into conditions that are tested once: by the host at launch, or by the device before a
 * loop. Every claim carries the conditions that it rests on, the absence of overflow among them,
 * and is used only if all of those are tested. Guesses about which conditions are likely to hold
 * decide speed, never safety. Imports the IR.
 */
@NullMarked
package dev.kiln.compiler.prove;

import org.jspecify.annotations.NullMarked;
