package dev.kiln.processor.bytecode;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the compilation knows of classes, by their binary names. */
public interface ClassSource {
  /** The class file, unless it is the JDK's. */
  Optional<byte[]> read(String name);

  /** The kind of buffer that an array field is, as {@code FieldRef} has it. */
  @Nullable String buffer(String owner, String field);
}
