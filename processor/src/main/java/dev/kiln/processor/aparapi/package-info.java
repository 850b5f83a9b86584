/**
 * Reads Aparapi's classes, annotations and suffixes, and says what its methods stand for. It knows
 * Aparapi only by name, and no other package of the processor names its classes. Imports only the
 * types and the IR.
 */
@NullMarked
package dev.kiln.processor.aparapi;

import org.jspecify.annotations.NullMarked;
