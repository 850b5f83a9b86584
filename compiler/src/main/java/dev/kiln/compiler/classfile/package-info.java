/**
 * Reads class files of any version. The processor translates their methods, and the runtime, which
 * has no ASM, checks that they are still the same. Names are binary names, with dots, in
 * descriptors too. Imports types and the codec.
 */
@NullMarked
package dev.kiln.compiler.classfile;

import org.jspecify.annotations.NullMarked;
