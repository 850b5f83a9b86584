/**
 * The table at exit, the Chrome trace and Flight Recorder events. When all three are off, an
 * operation pays for one test. Only {@code FlightEvents} names {@code jdk.jfr}, which may be
 * absent. Imports the back-end interface.
 */
@NullMarked
package dev.kiln.runtime.profile;

import org.jspecify.annotations.NullMarked;
