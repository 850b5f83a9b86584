package dev.kiln.tests.campaign;

import static java.util.Objects.requireNonNull;

import dev.kiln.Range;
import dev.kiln.tests.differential.Call;
import dev.kiln.tests.differential.Subject;
import dev.kiln.tests.generator.Input;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The inputs of one launch, from which equal calls can be made.
 *
 * @param purpose what it is meant to probe
 * @param knobs each scalar by its name, and what makes up each array by the keys below
 */
record Setting(String purpose, Range range, Map<String, Object> knobs) {
  static final String LENGTH = ".length";

  /** The length of every row. */
  static final String ROW_LENGTH = "[].length";

  /** The position of a row that is one shorter. */
  static final String SHORT_ROW = " short row";

  /** The name of an array that is passed in its place. */
  static final String SAME_AS = " same as";

  /** An {@link Outlier} among its elements. */
  static final String OUTLIER = " outlier";

  record Outlier(int position, int value) {}

  Setting with(String knob, Object value) {
    var changed = new LinkedHashMap<>(knobs);
    changed.put(knob, value);
    return new Setting(purpose, range, changed);
  }

  Setting with(Range other) {
    return new Setting(purpose, other, knobs);
  }

  Setting as(String other) {
    return new Setting(other, range, knobs);
  }

  boolean isAliased() {
    return knobs.keySet().stream().anyMatch(knob -> knob.endsWith(SAME_AS));
  }

  int number(String knob) {
    return (Integer) requireNonNull(knobs.get(knob), knob);
  }

  /**
   * Makes the values.
   *
   * @param salt shifts the contents of written arrays, so that what an earlier launch left in a
   *     pooled buffer cannot stand in for a skipped upload
   */
  Call call(Subject subject, List<Input> inputs, Contents contents, int salt) {
    var values = new HashMap<String, Object>();
    for (Input input : inputs) {
      Object twin = knobs.get(input.name() + SAME_AS);
      Object value = knobs.get(input.name());
      if (input instanceof Input.Array array) {
        value = twin != null ? values.get(twin) : array(array, contents, salt);
      }
      values.put(input.name(), requireNonNull(value, input.name()));
    }
    var arguments = new ArrayList<Object>();
    subject
        .parameters()
        .forEach(parameter -> arguments.add(requireNonNull(values.get(parameter.name()))));
    Object receiver = subject.newReceiver();
    Class<?> owner = subject.method().getDeclaringClass();
    for (Field field :
        (owner.getSuperclass() == Object.class ? owner : owner.getSuperclass())
            .getDeclaredFields()) {
      if (values.containsKey(field.getName())) {
        field.setAccessible(true);
        try {
          field.set(receiver, values.get(field.getName()));
        } catch (IllegalAccessException e) {
          throw new LinkageError("Cannot set " + field, e);
        }
      }
    }
    return new Call(range, receiver, arguments);
  }

  private Object array(Input.Array input, Contents contents, int salt) {
    String name = input.name();
    int from = input.lane() == Input.Array.READ ? 0 : salt;
    int length = number(name + LENGTH);
    if (input.dimensions() == 2) {
      Object rows = Array.newInstance(input.type().javaClass().arrayType(), length);
      for (int row = 0; row < length; row++) {
        int missing = Integer.valueOf(row).equals(knobs.get(name + SHORT_ROW)) ? 1 : 0;
        Array.set(
            rows, row, contents.slice(input, from + row % 61, number(name + ROW_LENGTH) - missing));
      }
      return rows;
    }
    Object array = contents.slice(input, from, length);
    if (knobs.get(name + OUTLIER) instanceof Outlier outlier) {
      ((int[]) array)[outlier.position()] = outlier.value();
    }
    return array;
  }

  @Override
  public String toString() {
    return purpose + ": " + range + " " + knobs;
  }
}
