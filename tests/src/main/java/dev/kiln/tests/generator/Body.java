package dev.kiln.tests.generator;

import java.util.ArrayList;
import java.util.List;

/** A method being written: its lines, and what is in scope at the last of them. */
final class Body {
  /** What a name in scope may be used for. */
  enum Use {
    /** Any expression may read it. */
    READ,
    /** Any expression may read or assign it. It can be an element that the item owns. */
    ASSIGN,
    /** An int that is small and not negative on the usual inputs. */
    INDEX,
    /** An int that is small on all inputs, so that it may bound a loop. */
    BOUND,
    /** An array of at least four elements that the item owns. */
    ARRAY,
    /** The label of an enclosing loop. */
    LOOP
  }

  record Name(String text, Type type, Use use) {}

  final Draft draft;
  final Dice dice;

  /** Whether this is the kernel, which alone can name the inputs. */
  final boolean isKernel;

  /** The kernel's indexes by dimension. */
  final List<String> indexes = new ArrayList<>();

  /** An index that no other item has. */
  String own = "";

  /** A statement that leaves the method, or nothing where an item must reach a barrier. */
  String exit = "";

  private final List<String> lines = new ArrayList<>();
  private final List<Name> scope = new ArrayList<>();
  private int depth = 2;

  Body(Draft draft, boolean isKernel) {
    this.draft = draft;
    this.dice = draft.dice;
    this.isKernel = isKernel;
  }

  void line(String text) {
    lines.add("  ".repeat(depth) + text);
  }

  /** Writes a line that the program's safety rests on. */
  void needed(String text) {
    line(text + Program.NEEDED);
  }

  /** Mixes a value into {@code acc}, which every method has and finally hands out. */
  void observe(Type type, String value) {
    line(observation(type, value));
  }

  String observation(Type type, String value) {
    return "acc = acc * 31 + " + type.hash(value) + ";";
  }

  void block(String head, Runnable content) {
    block(head, content, "}");
  }

  void block(String head, Runnable content, String tail) {
    line((head + " {").strip());
    nested(content);
    line(tail);
  }

  void ifElse(String condition, Runnable then, Runnable otherwise) {
    block("if (" + condition + ")", then, "} else {");
    nested(otherwise);
    line("}");
  }

  private void nested(Runnable content) {
    int known = scope.size();
    depth++;
    content.run();
    depth--;
    scope.subList(known, scope.size()).clear();
  }

  String declare(String text, Type type, Use... uses) {
    for (Use use : uses) {
      scope.add(new Name(text, type, use));
    }
    return text;
  }

  List<Name> names(Use use) {
    return scope.stream().filter(name -> name.use() == use).toList();
  }

  List<String> names(Use use, Type type) {
    return names(use).stream().filter(name -> name.type() == type).map(Name::text).toList();
  }

  int loopDepth() {
    return names(Use.LOOP).size();
  }

  /** The method, as a member of the class. */
  String method(String head) {
    return "  " + head + " {\n" + String.join("\n", lines) + "\n  }\n";
  }
}
