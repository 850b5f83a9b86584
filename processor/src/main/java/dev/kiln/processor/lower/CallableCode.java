package dev.kiln.processor.lower;

import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Unit;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;

/** The code that a kernel can call. */
public interface CallableCode {
  /**
   * The device code of a top-level class.
   *
   * @throws IOException if it is stored and cannot be read
   * @throws NotYet if javac has still to analyse it
   */
  Unit unit(String name) throws IOException;

  /**
   * A class or an interface; empty if it cannot be found.
   *
   * @throws NotYet if javac has still to analyse it
   */
  Optional<ClassModel> model(String name);

  /** Those of a method; empty if its class does not declare it, or is local. */
  default Optional<Set<Modifier>> modifiers(MethodRef method) {
    return Optional.empty();
  }

  /** The classes that the initialiser of a field names after {@code new}. */
  default List<String> madeFor(FieldRef field) {
    return List.of();
  }

  /** Adds the uses by which a launch checks that shading has left a constant as it was. */
  default void keepText(String text, Map<String, String> uses) {}

  /** The classes that any code of the kernel's own top-level class makes. */
  default List<String> made() {
    return List.of();
  }

  /** The classes in the kernel's own top-level class. */
  default Collection<String> classes() {
    return List.of();
  }

  /**
   * A method or a constructor, from its source, its stored code or its class file.
   *
   * @throws IOException if its code cannot be read
   * @throws NotYet if javac has still to analyse or to write its class
   */
  Optional<Linked> method(MethodRef ref) throws IOException;

  /** The method that a virtual call runs on an instance of the kernel's class. */
  MethodRef dispatch(MethodRef called);

  /** The top-level class of a class, which may be itself. Both have their binary names. */
  String unitOf(String type);

  MethodRef ref(ExecutableElement method);

  /** Says that a kernel must wait for another class. */
  final class NotYet extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The message is the name of that class. */
    public NotYet(String unit) {
      super(unit, null, false, false);
    }
  }
}
