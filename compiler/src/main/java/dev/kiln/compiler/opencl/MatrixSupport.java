package dev.kiln.compiler.opencl;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.type.Operator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints an instruction of NVIDIA's matrix units as a function round its PTX. */
public final class MatrixSupport {
  /**
   * Stands before each instruction that only the target {@code sm_90a} has. The driver builds for
   * {@code sm_90}, so they are comments until the runtime has edited its output.
   */
  public static final String HIDDEN = "//sm_90a ";

  /** Local memory that instructions read starts where its pattern of banks does. */
  static final int ALIGNMENT = 1024;

  private final SourceFile file;
  private final Opcode opcode;
  private final TileStep.Format format;
  private final List<Expr.Load> places;

  MatrixSupport(SourceFile file, Stmt.Instruction instruction) {
    this.file = file;
    opcode = instruction.opcode();
    places = instruction.expressions().stream().map(Expr.Load.class::cast).toList();
    format = opcode.format();
  }

  /** A statement without its semicolon. */
  String call(ExpressionWriter expressions) {
    return define() + "(" + list(places.size(), i -> argument(places.get(i), expressions)) + ")";
  }

  private String argument(Expr.Load place, ExpressionWriter expressions) {
    Memory memory = place.memory();
    if (!isNumber(memory)) {
      return expressions.address(memory, place.index()).text();
    }
    Code bytes = expressions.code(Build.times(place.index(), memory.element().bytes()));
    return Code.infix(
            Code.primary(expressions.name(memory)).cast("size_t").cast("uint"), Operator.ADD, bytes)
        .text();
  }

  /** PTX takes local addresses as numbers, and a driver would work out pointers in 64 bits. */
  private boolean isNumber(Memory memory) {
    return memory.space() == Memory.Space.LOCAL && opcode.op() != Opcode.Op.PUT;
  }

  /**
   * Gives the name of the function, whose parameters are {@code to} and then {@code a} to {@code
   * c}.
   */
  private String define() {
    String name =
        Stream.of(
                Stream.of("kiln", opcode.op()),
                places.stream().limit(1).map(unused -> format),
                opcode.constants().stream())
            .flatMap(words -> words.map(String::valueOf))
            .collect(Collectors.joining("_"))
            .toLowerCase(Locale.ROOT);
    String parameters =
        list(
            places.size(),
            i -> {
              Memory memory = places.get(i).memory();
              String type =
                  isNumber(memory)
                      ? "uint "
                      : "%s %s%s *"
                          .formatted(
                              CTypes.space(memory),
                              i == 0 ? "" : "const ",
                              file.types.stored(memory.element()));
              return type + List.of("to", "a", "b", "c").get(i);
            });
    return file.support.define(
        name,
        () ->
            "__attribute__((always_inline))\nstatic void $NAME("
                + (places.isEmpty() ? "void" : parameters)
                + ") {\n"
                + body().indent(2)
                + "}\n");
  }

  private String body() {
    return switch (opcode.op()) {
      case PACK -> "to[0] = " + word(0) + ";";
      case PUT -> put();
      case TRADE -> trade();
      case SWAP -> swap();
      case COPY ->
          asm(
              "cp.async.%s.shared.global [%%0], [%%1], %s"
                  .formatted(constant(0) == 16 ? "cg" : "ca", constant(0)),
              "rl",
              "to",
              "a");
      case COMMIT_COPIES -> bare("cp.async.commit_group");
      case AWAIT_COPIES -> bare("cp.async.wait_group " + constant(0));
      case PUBLISH -> bare("fence.proxy.async.shared::cta");
      case DESCRIBE -> describe();

      case LOAD_BOX ->
          asm("mbarrier.expect_tx.shared::cta.b64 [%0], " + constant(0), "r", "c")
              + asm(
                  HIDDEN
                      + "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4]",
                  "rlrrr",
                  "to",
                  "a",
                  "b[0]",
                  "b[1]",
                  "c");
      case CREATE_GATE -> asm("mbarrier.init.shared::cta.b64 [%0], " + constant(0), "r", "to");
      case ARRIVE -> asm("mbarrier.arrive.shared::cta.b64 _, [%0]", "r", "to");
      case AWAIT_GATE ->
          asm(
              "{ .reg .pred open; again: mbarrier.try_wait.parity.shared::cta.b64 open, [%0], %1; @!open bra again; }",
              "rr", "to", "a[0]");
      case DESTROY_GATE -> asm("mbarrier.inval.shared::cta.b64 [%0]", "r", "to");
      case LOAD_BLOCKS ->
          "asm volatile(\"ldmatrix.sync.aligned.m8n8.x4%s.shared.b16 %s, [%%4];\"\n    : %s : \"r\"(%s) : \"memory\");"
              .formatted(
                  constant(0) == 1 ? ".trans" : "", operands(0, 4), bound("=r", "to", 0, 4), "a");
      case WARP_PRODUCT -> warpProduct();
      case BEGIN_PRODUCTS -> bare(HIDDEN + "wgmma.fence.sync.aligned");
      case GROUP_PRODUCT -> groupProduct();
      case COMMIT_PRODUCTS -> bare(HIDDEN + "wgmma.commit_group.sync.aligned");
      case AWAIT_PRODUCTS -> bare(HIDDEN + "wgmma.wait_group.sync.aligned " + constant(0));
      case PIN -> "asm volatile(\"\" : " + sums(0, 1) + " :: \"memory\");";
    };
  }

  /** The n-th word of the values at {@code a}. */
  private String word(int n) {
    return switch (format) {
      case HALF, BFLOAT16 -> "%s(a[%s], a[%s])".formatted(pair(), 2 * n, 2 * n + 1);
      case TF32 ->
          "a[%1$s] != a[%1$s] ? 0x7FC00000 : (as_uint(a[%1$s]) + 0x1000) & ~0x1FFF".formatted(n);
      case BYTE -> "as_int((char4) (%s))".formatted(list(4, i -> "(char) a[" + (4 * n + i) + "]"));
      case FLOAT, DOUBLE, INT -> throw new IllegalArgumentException("Not rounded: " + format);
    };
  }

  private String pair() {
    return file.support.define(
        "kiln_two_" + type(),
        () ->
            """
            static int $NAME(float low, float high) {
              int word;
              asm("cvt.rn.%sx2.f32 %%0, %%1, %%2;" : "=r"(word) : "f"(high), "f"(low));
              return word;
            }
            """
                .formatted(type()));
  }

  private String put() {
    if (format == TileStep.Format.DOUBLE) {
      return constant(0) == 1 ? "to[0] = a[0];" : "*(local double2 *) to = (double2) (a[0], a[1]);";
    } else if (constant(0) > 1) {
      return "*(local int4 *) to = (int4) (" + list(4, n -> "\n    (int) (" + word(n) + ")") + ");";
    }
    return switch (format.packed) {
      case SHORT -> "to[0] = (short) " + pair() + "(a[0], 0);";
      case FLOAT -> "to[0] = as_float((int) (" + word(0) + "));";
      default -> "to[0] = (char) a[0];";
    };
  }

  private String trade() {
    return """
        bool odd = get_local_id(0) & 1, upper = get_local_id(0) & 2;
        int4 w = (int4) (a[0], a[1], a[2], a[3]);
        int first = SHUFFLE(odd ? w.x : w.y, 1), second = SHUFFLE(odd ? w.z : w.w, 1);
        w = odd ? (int4) (first, w.y, second, w.w) : (int4) (w.x, first, w.z, second);
        first = SHUFFLE(upper ? w.x : w.z, 2), second = SHUFFLE(upper ? w.y : w.w, 2);
        *(global int4 *) to = upper ? (int4) (first, second, w.z, w.w) : (int4) (w.x, w.y, first, second);
        """
        .replace("SHUFFLE", shuffle());
  }

  private String swap() {
    String call = shuffle() + "(%s, " + constant(0) + ")";
    return format == TileStep.Format.DOUBLE
        ? "int2 bits = as_int2(a[0]);\nto[0] = as_double((int2) (%s, %s));"
            .formatted(call.formatted("bits.x"), call.formatted("bits.y"))
        : "to[0] = as_%s(%s);".formatted(format.value.javaName(), call.formatted("as_int(a[0])"));
  }

  private String shuffle() {
    return file.support.define(
        "kiln_butterfly",
        () ->
            """
            static int $NAME(int value, int bits) {
              int taken;
              asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(taken) : "r"(value), "r"(bits));
              return taken;
            }
            """);
  }

  private String describe() {
    int bytes = format.packed.bytes();
    String fields =
        field("global_address", "%1", "l", "a")
            + field("global_dim", "0, %1", "r", "b[0]")
            + field("global_dim", "1, %1", "r", "b[1]")
            + field("global_stride", "0, %1", "l", bytes + "L * b[2]")
            + field("rank", "1", "")
            + field("box_dim", "0, " + constant(0), "")
            + field("box_dim", "1, " + constant(1), "")
            + field("element_stride", "0, 1", "")
            + field("element_stride", "1, 1", "")
            + field("elemtype", "" + Integer.numberOfTrailingZeros(bytes), "")
            + field(
                "swizzle_mode", "" + Integer.numberOfTrailingZeros(constant(0) * bytes / 16), "");
    return asm("st.shared.b32 [%0], 0", "r", "c + 4 * ((uint) get_local_id(0) & 31)")
        + bare("bar.warp.sync -1")
        + "if ((get_local_id(0) & 31) == 0) {\n"
        + fields.indent(2)
        + "}\n"
        + bare("bar.warp.sync -1")
        + asm(
            HIDDEN
                + "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128",
            "lr",
            "to",
            "c")
        + asm(HIDDEN + "fence.proxy.tensormap::generic.acquire.gpu [%0], 128", "l", "to");
  }

  private static String field(String name, String value, String letter, String... operand) {
    return asm(
        "%stensormap.replace.tile.%s.shared::cta.b1024.b%s [%%0], %s"
            .formatted(HIDDEN, name, letter.equals("l") ? 64 : 32, value),
        "r" + letter,
        Stream.concat(Stream.of("c"), Stream.of(operand)).toArray(String[]::new));
  }

  private String warpProduct() {
    boolean doubles = format == TileStep.Format.DOUBLE;
    String kind = doubles ? "d" : "r";
    String whole =
        "asm volatile(\"mma.sync.aligned.m16n8k%s.row.col.%s.%s %s, %s, %s, %4$s;\"\n    : %s\n    : %s, %s);\n"
            .formatted(
                depth(),
                types(),
                sumType(),
                operands(0, 4),
                operands(4, 4),
                operands(8, 2),
                sums(0, 4),
                bound(kind, "a", 0, 4),
                bound(kind, "b", 0, 2));
    if (!doubles) {
      return whole;
    }
    var quarters = new StringBuilder();
    for (int n = 0; n < 4; n++) {
      quarters.append(
          "asm volatile(\"mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%%0, %%1}, {%%2}, {%%3}, {%%0, %%1};\"\n    : %s : \"d\"(a[%s]), \"d\"(b[%s]));\n"
              .formatted(sums(n % 2 * 2, 2), n, n / 2));
    }
    return "#if KILN_PTX >= 90\n" + whole + "#else\n" + quarters + "#endif";
  }

  private String groupProduct() {
    int sums = constant(0) / 2;
    boolean words = constant(1) == 0;
    String turned =
        (words ? "" : ", " + Integer.signum(constant(2))) + ", " + Integer.signum(constant(4));
    String options =
        switch (format.packed) {
          case SHORT -> ", 1, 1" + turned;
          case FLOAT -> ", 1, 1";
          default -> "";
        };
    return "asm volatile(\"%swgmma.mma_async.sync.aligned.m64n%sk%s.%s \"\n    \"%s, %s, %%%s, 1%s;\"\n    : %s\n    : %s, %s);"
        .formatted(
            HIDDEN,
            constant(0),
            depth(),
            types(),
            operands(0, sums),
            words ? operands(sums, 4) : "%" + sums,
            sums + (words ? 4 : 1),
            options,
            sums(0, sums),
            words ? bound("r", "a", 0, 4) : descriptor("a", 1),
            descriptor("b", 3));
  }

  /**
   * In units of 16 bytes: an address, the way to the next panel, and that to the next eight lines.
   */
  private String descriptor(String place, int first) {
    long line = constant(first);
    long permutation = 1L + Long.numberOfTrailingZeros(128 / line);
    long fields =
        (Math.max(1L, constant(first + 1) / 16) << 16) | ((line / 2) << 32) | (permutation << 62);
    return "\"l\"(as_ulong((uint2) ((%s >> 4) + 0x%X, 0x%XU)))"
        .formatted(place, (int) fields, fields >>> 32);
  }

  private int depth() {
    return Math.max(8, 32 / format.packed.bytes());
  }

  private String types() {
    return String.join(".", sumType(), type(), type());
  }

  private String type() {
    return switch (format) {
      case HALF -> "f16";
      case BFLOAT16 -> "bf16";
      case TF32 -> "tf32";
      case BYTE -> "s8";
      case FLOAT, DOUBLE, INT -> sumType();
    };
  }

  private String sumType() {
    return (format.value.isFloating() ? "f" : "s") + 8 * format.value.bytes();
  }

  private String sums(int first, int count) {
    return bound(
        format.value.isFloating() ? "+" + format.value.javaName().charAt(0) : "+r",
        "to",
        first,
        count);
  }

  private int constant(int position) {
    return opcode.constants().get(position);
  }

  /** An instruction with a letter for the register of each operand, which may touch any memory. */
  private static String asm(String instruction, String letters, String... operands) {
    return "asm volatile(\"%s\"%s:: %s : \"memory\");\n"
        .formatted(
            instruction.endsWith("}") ? instruction : instruction + ";",
            operands.length > 1 ? "\n    " : " ",
            list(operands.length, i -> "\"" + letters.charAt(i) + "\"(" + operands[i] + ")"));
  }

  private static String bare(String instruction) {
    return asm(instruction, "");
  }

  private static String operands(int first, int count) {
    return "{" + list(count, i -> "%" + (first + i)) + "}";
  }

  private static String bound(String constraint, String place, int first, int count) {
    return list(
        count,
        i ->
            "%s\"%s\"(%s[%s])"
                .formatted(i > 0 && i % 6 == 0 ? "\n      " : "", constraint, place, first + i));
  }

  private static String list(int count, IntFunction<String> item) {
    return IntStream.range(0, count)
        .mapToObj(item)
        .collect(Collectors.joining(", "))
        .replace(" \n", "\n");
  }
}
