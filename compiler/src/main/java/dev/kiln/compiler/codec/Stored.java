package dev.kiln.compiler.codec;

import java.util.List;

/** An object that is stored as a record is: its one constructor takes its parts. */
public interface Stored {
  List<Object> parts();
}
