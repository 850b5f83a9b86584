package dev.kiln.runtime.backend;

import dev.kiln.KilnException;
import java.lang.ref.Cleaner;

/** What the whole runtime shares: its logger, its cleaners and its system properties. */
public final class Settings {
  public static final System.Logger LOG = System.getLogger("dev.kiln");
  public static final Cleaner CLEANER = Garbage.newCleaner();

  /**
   * Frees dropped device memory. A thread that has run out waits for this while it holds its
   * context's lock, which the actions of {@link #CLEANER} may need. These must not.
   */
  public static final Cleaner MEMORY_CLEANER = Garbage.newCleaner();

  private Settings() {}

  /** The value of a numeric property, which must lie between two bounds. */
  public static long number(String property, long fallback, long least, long most) {
    String text = System.getProperty(property);
    if (text == null) {
      return fallback;
    }
    long value = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    if (value < least || value > most) {
      throw new KilnException(
          property + " is '" + text + "', but must be a number from " + least + " to " + most);
    }
    return value;
  }

  /** The value of a property that is true or false. */
  public static boolean flag(String property, boolean fallback) {
    String text = System.getProperty(property, String.valueOf(fallback));
    if (!text.equals("true") && !text.equals("false")) {
      throw new KilnException(property + " is '" + text + "', but must be true or false");
    }
    return text.equals("true");
  }
}
