package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Type;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A value that is no sum or product of others. Two are the same only if they are one object. */
final class Symbol {
  /** How far the items agree on a value. */
  enum Spread {
    /** It is the same throughout the launch. */
    FIXED,
    /** It changes from one iteration of a loop to the next, in the same way for all items. */
    REPEATED,
    VARYING
  }

  final int number;
  final Spread spread;

  /** What makes it of its operands: an operator, an id, a memory or a mere name. */
  final Object operation;

  final List<Polynomial> operands;

  /** Where it lies, if {@link #valid} holds. */
  @Nullable Interval range;

  @Nullable Term valid;

  /** Whether the host knows it, so that both ends of its range are its value. */
  boolean exact;

  /** Whether it is arithmetic on ids, of a kind that can tell one item from all others. */
  boolean followsId;

  /** Whether it rests on a test that may hold for just one item. */
  boolean singlesOut;

  /**
   * Whether it rests on an element that differs among the items, or says as little about its item.
   */
  boolean followsData;

  /** The memories that a loop read to find it. */
  Set<Memory> searched = Set.of();

  /** Whether a test chose it, or a value that went into it. */
  boolean isChosen;

  /** Whether it counts the iterations of a loop that only its test ends. */
  boolean isTurn;

  /** What a loop that is not counted adds to it in each iteration. */
  @Nullable Polynomial step;

  /** The element {@code start[i]}, if a loop takes it from there to before {@code start[i + 1]}. */
  @Nullable Symbol segment;

  /** The index of an element, in the form that an {@link Access} has it. */
  @Nullable Polynomial asRow;

  Symbol(int number, Spread spread, Object operation, List<Polynomial> operands) {
    this.number = number;
    this.spread = spread;
    this.operation = operation;
    this.operands = operands;
  }

  /** The operator that makes it, on operands of any type. */
  @Nullable Operator operator() {
    Object first = operation instanceof List<?> parts ? parts.get(0) : operation;
    return first instanceof Operator operator ? operator : null;
  }

  /** Whether it is what a load gives. */
  boolean isElement() {
    return operation instanceof List<?> load
        && load.get(0) instanceof Memory
        && load.get(1) instanceof Type;
  }

  /** That of an element. */
  Memory memory() {
    return (Memory) ((List<?>) operation).get(0);
  }

  boolean moves() {
    return spread != Spread.FIXED;
  }

  boolean isId() {
    return operation instanceof Expr.Id && !exact;
  }

  /** Whether it stands for the distance between the rows of a matrix, which no row reaches. */
  boolean isRowPitch() {
    return operation instanceof Integer;
  }

  /** Whether it is the quotient or the remainder of an id and a number that the host knows. */
  boolean isPartOf(Symbol id) {
    return range != null
        && operation instanceof Operator operator
        && operator.isDivision()
        && operands.get(0).equals(Polynomial.of(id));
  }
}
