package dev.kiln.tests.javac;

import java.net.URI;
import java.nio.file.Path;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/**
 * A source file held in memory.
 *
 * @param path such as {@code demo/Blas.java}
 * @param text what the file holds
 */
public record Source(String path, String text) {
  /** The file of the class with this qualified name. */
  public static Source of(String className, String text) {
    return new Source(className.replace('.', '/') + ".java", text);
  }

  JavaFileObject asFile() {
    URI uri = Path.of("/", path).toUri();
    return new SimpleJavaFileObject(uri, JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }

      @Override
      public String getName() {
        return path;
      }
    };
  }
}
