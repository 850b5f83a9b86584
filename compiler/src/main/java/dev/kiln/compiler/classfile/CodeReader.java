package dev.kiln.compiler.classfile;

import static dev.kiln.compiler.classfile.Instruction.GOTO;
import static dev.kiln.compiler.classfile.Instruction.IINC;
import static dev.kiln.compiler.classfile.Instruction.ILOAD;
import static dev.kiln.compiler.classfile.Instruction.ISTORE;
import static dev.kiln.compiler.classfile.Instruction.LDC;
import static dev.kiln.compiler.classfile.Instruction.LOOKUPSWITCH;
import static dev.kiln.compiler.classfile.Instruction.TABLESWITCH;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Decodes a {@code Code} attribute. */
final class CodeReader {
  /** For each opcode, the form of its operands, as a letter of {@link #next}. */
  private static final String FORMS =
      "..ccccccccccccccbskll"
          + "vvvvv"
          + "0".repeat(20)
          + "........vvvvv"
          + "1".repeat(20)
          + ".".repeat(53)
          + "i"
          + ".".repeat(20)
          + "j".repeat(16)
          + "vtt......pppppppPPpnp..pp..wmjjJJ";

  private static final List<Object> CONSTANTS =
      List.of(-1, 0, 1, 2, 3, 4, 5, 0L, 1L, 0f, 1f, 2f, 0d, 1d);

  private final ClassFile file;
  private final ByteBuffer in;
  private final int start;
  private final int length;

  CodeReader(ClassFile file, ByteBuffer in) {
    this.file = file;
    this.in = in;
    in.getInt(); // The sizes of the stack and of the variables.
    length = in.getInt();
    start = in.position();
  }

  Code read() {
    int[] numbers = new int[length + 1];
    List<Instruction> raw = new ArrayList<>();
    while (in.position() < start + length) {
      numbers[in.position() - start] = raw.size();
      raw.add(next(in.position() - start, false));
    }
    numbers[length] = raw.size();
    List<Code.Handler> handlers = new ArrayList<>();
    for (int left = in.getChar(); left > 0; left--) {
      handlers.add(
          new Code.Handler(
              numbers[in.getChar()],
              numbers[in.getChar()],
              numbers[in.getChar()],
              file.className(in.getChar())));
    }
    Map<String, Integer> attributes = file.attributes(in);
    int[] lines = new int[raw.size() + 1];
    for (int left = rows(attributes, "LineNumberTable"); left > 0; left--) {
      lines[numbers[in.getChar()]] = in.getChar();
    }
    List<Code.Local> locals = new ArrayList<>();
    for (int left = rows(attributes, "LocalVariableTable"); left > 0; left--) {
      int from = in.getChar();
      int to = from + in.getChar();
      String name = file.text(in.getChar());
      boolean isBoolean = file.text(in.getChar()).equals("Z");
      locals.add(new Code.Local(numbers[from], numbers[to], in.getChar(), name, isBoolean));
    }
    List<Instruction> instructions = new ArrayList<>();
    int line = 0;
    for (Instruction each : raw) {
      line = lines[instructions.size()] == 0 ? line : lines[instructions.size()];
      List<Integer> targets = new ArrayList<>();
      for (int offset : each.targets()) {
        targets.add(numbers[offset]);
      }
      instructions.add(
          new Instruction(each.opcode(), each.number(), each.constant(), targets, line));
    }
    Instrumentation.remove(instructions);
    return new Code(instructions, handlers, locals);
  }

  /** Goes to a table, and gives its length. */
  private int rows(Map<String, Integer> attributes, String name) {
    Integer table = attributes.get(name);
    return table == null ? 0 : in.position(table).getChar();
  }

  /** The instruction at an offset, with offsets as its targets. */
  private Instruction next(int offset, boolean wide) {
    int opcode = in.get() & 0xFF;
    return switch (FORMS.charAt(opcode)) {
      case 'c' -> of(LDC, 0, CONSTANTS.get(opcode - 2));
      case 'b' -> of(LDC, 0, (int) in.get());
      case 's' -> of(LDC, 0, (int) in.getShort());
      case 'k' -> of(LDC, 0, file.constant(in.get() & 0xFF));
      case 'l' -> of(LDC, 0, file.constant(in.getChar()));
      case 'v', 'n' -> of(opcode, wide ? in.getChar() : in.get() & 0xFF, "");
      case '0' -> of(ILOAD + (opcode - 26) / 4, (opcode - 26) % 4, "");
      case '1' -> of(ISTORE + (opcode - 59) / 4, (opcode - 59) % 4, "");
      case 'i' ->
          wide
              ? of(IINC, in.getChar(), (int) in.getShort())
              : of(IINC, in.get() & 0xFF, (int) in.get());
      case 'j' -> new Instruction(opcode, 0, "", List.of(offset + in.getShort()), 0);
      case 'J' -> new Instruction(GOTO + opcode - 200, 0, "", List.of(offset + in.getInt()), 0);
      case 't' -> choice(offset, opcode == TABLESWITCH);
      case 'p' -> of(opcode, 0, file.constant(in.getChar()));
      case 'P' -> of(opcode, 0, file.constant(in.getInt() >>> 16));
      case 'm' -> {
        Object type = file.constant(in.getChar());
        yield of(opcode, in.get() & 0xFF, type);
      }
      case 'w' -> next(offset, true);
      default -> of(opcode, 0, "");
    };
  }

  private Instruction choice(int offset, boolean isTable) {
    in.position(start + (offset + 4) / 4 * 4);
    List<Integer> targets = new ArrayList<>(List.of(offset + in.getInt()));
    List<Integer> keys = new ArrayList<>();
    int first = in.getInt();
    int count = isTable ? in.getInt() - first + 1 : first;
    for (int i = 0; i < count; i++) {
      keys.add(isTable ? first + i : in.getInt());
      targets.add(offset + in.getInt());
    }
    return new Instruction(LOOKUPSWITCH, 0, keys, targets, 0);
  }

  private static Instruction of(int opcode, int number, Object constant) {
    return new Instruction(opcode, number, constant, List.of(), 0);
  }
}
