/**
 * The command line of {@code differential.jar}. Other main classes import only {@code Commands}.
 */
@NullMarked
package dev.kiln.tests.cli;

import org.jspecify.annotations.NullMarked;
