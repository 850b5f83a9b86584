package dev.kiln.compiler.ir;

import dev.kiln.compiler.diagnostic.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place that can fault, or that prints.
 *
 * @param text empty unless the message is {@link Message#TEXT} or {@link Message#MEETING}
 * @param recipe makes the exception or prints, if the message is {@link Message#RECIPE}
 * @param trail its place, and the calls that lead there
 */
public record Site(
    int number,
    String exception,
    Message message,
    String text,
    @Nullable Recipe recipe,
    List<Position> trail) {
  public Site(int number, String exception, Message message, String text, List<Position> trail) {
    this(number, exception, message, text, null, trail);
  }

  /** Where a fault's message comes from. */
  public enum Message {
    /** Its two values are an index and a length. */
    INDEX,
    /** Its first value is the message. */
    VALUE,
    NONE,
    TEXT,
    /** Its values are the words of the recipe. */
    RECIPE,
    /** A text, for two items that met at an element. A loop would have gone on. */
    MEETING
  }

  public Position at() {
    return trail.get(0);
  }

  /** The nearest place that is not inside Kiln or the JDK. */
  public Position inUserCode() {
    return trail.stream().filter(at -> !at.isBuiltIn()).findFirst().orElse(at());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Site site && site.number == number;
  }

  @Override
  public int hashCode() {
    return number;
  }
}
