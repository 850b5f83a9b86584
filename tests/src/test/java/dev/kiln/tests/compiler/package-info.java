/** Tests of what the processor writes and reports. */
package dev.kiln.tests.compiler;
