package dev.kiln.processor.tree;

import dev.kiln.compiler.type.Type;

/** A variable, with a number that is unique in its method. */
public record Local(int number, String name, Type type) {}
