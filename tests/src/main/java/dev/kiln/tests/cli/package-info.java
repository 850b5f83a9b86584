/** The command line of {@code differential.jar}. Nothing imports it but tests. */
@NullMarked
package dev.kiln.tests.cli;

import org.jspecify.annotations.NullMarked;
