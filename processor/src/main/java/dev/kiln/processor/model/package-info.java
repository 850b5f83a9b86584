/**
 * What signatures and annotations say about kernels. It is read during the processing round, so it
 * never looks into a method body. Imports only the diagnostics and the reader of Aparapi's classes.
 */
@NullMarked
package dev.kiln.processor.model;

import org.jspecify.annotations.NullMarked;
