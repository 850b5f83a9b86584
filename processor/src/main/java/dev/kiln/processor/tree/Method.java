package dev.kiln.processor.tree;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A translated method or constructor.
 *
 * @param initialises whether a call of it may run a static initialiser
 * @param self the type of {@code this} in an instance method of a record or an enum
 * @param reassigned the numbers of the variables that are assigned after their declaration
 */
public record Method(
    MethodRef ref,
    boolean initialises,
    @Nullable Type self,
    List<Local> parameters,
    Type result,
    Node body,
    List<Integer> reassigned,
    Position at) {}
