package dev.kiln.tests.generator;

import dev.kiln.tests.generator.Input.Content;
import dev.kiln.tests.generator.Input.Freedom;
import java.util.ArrayList;
import java.util.List;

/** The class being written: its inputs, its finished helpers, and its supply of names. */
final class Draft {
  private static final int MOST_SCALARS = 6;

  /** A static method that other code may call. */
  record Helper(String name, Type result, List<Type> parameters, boolean takesArray) {}

  final Dice dice;
  final List<Input> inputs = new ArrayList<>();
  final List<String> members = new ArrayList<>();
  final List<Helper> helpers = new ArrayList<>();

  /** Helpers that make an index of two indexes. */
  final List<String> indexHelpers = new ArrayList<>();

  private int names;

  Draft(Dice dice) {
    this.dice = dice;
  }

  String name(String stem) {
    return stem + names++;
  }

  /** An int input. One that fits is often used again, so that terms are related. */
  String scalar(Freedom freedom, int follows, int least, int most) {
    List<Input.Scalar> scalars = inputs(Input.Scalar.class);
    for (Input.Scalar old : scalars) {
      boolean fits = old.equals(new Input.Scalar(old.name(), freedom, follows, least, most));
      if (fits && (scalars.size() >= MOST_SCALARS || dice.percent(50))) {
        return old.name();
      }
    }
    String stem = follows != Input.Scalar.NONE ? "n" : freedom == Freedom.ANY ? "p" : "m";
    return add(new Input.Scalar(name(stem), freedom, follows, least, most));
  }

  String scalar(Freedom freedom, int least, int most) {
    return scalar(freedom, Input.Scalar.NONE, least, most);
  }

  String value(Type type) {
    return add(new Input.Value(name("c"), type));
  }

  /**
   * An array, mostly a new one: an access that has an array to itself decides that array's least
   * length, so the search for boundaries finds the edge of this very access.
   */
  String array(Type type, int dimensions, Content content, int lane) {
    for (Input.Array old : inputs(Input.Array.class)) {
      boolean fits = old.equals(new Input.Array(old.name(), type, dimensions, content, lane));
      if (fits && lane != Input.Array.ALONE && dice.percent(inputs.size() > 12 ? 70 : 15)) {
        return old.name();
      }
    }
    String stem = lane != Input.Array.READ ? "out" : content == Content.ANYTHING ? "a" : "at";
    return add(new Input.Array(name(stem), type, dimensions, content, lane));
  }

  String readArray(Type type, Content content) {
    return array(type, 1, content, Input.Array.READ);
  }

  private <T> List<T> inputs(Class<T> kind) {
    return inputs.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private String add(Input input) {
    inputs.add(input);
    return input.name();
  }
}
