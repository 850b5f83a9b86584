package dev.kiln.processor.opencl;

import dev.kiln.processor.ir.Build;
import dev.kiln.processor.ir.Expr;
import dev.kiln.processor.ir.Stmt;
import dev.kiln.processor.ir.Variable;
import dev.kiln.processor.ir.Walk;
import dev.kiln.processor.type.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Prints what the lanes of a subgroup do together. The runtime's build options choose among PTX,
 * OpenCL's subgroup extensions and local memory.
 */
final class SubgroupSupport {
  // The extensions promise neither a width nor which items are neighbours, so a group checks both.
  private static final String CODE =
      """
      // Subgroups. An item is a number in the group; `direct` says whether its lanes can reach each other.
      #if defined(KILN_SUBGROUPS_PTX)
      static bool kiln_subgroups(local int *scratch, int item, int width) {
        return true;
      }
      static int kiln_shuffle(local int *scratch, bool direct, int item, int width, int value, int lane) {
        int taken;
        asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, -1;"
            : "=r"(taken) : "r"(value), "r"(lane), "r"((32 - width) << 8 | 31));
        return taken;
      }
      static int kiln_ballot(local int *scratch, bool direct, int item, int width, int vote) {
        uint votes;
        asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
            : "=r"(votes) : "r"(vote));
        return votes >> (item & 31 & -width) & ~0u >> (32 - width);
      }
      #define kiln_lane_barrier(direct, fences) asm volatile("bar.warp.sync -1;" ::: "memory")
      #else
      #ifdef KILN_SUBGROUPS_KHR
      #pragma OPENCL EXTENSION cl_khr_subgroups : enable
      #define kiln_lane_barrier(direct, fences) if (direct) sub_group_barrier(fences); else barrier(fences)
      #else
      #define kiln_lane_barrier(direct, fences) barrier(fences)
      #endif
      static bool kiln_subgroups(local int *scratch, int item, int width) {
        bool direct = false;
      #ifdef KILN_SUBGROUPS_KHR
        int size = get_max_sub_group_size();
        if (item == 0) scratch[0] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (size % width != 0 || item != get_sub_group_id() * size + get_sub_group_local_id()) {
          atomic_and(scratch, 0);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        direct = scratch[0];
        barrier(CLK_LOCAL_MEM_FENCE);
      #endif
        return direct;
      }
      static int kiln_shuffle(local int *scratch, bool direct, int item, int width, int value, int lane) {
      #ifdef KILN_SUBGROUPS_KHR
        if (direct) return sub_group_shuffle(value, (get_sub_group_local_id() & -width) + lane);
      #endif
        scratch[item] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        int taken = scratch[(item & -width) + lane];
        barrier(CLK_LOCAL_MEM_FENCE);
        return taken;
      }
      static int kiln_ballot(local int *scratch, bool direct, int item, int width, int vote) {
        uint votes = (uint) (vote != 0) << (item & (width - 1));
      #ifdef KILN_SUBGROUPS_KHR
        if (direct) {
          for (int step = 1; step < width; step *= 2) votes |= sub_group_shuffle_xor(votes, step);
          return votes;
        }
      #endif
        scratch[item] = votes;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int lane = 0; lane < width; lane++) votes |= scratch[(item & -width) + lane];
        barrier(CLK_LOCAL_MEM_FENCE);
        return votes;
      }
      #endif
      """;

  private static final String DIRECT = "kiln_direct";

  private final SourceFile file;

  SubgroupSupport(SourceFile file) {
    this.file = file;
  }

  /** The statement that starts an entry whose lanes exchange anything. */
  Optional<String> prologue(List<Stmt> body, ExpressionWriter expressions) {
    return Walk.statements(body).stream()
        .filter(Stmt.Exchange.class::isInstance)
        .map(Stmt.Exchange.class::cast)
        .findFirst()
        .map(
            first ->
                "bool %s = %s(%s, %s, %s);"
                    .formatted(
                        DIRECT,
                        file.support.define("kiln_subgroups", () -> CODE),
                        expressions.name(first.scratch()),
                        expressions.text(first.item()),
                        first.width()));
  }

  /** Any number but 0 is a vote, and making it 1 first would cost a GPU two instructions. */
  private static Expr asNumber(Expr operand) {
    return operand instanceof Expr.Binary test
            && test.operator() == Operator.NOT_EQUAL
            && test.right().equals(Build.ZERO)
        ? test.left()
        : operand;
  }

  /** A statement without its semicolon. */
  String call(Stmt.Exchange exchange, ExpressionWriter expressions, String fences) {
    Variable result = exchange.result();
    if (result == null) {
      return "kiln_lane_barrier(" + DIRECT + ", " + fences + ")";
    }
    List<String> arguments =
        new ArrayList<>(
            List.of(
                expressions.name(exchange.scratch()),
                DIRECT,
                expressions.text(exchange.item()),
                String.valueOf(exchange.width())));
    exchange.operands().forEach(operand -> arguments.add(expressions.text(asNumber(operand))));
    return "%s = kiln_%s(%s)"
        .formatted(
            expressions.name(result),
            exchange.kind().name().toLowerCase(Locale.ROOT),
            String.join(", ", arguments));
  }
}
