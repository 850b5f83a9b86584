/**
 * The suites. Each checks what its contenders compute before it times them. It may import Kiln's
 * API and the packages beside it.
 */
@NullMarked
package dev.kiln.benchmarks.suites;

import org.jspecify.annotations.NullMarked;
