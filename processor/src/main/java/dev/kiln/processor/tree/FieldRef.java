package dev.kiln.processor.tree;

import dev.kiln.compiler.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * A field.
 *
 * @param via the class that its use names, which may inherit it
 * @param buffer the name of its {@code Buffer.Kind}, if it is a {@code @Buffer}
 */
public record FieldRef(
    String owner, String via, String name, Type type, boolean isFinal, @Nullable String buffer) {}
