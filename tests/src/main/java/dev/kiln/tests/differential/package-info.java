/**
 * Runs a kernel through its launcher and as plain Java, and compares the two. The plain side shares
 * no code with Kiln's back ends, and only Kiln's public API is used.
 */
@NullMarked
package dev.kiln.tests.differential;

import org.jspecify.annotations.NullMarked;
