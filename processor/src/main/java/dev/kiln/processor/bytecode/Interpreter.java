package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IDIV;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IREM;
import static org.objectweb.asm.Opcodes.LDIV;
import static org.objectweb.asm.Opcodes.LREM;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SASTORE;

import dev.kiln.compiler.classfile.Instruction;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Runs the blocks of a method on expressions in place of values. It starts again whenever a later
 * block shows that it has taken too narrow a view of a variable or of the stack.
 */
final class Interpreter {
  private final MethodScope scope;
  private final Map<Block, Body> bodies = new HashMap<>();

  /** The stack on which each block is first entered. */
  private final Map<Block, List<Operand>> entries = new HashMap<>();

  /** By block and depth, the variables for operands that depend on the way in. */
  private final Map<Block, Map<Integer, Variable>> joins = new HashMap<>();

  /**
   * What a block does.
   *
   * @param selector the test or the key that decides where it goes
   * @param mentions the variables of the selector
   * @param cases for each key of a switch, the number of its successor
   * @param catches for each handler, the statement that hands it the exception
   */
  record Body(
      List<Item> items,
      Node selector,
      Set<Variable> mentions,
      Map<Integer, Integer> cases,
      List<Item.Store> catches,
      boolean returnsNothing,
      Position at) {}

  private Interpreter(MethodScope scope) {
    this.scope = scope;
  }

  /** The statements of the method that starts at a block. */
  static List<Item> run(MethodScope scope, Block entry) {
    Choices.fold(FlowGraph.sorted(entry));
    for (Block block : FlowGraph.sorted(entry)) {
      if (!canThrow(block.code)) {
        block.handlers.clear();
      }
    }
    List<Block> blocks = FlowGraph.sorted(entry);
    var interpreter = new Interpreter(scope);
    do {
      scope.widened = false;
      interpreter.entries.clear();
      blocks.forEach(interpreter::interpret);
    } while (scope.widened);
    return Structure.of(blocks, interpreter.bodies);
  }

  private static boolean canThrow(List<Op> code) {
    return code.stream()
        .anyMatch(
            op -> {
              if (op instanceof Op.Choose choose) {
                return canThrow(choose.then()) || canThrow(choose.otherwise());
              }
              Instruction each = ((Op.Plain) op).instruction;
              int opcode = each.opcode();
              return (opcode >= IALOAD && opcode <= SASTORE && !each.stores())
                  || Set.of(IDIV, LDIV, IREM, LREM).contains(opcode)
                  || (opcode >= GETSTATIC && opcode < IFNULL);
            });
  }

  private void interpret(Block block) {
    var stack = new Stack(scope.variables, false);
    enter(block, stack);
    new Instructions(scope, stack).run(block.code);
    Instruction last =
        !block.code.isEmpty() && block.code.get(block.code.size() - 1) instanceof Op.Plain plain
            ? plain.instruction
            : null;
    Node selector = Booleans.TRUE;
    Map<Integer, Integer> cases = new LinkedHashMap<>();
    if (block.isSwitch || block.isTest()) {
      boolean early =
          !block.handlers.isEmpty() || block.successors.stream().anyMatch(joins::containsKey);
      stack.settle(early ? 0 : 1);
      Operand key = stack.pop();
      selector = key.as(block.isSwitch ? Primitive.INT : Primitive.BOOLEAN);
      List<?> keys = block.isSwitch ? (List<?>) Objects.requireNonNull(last).constant() : List.of();
      for (int i = 0; i < keys.size(); i++) {
        var value = (Integer) keys.get(i);
        value = key.ordinals == null ? value : key.ordinals.get(value);
        if (value != null) {
          cases.put(value, i + 1);
        }
      }
    }
    stack.settle(0);
    Set<Variable> mentions = Set.copyOf(stack.mentions);
    block.successors.stream().distinct().forEach(next -> leave(stack, next));
    List<Item.Store> catches = new ArrayList<>();
    for (Block.Handler handler : block.handlers) {
      Variable caught = scope.variables.fresh("caught");
      Variable passed = join(handler.block(), 0);
      passed.type = ClassType.OBJECT;
      catches.add(new Item.Store(passed, caught.node(), scope.at(), Set.of(passed)));
    }
    boolean returns = last != null && last.opcode() == RETURN;
    bodies.put(
        block, new Body(stack.items, selector, mentions, cases, catches, returns, scope.at()));
  }

  private Variable join(Block block, int depth) {
    return joins
        .computeIfAbsent(block, unused -> new HashMap<>())
        .computeIfAbsent(
            depth,
            unused -> {
              Variable variable = scope.variables.fresh("chosen");
              variable.stores = block.predecessors.size() + 1;
              return variable;
            });
  }

  private void enter(Block block, Stack stack) {
    List<Operand> first = entries.getOrDefault(block, List.of());
    Map<Integer, Variable> joined = joins.getOrDefault(block, Map.of());
    for (int depth = 0; depth < (block.isHandler ? 1 : first.size()); depth++) {
      Variable variable = joined.get(depth);
      if (variable == null) {
        stack.push(first.get(depth));
      } else {
        stack.load(variable, scope.at());
      }
    }
  }

  /** Hands a settled stack to a successor. */
  private void leave(Stack stack, Block next) {
    List<Operand> first = entries.computeIfAbsent(next, unused -> List.copyOf(stack.operands));
    for (int depth = 0; depth < first.size(); depth++) {
      Operand operand = stack.operands.get(depth);
      boolean known = joins.getOrDefault(next, Map.of()).containsKey(depth);
      if (known || next.isHandler || !operand.equals(first.get(depth))) {
        if (operand.unmade) {
          throw new Untranslatable("an object that is made in one of two places");
        }
        scope.widened |= stack.store(join(next, depth), operand, scope.at()) || !known;
      }
    }
  }
}
