/**
 * The annotation processor. It writes launchers from signatures during the processing round, and
 * compiles a class's kernels when javac has analysed the last class that they call. It joins the
 * phases, and none of them imports it.
 */
@NullMarked
package dev.kiln.processor;

import org.jspecify.annotations.NullMarked;
