/**
 * Finds the embeddings that are most like a query. {@code EmbeddingIndex} is the part that uses
 * Kiln.
 */
@NullMarked
package dev.kiln.examples.neighbours;

import org.jspecify.annotations.NullMarked;
