package dev.kiln.compiler.ir;

import java.util.List;

/**
 * How the host makes a value that a device cannot, such as an exception or a line of output. The
 * device sends words, which are ints, and each recipe takes its own before those of its operands.
 *
 * @param type the name of a class or a primitive, or empty
 * @param parameters the names of the types of a method's parameters
 */
public record Recipe(
    Kind kind, String type, String name, List<String> parameters, List<Recipe> operands) {
  /** What the host does. */
  public enum Kind {
    NULL,
    /** The name is the string. */
    TEXT,
    CLASS,
    /** A primitive whose raw bits are the name, in decimal. */
    CONSTANT,
    /** A primitive in one word, or in two with the low half first. */
    WORDS,
    /** The constant whose ordinal is the operand. */
    ENUM,
    /** A record with the operands as its components. */
    RECORD,
    /** An object for which no constructor runs. The parameters are each field's class and name. */
    OBJECT,
    /** The object of the host's whose number is the operand. It is an instance of the type. */
    NUMBERED,
    /** The last operand, or a copy of it if it has any of the fields, which are as in an OBJECT. */
    CHANGED,
    /** An array of the operands. The type is that of an element. */
    ARRAY,
    /** An array: a word for its length, one for how often the operand follows, and the operand. */
    ELEMENTS,
    /** The launch's receiver. */
    RECEIVER,
    /** A field of the operand, or without one a static field. */
    FIELD,
    NEW,
    STATIC_CALL,
    /** A virtual call on the first operand. */
    CALL,
    CONCAT,
    /** The operand whose position is a word. */
    EITHER,
    /**
     * The second operand, once the work-item's notes are replayed. A word counts all that it ever
     * noted, and the first operand has the latest of those. A note is the words of a site's recipe,
     * and then the site times {@link #MOST_NOTED} plus their number.
     */
    WITH_NOTES,
    /** What the note gave that ends at the position in a word. */
    NOTED,
    /** The exception that making the operand throws. */
    THROWN,
    /** The operand, which may throw, so that it is an error if it cannot be made. */
    REQUIRED
  }

  /** A note has fewer words than this. */
  public static final int MOST_NOTED = 1024;

  /** Whether it or any of its parts is of a kind. */
  public boolean has(Kind wanted) {
    return kind == wanted || operands.stream().anyMatch(operand -> operand.has(wanted));
  }

  /** Whether it is or takes an object of the host's. */
  public boolean usesHostObject() {
    return has(Kind.NUMBERED) || has(Kind.RECEIVER);
  }

  /** Whether the host may run other code than the JDK's to make it. */
  public boolean runsUsersCode() {
    return switch (kind) {
          case NUMBERED, RECEIVER, NOTED, OBJECT, RECORD, ENUM -> true;
          case NEW, STATIC_CALL, CALL, FIELD -> !type.startsWith("java.");
          default -> false;
        }
        || operands.stream().anyMatch(Recipe::runsUsersCode);
  }

  public static Recipe of(Kind kind, String type, String name, List<Recipe> operands) {
    return new Recipe(kind, type, name, List.of(), operands);
  }
}
