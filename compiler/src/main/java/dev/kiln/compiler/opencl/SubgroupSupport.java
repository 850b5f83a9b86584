package dev.kiln.compiler.opencl;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Prints what the lanes of a subgroup do together. The runtime's build options choose among PTX,
 * AMD's instructions, OpenCL's subgroup extensions and local memory.
 */
final class SubgroupSupport {
  private static final String CODE =
      """
      // Subgroups. An item is a number in the group.
      #if defined(KILN_SUBGROUPS_PTX)
      #ifdef KILN_SUBGROUPS_DIVERGE
      #define kiln_members(item, width) (~0u >> (32 - (width)) << ((item) & 31 & -(width)))
      #else
      #define kiln_members(item, width) ~0u
      #endif
      static int kiln_shuffle(local int *scratch, int item, int width, int value, int lane) {
        int taken;
        asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, %4;"
            : "=r"(taken) : "r"(value), "r"(lane), "r"((32 - width) << 8 | 31), "r"(kiln_members(item, width)));
        return taken;
      }
      static int kiln_ballot(local int *scratch, int item, int width, int vote) {
        uint votes;
        asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
            : "=r"(votes) : "r"(vote), "r"(kiln_members(item, width)));
        return votes >> (item & 31 & -width) & ~0u >> (32 - width);
      }
      #define kiln_lane_barrier(item, width, fences) \\
          asm volatile("bar.warp.sync %0;" :: "r"(kiln_members(item, width)) : "memory")
      #elif defined(KILN_SUBGROUPS_KHR) || (defined(KILN_SUBGROUPS_AMD) && defined(__AMDGCN__))
      #ifdef KILN_SUBGROUPS_KHR
      #define kiln_lane get_sub_group_local_id()
      #define kiln_take sub_group_shuffle
      #define kiln_lane_barrier(item, width, fences) sub_group_barrier(fences)
      #else
      #define kiln_lane __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
      #define kiln_take(value, lane) __builtin_amdgcn_ds_bpermute(4 * (lane), value)
      #define kiln_lane_barrier(item, width, fences) (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"), \\
          __builtin_amdgcn_wave_barrier(), __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront"))
      #endif
      static int kiln_shuffle(local int *scratch, int item, int width, int value, int lane) {
        return kiln_take(value, (kiln_lane & -width) + lane);
      }
      static int kiln_ballot(local int *scratch, int item, int width, int vote) {
        uint votes = (uint) (vote != 0) << (item & (width - 1));
        for (int step = 1; step < width; step *= 2) votes |= kiln_take(votes, kiln_lane ^ step);
        return votes;
      }
      #else
      static int kiln_shuffle(local int *scratch, int item, int width, int value, int lane) {
        scratch[item] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        int taken = scratch[(item & -width) + lane];
        barrier(CLK_LOCAL_MEM_FENCE);
        return taken;
      }
      static int kiln_ballot(local int *scratch, int item, int width, int vote) {
        uint votes = 0;
        scratch[item] = vote != 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int lane = 0; lane < width; lane++) votes |= (uint) scratch[(item & -width) + lane] << lane;
        barrier(CLK_LOCAL_MEM_FENCE);
        return votes;
      }
      #define kiln_lane_barrier(item, width, fences) barrier(fences)
      #endif
      #ifdef KILN_SUBGROUPS_KHR
      #define KILN_LANES __attribute__((intel_reqd_sub_group_size(32)))
      #else
      #define KILN_LANES
      #endif
      """;

  private final SourceFile file;

  SubgroupSupport(SourceFile file) {
    this.file = file;
  }

  /** The line before an entry; empty unless its lanes exchange something. */
  String attribute(List<Stmt> body) {
    return Walk.has(body, Stmt.Exchange.class)
        ? file.support.define("KILN_LANES", () -> CODE) + "\n"
        : "";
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
      return "kiln_lane_barrier(%s, %s, %s)"
          .formatted(expressions.text(exchange.item()), exchange.width(), fences);
    }
    List<String> arguments =
        new ArrayList<>(
            List.of(
                expressions.name(exchange.scratch()),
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
