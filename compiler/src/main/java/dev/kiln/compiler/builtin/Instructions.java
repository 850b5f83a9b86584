package dev.kiln.compiler.builtin;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Type;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The methods of {@code dev.kiln.math} for which a device has an instruction that its compiler
 * would not find in their code. They stay helpers in the IR, so all but the printer see only their
 * Java.
 */
public final class Instructions {
  private static final String PACKAGE = Type.KILN + "math.";

  // Hardware keeps no payload of a NaN. Halves pass through bytes, which may alias any type.
  private static final Map<String, String> CODE =
      Map.of(
          "Half.toFloat",
          """
          #ifdef KILN_PTX
            float value;
            asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(a));
          #else
            char2 bytes = as_char2(a);
            float value = vload_half(0, (const half *) &bytes);
          #endif
            return value == value ? value : as_float((uint) a << 13 | 0x7FC00000);
          """,
          "Half.fromFloat",
          """
          #ifdef KILN_PTX
            short bits;
            asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(a));
          #else
            char2 bytes;
            vstore_half_rte(a, 0, (half *) &bytes);
            short bits = as_short(bytes);
          #endif
            return a == a ? bits : (short) ((as_int(a) >> 16 & 0x8000) | (as_int(a) >> 13 & 0x7FFF) | 0x200);
          """,
          "Bytes.dot",
          """
          #if KILN_PTX >= 61
            int sum;
            asm("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(c));
            return sum;
          #else
            int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
            return (int) ((uint) c + (products.x + products.y + products.z + products.w));
          #endif
          """,
          "Bytes.pack",
          "  return as_int(a);\n",
          "Bytes.packShort",
          "  return as_short(a);\n",
          "Bytes.unpack",
          "  return as_char4(a);\n");

  /** The line that restores a NaN's payload, which a fast kernel does without. */
  private static final Pattern PAYLOAD = Pattern.compile("return \\w+ == \\w+ \\? (\\w+) : .*");

  private Instructions() {}

  /** The OpenCL C of the method that starts there, over the parameters {@code a} to {@code c}. */
  public static Optional<String> code(Position method, boolean fast) {
    return code(method)
        .map(exact -> fast ? PAYLOAD.matcher(exact).replaceFirst("return $1;") : exact);
  }

  /** The same for an exact kernel. */
  public static Optional<String> code(Position method) {
    return method.owner().startsWith(PACKAGE)
        ? Optional.ofNullable(
            CODE.get(method.owner().substring(PACKAGE.length()) + "." + method.method()))
        : Optional.empty();
  }
}
