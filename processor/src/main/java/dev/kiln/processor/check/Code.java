package dev.kiln.processor.check;

import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.jvm.Leaves;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The instructions of one kernel, and its registers. An operand is the word that names it. */
final class Code {
  /** Where a jump goes. It is written as a distance, so that like code compresses well. */
  static final class Target {
    private int at;
  }

  private final List<Object[]> instructions = new ArrayList<>();
  private final Map<Variable, List<String>> variables = new HashMap<>();
  private int used;
  private int registers;

  /** A list among the words stands for its items. */
  void add(Object... words) {
    instructions.add(words);
  }

  void place(Target target) {
    target.at = instructions.size();
  }

  String register() {
    registers = Math.max(registers, used + 1);
    return String.valueOf(used++);
  }

  /** One for each leaf of a type. */
  List<String> registers(Type type) {
    return Leaves.of(type).stream().map(unused -> register()).toList();
  }

  List<String> declare(Variable variable) {
    List<String> own = registers(variable.type());
    variables.put(variable, own);
    return own;
  }

  List<String> find(Variable variable) {
    return Objects.requireNonNull(variables.get(variable), variable.name());
  }

  /** Frees the registers that an action takes. */
  void scoped(Runnable action) {
    int before = used;
    action.run();
    used = before;
  }

  /** Keeps all registers so far from later code, which may call the code that uses them. */
  void reserveAll() {
    used = registers;
  }

  void move(String target, String source) {
    if (!target.equals(source)) {
      add("move", target, source);
    }
  }

  /** Copies all at once, as in a swap. */
  void move(List<String> targets, List<String> sources) {
    List<String> from = sources;
    if (targets.size() > 1 && !Collections.disjoint(targets, sources)) {
      from = sources.stream().map(unused -> register()).toList();
      move(from, sources);
    }
    for (int i = 0; i < targets.size(); i++) {
      move(targets.get(i), from.get(i));
    }
  }

  void writeTo(StringBuilder text) {
    text.append("code ").append(registers).append('\n');
    for (int at = 0; at < instructions.size(); at++) {
      Object[] words = instructions.get(at);
      text.append(words[0]);
      for (int i = 1; i < words.length; i++) {
        if (words[i] instanceof List<?> list) {
          list.forEach(word -> text.append(' ').append(word));
        } else {
          text.append(' ').append(words[i] instanceof Target target ? target.at - at : words[i]);
        }
      }
      text.append('\n');
    }
  }
}
