package dev.kiln.compiler.description;

import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Touch;
import java.util.List;

/**
 * A kernel with tiles, cut down to the places of its accesses, as the cache keeps it.
 *
 * @param touches by the site of their report; none if no two of them could clash
 */
public record Outline(Kernel kernel, List<Touch> touches) {}
