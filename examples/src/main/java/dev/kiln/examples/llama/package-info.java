/**
 * A Llama language model. Start with {@code Transformer}, which launches the kernels of {@code
 * Layers} and {@code Matrix}.
 */
@NullMarked
package dev.kiln.examples.llama;

import org.jspecify.annotations.NullMarked;
