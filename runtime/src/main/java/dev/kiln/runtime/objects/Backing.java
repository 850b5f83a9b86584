package dev.kiln.runtime.objects;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds what lies behind {@code Arrays.asList} and the JDK's wrappers of collections. The field is
 * closed to reflection, but it is part of the serial form, so a stream that writes nothing gets to
 * see it.
 */
public final class Backing extends ObjectOutputStream {
  private static final Pattern VIEW =
      Pattern.compile(
          "java\\.util\\.(Arrays\\$ArrayList|Collections\\$(Unmodifiable|Synchronized)(Collection|(Sorted|Navigable)?Set|(RandomAccess)?List))");

  private @Nullable Object inner;

  private Backing() throws IOException {
    super(OutputStream.nullOutputStream());
    enableReplaceObject(true);
  }

  /** The array or the collection, or its serial form, whose elements another shows; else itself. */
  public static Object of(Object source) {
    if (!isView(source)) {
      return source;
    }
    try (var stream = new Backing()) {
      stream.writeObject(source);
      return Objects.requireNonNullElse(stream.inner, source);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isView(Object object) {
    return VIEW.matcher(object.getClass().getName()).matches();
  }

  @Override
  protected @Nullable Object replaceObject(Object object) {
    inner = inner == null && !isView(object) ? object : inner;
    return isView(object) ? object : null;
  }
}
