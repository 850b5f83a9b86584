package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.processor.tree.MethodRef;
import java.util.List;

/** Makes the values that stand for the host's steps. It asks nothing about what those may do. */
final class DeferredSteps {
  private final Lowering lowering;

  DeferredSteps(Lowering lowering) {
    this.lowering = lowering;
  }

  /** An object of the host's own. */
  Deferred of(Value object, String type, Position at) {
    var writer = new RecipeWriter(lowering, at);
    Recipe recipe = writer.all(List.of(object)).stream().findFirst().orElse(Notes.NOTED);
    return new Deferred(
        recipe,
        writer.primitives.stream().<Value>map(Value.Scalar::of).toList(),
        type,
        false,
        0,
        List.of());
  }

  /** The result of a step. The parameters are those of a {@link Deferred}. */
  Value of(
      Recipe step,
      List<Value> operands,
      String type,
      boolean known,
      int origin,
      List<Position> trail,
      Position at) {
    if (lowering.dead || operands.contains(Value.Token.BROKEN)) {
      return Value.Token.BROKEN;
    }
    if (step.kind() != Recipe.Kind.CONCAT) {
      // Whatever is given a builder may append to it.
      operands.stream()
          .skip(step.kind() == Recipe.Kind.CALL ? 1 : 0)
          .flatMap(operand -> operand.asChoice().options().stream())
          .forEach(
              option -> {
                if (option.value() instanceof Deferred builder
                    && Deferred.isBuilder(builder.className())) {
                  changes(builder);
                }
              });
    }
    var writer = new RecipeWriter(lowering, at);
    Recipe recipe = with(step, writer.all(operands));
    boolean noted =
        writer.grows
            || recipe.has(Recipe.Kind.NOTED)
            || lowering.scope.attempts.noted.contains(origin);
    if (lowering.deferrals.safeguards.endsTheLaunch()) {
      lowering.exceptions.expect(recipe, noted);
    }
    if (noted) {
      Expr position = lowering.notes.add(recipe, RecipeWriter.words(writer.primitives), at);
      return new Deferred(Notes.NOTED, List.of(Value.Scalar.of(position)), type, known, 0, trail);
    }
    List<Value> parts =
        writer.primitives.stream()
            .<Value>map(part -> Value.Scalar.of(lowering.out.hold(part)))
            .toList();
    return new Deferred(recipe, parts, type, known, origin, trail);
  }

  /** The exception, of exactly that class, that a step is sure to throw. */
  Value thrownBy(Recipe step, List<Value> operands, String exception, Position at) {
    var writer = new RecipeWriter(lowering, at);
    Recipe failing = with(step, writer.all(operands));
    return new Deferred(
        Recipe.of(Recipe.Kind.THROWN, "", "", List.of(failing)),
        writer.primitives.stream()
            .<Value>map(part -> Value.Scalar.of(lowering.out.hold(part)))
            .toList(),
        exception,
        true,
        0,
        lowering.frame.trailFrom(at));
  }

  /** Says that a later step changes an object, so that all of its steps must be noted. */
  void changes(Deferred object) {
    lowering.scope.relearn |=
        object.origin() != 0 && lowering.scope.attempts.noted.add(object.origin());
  }

  static Recipe step(Recipe.Kind kind, MethodRef method) {
    return new Recipe(kind, method.owner(), method.name(), method.parameters(), List.of());
  }

  static Recipe with(Recipe step, List<Recipe> operands) {
    return new Recipe(step.kind(), step.type(), step.name(), step.parameters(), operands);
  }
}
