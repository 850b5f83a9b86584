package dev.kiln.compiler.opencl;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The functions that give OpenCL C Java's meaning where it has another. */
final class Support {
  private static final Pattern DIRECT = Pattern.compile("(\\w+)\\(a(, b(, c)?)?\\)");

  private final SourceFile file;

  Support(SourceFile file) {
    this.file = file;
  }

  String define(String name, Supplier<String> template) {
    return file.require(name, () -> name, unused -> template.get().replace("$NAME", name));
  }

  /** The function that computes a built-in. */
  String builtin(Builtin builtin) {
    String code = Builtins.code(builtin);
    Matcher direct = DIRECT.matcher(code);
    if (direct.matches()) {
      return direct.group(1);
    }
    List<String> types = builtin.parameters().stream().map(file.types::of).toList();
    return define(
        (builtin.isStrict() ? "kiln_strict_" : "kiln_")
            + builtin.name()
            + "_"
            + (builtin.parameters().stream().anyMatch(Type::isHandle)
                ? "image"
                : String.join("_", new LinkedHashSet<>(types))),
        () -> {
          String parameters =
              IntStream.range(0, types.size())
                  .mapToObj(i -> types.get(i) + " " + "abcd".charAt(i))
                  .collect(Collectors.joining(", "));
          String[] forms = code.split(" ## ", -1);
          String body =
              forms.length == 1
                  ? statements(code)
                  : "#ifdef KILN_PTX\n"
                      + statements(forms[1])
                      + "#else\n"
                      + statements(forms[0])
                      + "#endif\n";
          // Rusticl crashes on a function that both reads an image and asks for its format.
          boolean inline = builtin.parameters().stream().anyMatch(Type::isHandle);
          return (inline ? "__attribute__((always_inline))\nstatic " : "static ")
              + file.types.of(builtin.result())
              + " $NAME("
              + parameters
              + ") {\n"
              + body
              + "}\n";
        });
  }

  private static String statements(String code) {
    return "  "
        + (code.endsWith(";")
            ? code.replaceAll("; (?![^(]*\\) \\{|[^{]*})", ";\n  ").replace("} ", "}\n  ")
            : "return " + code + ";")
        + "\n";
  }

  /** Division or remainder of integers, which in C may trap on the least value and -1. */
  String integerDivision(Operator operator, Primitive type) {
    boolean quotient = operator == Operator.DIVIDE;
    return define(
        "kiln_" + (quotient ? "divide_" : "remainder_") + type.javaName(),
        () ->
            ("static $T $NAME($T a, $T b) {\n  return b == -1 ? "
                    + (quotient ? "($T) -(u$T) a : a / b" : "0 : a % b")
                    + ";\n}\n")
                .replace("$T", type.javaName()));
  }

  /** Java's cast of a float or a double to int or long. */
  String saturation(Primitive from, Primitive to) {
    String limit = "0x1p" + (8 * to.bytes() - 1) + (from == Primitive.FLOAT ? "f" : "");
    // NVIDIA has an instruction that saturates, and would make branches of the comparisons.
    return define(
        "kiln_" + from.javaName() + "_to_" + to.javaName(),
        () ->
            """
            static $T $NAME($F a) {
            #ifdef __NV_CL_C_VERSION
              $T whole = convert_$T_sat(a);
              return a != a ? 0 : whole;
            #else
              return a != a ? 0 : a >= $LIMIT ? $CAPS_MAX : a <= -$LIMIT ? $CAPS_MIN : ($T) a;
            #endif
            }
            """
                .replace("$T", to.javaName())
                .replace("$F", from.javaName())
                .replace("$LIMIT", limit)
                .replace("$CAPS", to.name()));
  }

  /** The name of OpenCL's barrier, which is mended for PoCL. */
  String barrier() {
    define(
        "kiln_apart",
        () ->
            """
            // PoCL may send the whole group one way where a branch follows a barrier at once, or where the
            // barriers before and in a loop are merged. A call that becomes no code keeps them apart.
            #if defined(POCL_DEVICE_ADDRESS_BITS) && (defined(__x86_64__) || defined(__aarch64__)) && !defined(barrier)
            __attribute__((nomerge)) void $NAME(void) __asm__("llvm.sideeffect");
            #define barrier(fences) (barrier(fences), $NAME())
            #endif
            """);
    return "barrier";
  }

  /** What ends a turn of a loop with barriers, unless a barrier does. */
  String endOfTurn() {
    return define(
        "kiln_end_of_turn",
        () ->
            """
            // PoCL needs all items to start a loop's next turn from one place. This call becomes no code.
            #if defined(POCL_DEVICE_ADDRESS_BITS) && (defined(__x86_64__) || defined(__aarch64__))
            __attribute__((nomerge)) void $NAME(void) __asm__("llvm.sideeffect");
            #else
            #define $NAME()
            #endif
            """);
  }

  /** The barrier of a kernel that a CPU runs in rounds. It comes with their start and their end. */
  String roundBarrier() {
    return define(
        "KILN_BARRIER",
        () ->
            """
            // A CPU's driver mishandles barriers that a group may skip. There each one becomes a jump to
            // a single barrier, after which the item goes on from the line that it left.
            #if defined(__x86_64__) || defined(__aarch64__)
            #define $NAME_IN_ROUNDS
            #define $NAME_BEGIN for (int kiln_line = 0; kiln_line >= 0;) { switch (kiln_line) { default:
            #define $NAME(fences) do { kiln_line = __LINE__; goto kiln_wait; case __LINE__:; } while (0)
            #define $NAME_ON_CPU(fences) $NAME(fences)
            #define $NAME_END(fences) kiln_line = -1; } kiln_wait: barrier(fences); }
            #else
            #define $NAME_BEGIN
            #define $NAME(fences) barrier(fences)
            #define $NAME_ON_CPU(fences)
            #define $NAME_END(fences)
            #endif
            """);
  }

  /** A macro that asks for a loop to be unrolled. */
  String unroll(int times) {
    return define(
        times == Stmt.Loop.WHOLE ? "KILN_UNROLL" : "KILN_UNROLL_" + times,
        () ->
            """
        // Unrolling hides a GPU's wait for memory. A CPU's driver may warn that it cannot do it.
        #if defined(__x86_64__) || defined(__aarch64__)
        #define $NAME
        #else
        #define $NAME _Pragma("unroll$TIMES")
        #endif
        """
                .replace("$TIMES", times == Stmt.Loop.WHOLE ? "" : " " + times));
  }

  /** The macro round each of the {@link Merges}. */
  String merged() {
    return define(
        "KILN_MERGED",
        () ->
            """
            // With AVX-512, LLVM can miscompile a choice of merged bits. A zero that it cannot see prevents that.
            #if defined(KILN_RUSTICL)
            #define $NAME(bits) ((bits) + (int) (get_work_dim() >> 2))
            #elif defined(__AVX512F__)
            __attribute__((weak, visibility("hidden"))) constant int kiln_zero = 0;
            #define $NAME(bits) ((bits) + kiln_zero)
            #else
            #define $NAME(bits) (bits)
            #endif
            """);
  }

  /** The macro that makes an int of a narrower integer. */
  String widened() {
    return define(
        "KILN_INT",
        () ->
            """
            // Rusticl spoils a constant that meets a widened value after a branch, unless a zero hides the widening.
            #ifdef KILN_RUSTICL
            #define $NAME(narrow) ((narrow) + (int) (get_work_dim() >> 2))
            #else
            #define $NAME(narrow) ((int) (narrow))
            #endif
            """);
  }

  /** The function round an int that is about to be cut to 16 bits. */
  String whole() {
    return define(
        "kiln_whole",
        () ->
            """
            // NVIDIA's negation in 16 bits turns -32768 into 32768. A move keeps the work in 32.
            static int $NAME(int a) {
            #ifdef __NV_CL_C_VERSION
              asm("mov.b32 %0, %0;" : "+r"(a));
            #endif
              return a;
            }
            """);
  }

  String firstFault() {
    return define(
        "kiln_first_fault",
        () ->
            """
        // Whether this is the first fault of a launch, which may then write its values.
        static bool $NAME(global int *fault, int site, int x, int y, int z) {
          if (atomic_cmpxchg(fault, 0, site + 1) != 0) {
            return false;
          }
          fault[1] = x;
          fault[2] = y;
          fault[3] = z;
          return true;
        }
        """);
  }

  String fault() {
    return define(
        "kiln_fault",
        () ->
            """
        // Keeps the first fault of a launch: its site, its work-item and two values.
        static void $NAME(global int *fault, int site, int x, int y, int z, int a, int b) {
          if (atomic_cmpxchg(fault, 0, site + 1) == 0) {
            fault[1] = x;
            fault[2] = y;
            fault[3] = z;
            fault[4] = a;
            fault[5] = b;
          }
        }
        """);
  }

  /**
   * The function for a method of {@code Atomics}, which takes a pointer and the method's values.
   */
  String atomic(AtomicOperation operation, Memory memory) {
    if (memory.element().bytes() < Integer.BYTES) {
      return narrowSwap(memory);
    }
    return switch (operation) {
      case ADD_IN_HALVES, AND_IN_HALVES, OR_IN_HALVES, XOR_IN_HALVES -> inHalves(operation, memory);
      case ADD -> atomic(operation, memory, "add", false);
      case MIN, MAX, AND, OR, XOR -> atomic(operation, memory, operation.method(), true);
      case EXCHANGE -> atomic(operation, memory, "xchg", false);
      case COMPARE_AND_EXCHANGE -> atomic(operation, memory, "cmpxchg", false);
    };
  }

  /** By OpenCL's function of that name, which for longs may be in the extended set. */
  private String atomic(AtomicOperation operation, Memory memory, String name, boolean extended) {
    Primitive type = (Primitive) memory.element();
    boolean wide = type.bytes() == Long.BYTES;
    if (wide) {
      enableAtomics("base");
    }
    if (extended && type == Primitive.LONG) {
      enableAtomics("extended");
    }
    String prefix = wide ? "atom_" : "atomic_";
    return !type.isFloating()
        ? prefix + name
        : define(
            "kiln_atomic_"
                + operation.method()
                + "_"
                + CTypes.space(memory)
                + "_"
                + type.javaName(),
            () ->
                floatingAtomic(operation, type)
                    .replace("$SWAP", prefix + "cmpxchg")
                    .replace("$OWN", prefix + name)
                    .replace("$FIRST", nativeAdd(operation, memory))
                    .replace("$S", CTypes.space(memory))
                    .replace("$T", type.javaName())
                    .replace("$I", wide ? "long" : "int"));
  }

  private void enableAtomics(String level) {
    define("cl_khr_int64_" + level + "_atomics", () -> "#pragma OPENCL EXTENSION $NAME : enable\n");
  }

  /**
   * The only atomic on bytes and shorts: compareAndExchange, through the word round the element.
   */
  private String narrowSwap(Memory memory) {
    return define(
        "kiln_atomic_swap_" + CTypes.space(memory) + "_" + memory.element().javaName(),
        () ->
            """
     static $T $NAME($S $T *p, $T expected, $T value) {
       int lane = (size_t) p % 4 / sizeof($T);
       $S uint *word = ($S uint *) (p - lane);
       union { uint all; $T lanes[4 / sizeof($T)]; } seen, next;
       seen.all = atomic_or(word, 0u);
       while (seen.lanes[lane] == expected && expected != value) {
         uint old = next.all = seen.all;
         next.lanes[lane] = value;
         seen.all = atomic_cmpxchg(word, old, next.all);
         if (seen.all == old) break;
       }
       return seen.lanes[lane];
     }
     """
                .replace("$S", CTypes.space(memory))
                .replace("$T", file.types.stored(memory.element())));
  }

  /**
   * NVIDIA adds floats in one instruction, where many items that swap at one address take seconds.
   * It flushes subnormal floats, which cannot show beside so large a value.
   */
  private static String nativeAdd(AtomicOperation operation, Memory memory) {
    if (operation != AtomicOperation.ADD || !memory.isBuffer()) {
      return "";
    }
    boolean wide = memory.element() == Primitive.DOUBLE;
    return """
     #if KILN_PTX >= 60
       if ($EXACT) {
         $T old;
         asm volatile("atom.global.add.$KIND %0, [%1], %2;" : "=$R"(old) : "l"(p), "$R"(value) : "memory");
         return old;
       }
     #endif
     """
        .replace("$EXACT", wide ? "true" : "fabs(value) >= 0x1p-100f")
        .replace("$KIND", wide ? "f64" : "f32")
        .replace("$R", wide ? "d" : "f");
  }

  /** Whichever item makes the low half of a sum wrap carries to the high one. */
  private String inHalves(AtomicOperation operation, Memory memory) {
    return define(
        "kiln_atomic_" + operation.method() + "_halves_" + CTypes.space(memory),
        () ->
            """
            static void $NAME($S long *p, long value) {
              uint low = (uint) value, high = (uint) (value >> 32);
              $LOW;
            }
            """
                .replace(
                    "$LOW",
                    operation == AtomicOperation.ADD_IN_HALVES
                        ? "high += atomic_add(($S uint *) p, low) > ~low;\n  if (high != 0) $HIGH"
                        : "atomic_$OP(($S uint *) p, low);\n  $HIGH")
                .replace("$HIGH", "atomic_$OP(($S uint *) p + 1, high)")
                .replace("$OP", operation.method())
                .replace("$S", CTypes.space(memory)));
  }

  private String floatingAtomic(AtomicOperation operation, Primitive type) {
    return switch (operation) {
      case EXCHANGE ->
          "static $T $NAME($S $T *p, $T value) {\n  return as_$T($OWN(($S $I *) p, as_$I(value)));\n}\n";
      case COMPARE_AND_EXCHANGE ->
          "static $T $NAME($S $T *p, $T expected, $T value) {\n  return as_$T($OWN(($S $I *) p, as_$I(expected), as_$I(value)));\n}\n";
      default ->
          """
          static $T $NAME($S $T *p, $T value) {
          $FIRST  $I seen = $SWAP(($S $I *) p, ($I) 0, ($I) 0), old;
            do {
              old = seen;
              seen = $SWAP(($S $I *) p, old, as_$I($NEW));
            } while (seen != old);
            return as_$T(old);
          }
          """
              .replace(
                  "$NEW",
                  operation == AtomicOperation.ADD
                      ? "as_$T(old) + value"
                      : builtin(Builtins.math(operation.method(), type, 2))
                          + "(as_$T(old), value)");
    };
  }
}
