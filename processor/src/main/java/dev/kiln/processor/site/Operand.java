package dev.kiln.processor.site;

import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.List;

/**
 * A function that is written at a call.
 *
 * @param value makes it in the kernel
 * @param captured the kernel's parameters that this needs
 * @param method that of its interface
 * @param names those of its parameters, if the source gives any
 */
public record Operand(Node value, List<Local> captured, MethodRef method, List<String> names) {}
