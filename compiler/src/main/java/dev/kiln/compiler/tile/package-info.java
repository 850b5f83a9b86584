/**
 * Shares the work of a kernel with tiles among a group of threads. It takes the proved body of one
 * index, whose operations on tiles are loops, and gives that of one thread. It also cuts a kernel
 * down to the places of its tiles.
 *
 * <p>It imports {@code ir}, {@code type}, {@code builtin} and the copier of {@code merge}.
 */
@NullMarked
package dev.kiln.compiler.tile;

import org.jspecify.annotations.NullMarked;
