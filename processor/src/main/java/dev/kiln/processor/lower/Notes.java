package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A work-item's own record of steps that no one recipe can hold, such as those that fill a {@code
 * StringBuilder} in a loop. It is a ring, whose latest part goes with each fault or print that
 * refers to it, and the host repeats the steps.
 */
final class Notes {
  static final Recipe NOTED = Recipe.of(Recipe.Kind.NOTED, "", "", List.of());

  private static final int SIZE = Recipe.MOST_NOTED;

  private final Lowering lowering;

  /** How many words were ever noted. */
  private final Variable count = new Variable("noted", Primitive.INT, true);

  private @Nullable Memory ring;

  Notes(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Notes a step, and gives the position that stands for its result. */
  Expr add(Recipe recipe, List<Expr> words, Position at) {
    Site site = site(recipe, at);
    words.forEach(this::put);
    return end(site, Build.integer(Math.min(words.size(), SIZE - 1)));
  }

  /**
   * Notes as much of an array as fits.
   *
   * @param reading gives the words of the element at the index their values
   */
  Expr array(
      Recipe recipe,
      Expr length,
      Variable index,
      List<Stmt> reading,
      List<Expr> words,
      Position at) {
    Site site = site(recipe, at);
    // An array of arrays would put its rows' notes inside its own.
    if (Walk.assigned(reading).contains(count)) {
      lowering.refuse(
          at,
          Problem.CONSTRUCT,
          "text for an array of arrays of this size",
          "Give one row at a time.");
    }
    Expr whole = lowering.out.atom("length", length);
    Expr sent = lowering.out.name("sent", least(whole, (SIZE - 3) / words.size()));
    put(whole);
    put(sent);
    lowering.out.emitAll(
        Build.count(
            index,
            Build.ZERO,
            sent,
            Build.ONE,
            0,
            Walk.concat(reading, lowering.out.statements(() -> words.forEach(this::put)))));
    return end(
        site,
        Build.offset(
            Build.plain(Operator.MULTIPLY, sent, Build.integer(words.size())), Build.integer(2)));
  }

  /** The recipe for a site, which first takes the {@link #header} and then the latest notes. */
  static Recipe around(Recipe recipe) {
    Recipe word = Recipe.of(Recipe.Kind.WORDS, "int", "", List.of());
    return Recipe.of(
        Recipe.Kind.WITH_NOTES,
        "",
        "",
        List.of(Recipe.of(Recipe.Kind.ELEMENTS, "int", "", List.of(word)), recipe));
  }

  /** How many words are worth sending, up to a limit. */
  Expr latest(int most) {
    ring();
    return lowering.out.name("latest", least(count.get(), Math.min(most, SIZE)));
  }

  /** Says that some words follow, of which the first are the latest notes. */
  List<Expr> header(Expr latest, Expr following) {
    return List.of(count.get(), latest, following);
  }

  /** One of so many latest words. */
  Expr word(Expr latest, Expr index) {
    return Build.load(
        ring(),
        wrapped(
            Build.binary(
                Operator.ADD, Build.binary(Operator.SUBTRACT, count.get(), latest), index)));
  }

  private Site site(Recipe recipe, Position at) {
    return lowering.scope.site("", recipe, lowering.frame.trailFrom(at));
  }

  private Expr end(Site site, Expr size) {
    put(Build.offset(Build.integer(site.number() * SIZE), size));
    return lowering.out.name("note", count.get());
  }

  private void put(Expr word) {
    lowering.out.emit(Build.store(ring(), wrapped(count.get()), word));
    lowering.out.emit(new Stmt.Assign(count, Build.binary(Operator.ADD, count.get(), Build.ONE)));
  }

  private static Expr wrapped(Expr position) {
    return Build.binary(Operator.AND, position, Build.integer(SIZE - 1));
  }

  /** A count that has overflowed is large too. */
  private static Expr least(Expr value, int most) {
    Expr small =
        Build.binary(
            Operator.AND_THEN,
            Build.binary(Operator.GREATER_EQUAL, value, Build.ZERO),
            Build.binary(Operator.LESS, value, Build.integer(most)));
    return Build.select(small, value, Build.integer(most));
  }

  private Memory ring() {
    if (ring == null) {
      ring =
          lowering.scope.declare(
              lowering.scope.attempts.key(0, Notes.class),
              "notes",
              Primitive.INT,
              Memory.Space.PRIVATE,
              List.of(Build.integer(SIZE)));
      lowering.declarations.add(count, Set.of(), true);
    }
    return ring;
  }
}
