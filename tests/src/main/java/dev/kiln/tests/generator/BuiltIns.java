package dev.kiln.tests.generator;

import java.util.List;

/**
 * Calls of library methods whose results Java fixes to the bit. {@code #} and a descriptor letter
 * stand for an operand. None can show the sign or the payload of a NaN.
 */
final class BuiltIns {
  private static final List<String> BOOLEAN =
      calls(
          """
          Float.isNaN(#F); Float.isInfinite(#F); Float.isFinite(#F)
          Double.isNaN(#D); Double.isInfinite(#D); Double.isFinite(#D)""");
  private static final List<String> INT =
      calls(
          """
          Math.abs(#I); Math.min(#I, #I); Math.max(#I, #I); Math.round(#F)
          Math.floorDiv(#I, #I | 1); Math.floorMod(#I, #I | 1); Math.floorMod(#J, #I | 1)
          Math.addExact(#S, #C); Math.multiplyExact(#S, #C); Math.getExponent(#F)
          Integer.bitCount(#I); Integer.numberOfLeadingZeros(#I); Integer.numberOfTrailingZeros(#I)
          Integer.reverse(#I); Integer.reverseBytes(#I); Integer.signum(#I)
          Integer.rotateLeft(#I, #I); Integer.rotateRight(#I, #I); Integer.highestOneBit(#I)
          Integer.lowestOneBit(#I); Integer.compare(#I, #I); Integer.compareUnsigned(#I, #I)
          Integer.divideUnsigned(#I, #I | 1); Integer.remainderUnsigned(#I, #I | 1)
          Long.bitCount(#J); Long.numberOfLeadingZeros(#J); Long.numberOfTrailingZeros(#J)
          Long.signum(#J); Long.compare(#J, #J); Long.compareUnsigned(#J, #J)
          Float.compare(#F, #F); Double.compare(#D, #D); Float.floatToIntBits(#F)
          Byte.toUnsignedInt(#B); Short.toUnsignedInt(#S)""");
  private static final List<String> LONG =
      calls(
          """
          Math.abs(#J); Math.min(#J, #J); Math.max(#J, #I); Math.round(#D)
          Math.floorDiv(#J, #J | 1); Math.floorMod(#J, #J | 1); Math.multiplyHigh(#J, #J)
          Math.multiplyFull(#I, #I); Long.reverse(#J); Long.reverseBytes(#J)
          Long.rotateLeft(#J, #I); Long.rotateRight(#J, #I); Long.highestOneBit(#J)
          Long.divideUnsigned(#J, #J | 1); Long.remainderUnsigned(#J, #J | 1)
          Integer.toUnsignedLong(#I); Double.doubleToLongBits(#D)""");
  private static final List<String> FLOAT =
      calls(
          """
          Math.abs(#F); Math.min(#F, #F); Math.max(#F, #F); Math.signum(#F); Math.fma(#F, #F, #F)
          ((float) Math.sqrt(#F)); ((float) Math.floor(#F)); ((float) Math.ceil(#F))
          ((float) Math.rint(#F)); Math.copySign(#F, (float) #I); Math.ulp(#F); Math.nextUp(#F)
          Float.intBitsToFloat(#I); ((float) Math.sqrt(#I)); ((float) Math.abs(#D))""");
  private static final List<String> DOUBLE =
      calls(
          """
          Math.abs(#D); Math.min(#D, #D); Math.max(#D, #F); Math.signum(#D); Math.fma(#D, #D, #D)
          Math.sqrt(#D); Math.sqrt(#F); Math.floor(#D); Math.ceil(#D); Math.rint(#D)
          Math.copySign(#D, (double) #J); Math.ulp(#D); Math.nextDown(#D)
          Double.longBitsToDouble(#J)""");
  private static final List<String> FAULTING =
      calls(
          """
          Math.addExact(#I, #I); Math.subtractExact(#I, #B); Math.multiplyExact(#I, #B)
          Math.negateExact(#I); Math.incrementExact(#I); Math.toIntExact(#J); Math.absExact(#I)
          Math.floorMod(#I, #I)""");

  private BuiltIns() {}

  static String pick(Type result, Dice dice) {
    return switch (result) {
      case BOOLEAN -> dice.pick(BOOLEAN);
      case BYTE, CHAR -> "((" + result + ") " + dice.pick(INT) + ")";
      case SHORT -> "Short.reverseBytes(#S)";
      case INT -> dice.pick(dice.percent(3) ? FAULTING : INT);
      case LONG -> dice.pick(LONG);
      case FLOAT -> dice.pick(FLOAT);
      case DOUBLE -> dice.pick(DOUBLE);
    };
  }

  static Type operand(char descriptor) {
    return Type.ALL.get("ZBSCIJFD".indexOf(descriptor));
  }

  private static List<String> calls(String table) {
    return List.of(table.split("; |\n", -1));
  }
}
