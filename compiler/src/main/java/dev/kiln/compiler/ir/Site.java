package dev.kiln.compiler.ir;

import dev.kiln.compiler.diagnostic.Position;
import java.util.List;

/**
 * A place that can fault.
 *
 * @param message the words of the description's site statement
 */
public record Site(int number, String exception, List<String> message, Position at) {}
