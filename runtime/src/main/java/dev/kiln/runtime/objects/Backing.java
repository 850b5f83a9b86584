package dev.kiln.runtime.objects;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the array behind {@code Arrays.asList} and the JDK's wrappers of it. The field is closed to
 * reflection, but it is part of the serial form, so a stream that writes nothing gets to see it.
 */
final class Backing extends ObjectOutputStream {
  private static final Pattern VIEW =
      Pattern.compile(
          "java\\.util\\.(Arrays\\$ArrayList|Collections\\$(Unmodifiable|Synchronized)(Collection|(RandomAccess)?List))");

  private Object @Nullable [] array;

  private Backing() throws IOException {
    super(OutputStream.nullOutputStream());
    enableReplaceObject(true);
  }

  /** The array whose elements an array or a collection shows; null if none is known. */
  static Object @Nullable [] of(Object source) {
    if (source instanceof Object[] own) {
      return own;
    } else if (!isView(source)) {
      return null;
    }
    try (var stream = new Backing()) {
      stream.writeObject(source);
      return stream.array;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isView(Object object) {
    return VIEW.matcher(object.getClass().getName()).matches();
  }

  @Override
  protected @Nullable Object replaceObject(Object object) {
    array = object instanceof Object[] found ? found : array;
    return isView(object) ? object : null;
  }
}
