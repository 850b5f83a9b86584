/**
 * The OpenCL back end, and the only package that imports JOCL. Every OpenCL queue is in order. One
 * lock for each context guards kernel arguments, enqueueing and the life of events, and is never
 * held while work is awaited. Every call to OpenCL goes through {@code Cl}. Imports profiles, the
 * back-end interface and what that imports.
 */
@NullMarked
package dev.kiln.runtime.opencl;

import org.jspecify.annotations.NullMarked;
