package dev.kiln.examples;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** What the command did with some arguments. */
record Demo(int status, String out, String err) {
  static Demo run(Object... args) {
    return of(Catalog.standard(), args);
  }

  static Demo of(Catalog catalog, Object... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        new Main(catalog, new PrintWriter(out, true), new PrintWriter(err, true))
            .execute(Arrays.stream(args).map(Object::toString).toArray(String[]::new));
    return new Demo(status, out.toString(), err.toString());
  }
}
