/**
 * The long run that shows that nothing native grows, and the workload and the count of live objects
 * that the tests of threads and driver failures share with it. Imports the runtime, JOCL and the
 * command line.
 */
@NullMarked
package dev.kiln.tests.soak;

import org.jspecify.annotations.NullMarked;
