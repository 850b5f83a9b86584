package dev.kiln.processor.model;

import java.util.List;
import javax.lang.model.element.VariableElement;

/**
 * A kernel's parameter.
 *
 * @param shape the lengths of a {@link Role#FIXED_LOCAL} array; otherwise empty
 */
public record Parameter(VariableElement element, Role role, List<Integer> shape) {

  /** What a parameter is to the kernel. */
  public enum Role {
    INDEX,
    WORK_ITEM,
    FIXED_LOCAL,
    /** Local memory whose length the launch method takes. */
    SIZED_LOCAL,
    SPECIALIZED,
    /** A primitive, a record, an enum, an image or a sampler. */
    VALUE,
    ARRAY,
    /** Any other object of the host's, or an array of them. */
    OBJECT;

    /** Whether the launch method has a parameter for it. */
    public boolean isArgument() {
      return this != INDEX && this != WORK_ITEM && this != FIXED_LOCAL;
    }
  }

  public String name() {
    return element.getSimpleName().toString();
  }
}
