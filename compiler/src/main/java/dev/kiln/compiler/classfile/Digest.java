package dev.kiln.compiler.classfile;

import static dev.kiln.compiler.classfile.Instruction.GOTO;
import static dev.kiln.compiler.classfile.Instruction.IFNONNULL;
import static dev.kiln.compiler.classfile.Instruction.IF_ACMPNE;
import static dev.kiln.compiler.classfile.Instruction.NOP;
import static dev.kiln.compiler.classfile.Instruction.RET;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Hashes what a method does. It follows the flow of control, so lines, names of variables, the
 * order of the pool and JaCoCo's detours make no difference.
 */
public final class Digest {
  /** Marks the start of a string where it stands among the names of classes. */
  public static final String QUOTE = "\"";

  /** Shading also rewrites the start of a string that could name a class or a resource. */
  public static final Pattern NAME = Pattern.compile("/?\\w{1,99}[./][\\w$./]{1,900}");

  private final Code code;
  private final UnaryOperator<String> names;
  private final List<Integer> order = new ArrayList<>();
  private final Map<Integer, Integer> numbers = new HashMap<>();
  private final List<Integer> slots = new ArrayList<>();
  private long hash;

  private Digest(Code code, UnaryOperator<String> names) {
    this.code = code;
    this.names = names;
  }

  /**
   * Every class that the method names goes through the function, which may undo shading. So does
   * what shading could rewrite of a string, after {@link #QUOTE}.
   */
  public static long of(ClassFile file, ClassFile.Member method, UnaryOperator<String> names) {
    var digest =
        new Digest(file.code(method).orElse(new Code(List.of(), List.of(), List.of())), names);
    digest.add(method.access() & (Modifier.STATIC | Modifier.SYNCHRONIZED | Modifier.PRIVATE));
    if (file.parent.equals(Enum.class.getName()) && method.name().equals("values")) {
      digest.bodies(file);
    }
    // JaCoCo moves only the variables after the parameters.
    int parameters = (method.is(Modifier.STATIC) ? 0 : 1) + slots(method.descriptor());
    for (int slot = 0; slot < parameters; slot++) {
      digest.slots.add(slot);
    }
    if (!digest.code.instructions().isEmpty()) {
      digest.reach(0);
    }
    for (int i = 0; i < digest.order.size(); i++) {
      digest.instruction(digest.order.get(i));
    }
    return digest.hash;
  }

  /** Which constants have a body decides whose methods they run. */
  private void bodies(ClassFile file) {
    file.method("<clinit>", "()V").flatMap(file::code).stream()
        .flatMap(initialiser -> initialiser.instructions().stream())
        .filter(each -> each.opcode() == Instruction.NEW)
        .map(each -> ((Symbol.Descriptor) each.constant()).name())
        .filter(made -> made.startsWith(file.name))
        .forEach(made -> add(made.substring(file.name.length())));
  }

  private static int slots(String descriptor) {
    return descriptor
        .substring(1, descriptor.indexOf(')'))
        .replaceAll("\\[*L[^;]*;|\\[+.", "I")
        .replaceAll("[JD]", "II")
        .length();
  }

  /** A descriptor with each of its classes renamed. */
  public static String renamed(String descriptor, UnaryOperator<String> names) {
    var text = new StringBuilder();
    int done = 0;
    for (int at; (at = descriptor.indexOf('L', done)) >= 0; ) {
      int end = descriptor.indexOf(';', at);
      text.append(descriptor, done, at + 1).append(names.apply(descriptor.substring(at + 1, end)));
      done = end;
    }
    return text.append(descriptor, done, descriptor.length()).toString();
  }

  private void instruction(int at) {
    Instruction each = code.instructions().get(at);
    int opcode = each.opcode();
    List<Integer> next = new ArrayList<>(each.targets());
    if (each.fallsThrough() || opcode == Instruction.JSR) {
      next.add(at + 1);
    }
    // Each conditional jump follows its opposite.
    if (each.isConditional() && (opcode == IFNONNULL || (opcode <= IF_ACMPNE && opcode % 2 == 0))) {
      opcode--;
      Collections.reverse(next);
    }
    add(opcode);
    boolean variable = each.loads() || each.stores() || opcode == RET;
    if (variable && !slots.contains(each.number())) {
      slots.add(each.number());
    }
    add(variable ? slots.indexOf(each.number()) : each.number());
    constant(each.constant());
    for (int target : next) {
      add(reach(target));
    }
    for (Code.Handler handler : code.handlers()) {
      if (at >= handler.from() && at < handler.to()) {
        add(handler.className().isEmpty() ? "" : names.apply(handler.className()));
        add(reach(handler.target()));
      }
    }
  }

  /** The number, in the order of discovery, of the first instruction from here that does work. */
  private int reach(int from) {
    int at = from;
    for (int left = code.instructions().size(); left > 0; left--) {
      Instruction each = code.instructions().get(at);
      if (each.opcode() != NOP && each.opcode() != GOTO) {
        break;
      }
      at = each.opcode() == NOP ? at + 1 : each.targets().get(0);
    }
    Integer known = numbers.putIfAbsent(at, order.size());
    if (known != null) {
      return known;
    }
    order.add(at);
    return order.size() - 1;
  }

  private void constant(Object constant) {
    if (constant instanceof Symbol.Descriptor type) {
      add(renamed(type.text(), names));
    } else if (constant instanceof Symbol.Reference member) {
      String owner = member.owner();
      add(owner.startsWith("[") ? renamed(owner, names) : names.apply(owner));
      add(member.name());
      add(renamed(member.descriptor(), names));
    } else if (constant instanceof Symbol.Handle handle) {
      add(handle.kind());
      constant(handle.target());
    } else if (constant instanceof Symbol.Dynamic made) {
      add(made.name());
      add(renamed(made.descriptor(), names));
      constant(made.bootstrap());
      constant(made.arguments());
    } else if (constant instanceof List<?> parts) {
      add(parts.size());
      for (Object part : parts) {
        constant(part);
      }
    } else if (constant instanceof String text) {
      Matcher name = NAME.matcher(text);
      add(name.lookingAt() ? names.apply(QUOTE + name.group()) + text.substring(name.end()) : text);
    } else {
      var number = (Number) constant;
      add(number.getClass().getName());
      add(number.longValue());
      add(Double.doubleToLongBits(number.doubleValue()));
    }
  }

  private void add(String text) {
    add(text.length());
    for (int i = 0; i < text.length(); i++) {
      add(text.charAt(i));
    }
  }

  private void add(long value) {
    hash = (hash + value + 1) * 0x9E3779B97F4A7C15L;
    hash ^= hash >>> 29;
  }
}
