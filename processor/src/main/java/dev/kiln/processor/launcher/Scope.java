package dev.kiln.processor.launcher;

import com.palantir.javapoet.ClassName;
import java.util.LinkedHashSet;
import java.util.List;

/** The names of one launcher. No variable may hide a class or package that an expression names. */
final class Scope {
  final ClassName owner;
  final ClassName launcher;
  final String kernelsField;
  final String launchesField;
  final String queueField;
  final String receiverField;

  /** The names that are taken in the whole class. */
  private final Names taken;

  Scope(ClassName owner, ClassName launcher) {
    this.owner = owner;
    this.launcher = launcher;
    var reserved = new LinkedHashSet<>(List.of("java", "dev", "Kernels", "Sites", "MethodHandles"));
    reserved.addAll(List.of("Objects", "Math", "Integer", "Long", "Float", "Double"));
    reserved.add(owner.topLevelClassName().simpleName());
    reserved.add(launcher.simpleName());
    taken = new Names(reserved);
    kernelsField = taken.newName("KERNELS");
    // These are always reached through "this", so parameters may share their names.
    launchesField = variables().newName("launches");
    queueField = variables().newName("queue");
    receiverField = variables().newName("receiver");
  }

  /** A source of names for the variables of one method. */
  Names variables() {
    return taken.copy();
  }
}
