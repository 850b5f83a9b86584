package dev.kiln.runtime.check;

/** Java's operators on registers, which hold an integer's value or a float's raw bits. */
final class Arithmetic {
  private Arithmetic() {}

  static long apply(Op op, long a, long b) {
    return switch (op) {
      case MOVE -> a;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case REM -> a % b;
      case LT -> bit(a < b);
      case LE -> bit(a <= b);
      case EQ -> bit(a == b);
      case NE -> bit(a != b);
      case IADD -> (int) (a + b);
      case ISUB -> (int) (a - b);
      case IMUL -> (int) (a * b);
      case IDIV -> (int) a / (int) b;
      case ISHL -> (int) a << (int) b;
      case ISHR -> (int) a >> (int) b;
      case IUSHR -> (int) a >>> (int) b;
      case LADD -> a + b;
      case LSUB -> a - b;
      case LMUL -> a * b;
      case LDIV -> a / b;
      case LSHL -> a << b;
      case LSHR -> a >> b;
      case LUSHR -> a >>> b;
      case FADD -> bits(asFloat(a) + asFloat(b));
      case FSUB -> bits(asFloat(a) - asFloat(b));
      case FMUL -> bits(asFloat(a) * asFloat(b));
      case FDIV -> bits(asFloat(a) / asFloat(b));
      case FREM -> bits(asFloat(a) % asFloat(b));
      case FLT -> bit(asFloat(a) < asFloat(b));
      case FLE -> bit(asFloat(a) <= asFloat(b));
      case FEQ -> bit(asFloat(a) == asFloat(b));
      case FNE -> bit(asFloat(a) != asFloat(b));
      case DADD -> doubleBits(asDouble(a) + asDouble(b));
      case DSUB -> doubleBits(asDouble(a) - asDouble(b));
      case DMUL -> doubleBits(asDouble(a) * asDouble(b));
      case DDIV -> doubleBits(asDouble(a) / asDouble(b));
      case DREM -> doubleBits(asDouble(a) % asDouble(b));
      case DLT -> bit(asDouble(a) < asDouble(b));
      case DLE -> bit(asDouble(a) <= asDouble(b));
      case DEQ -> bit(asDouble(a) == asDouble(b));
      case DNE -> bit(asDouble(a) != asDouble(b));
      case TOBYTE -> (byte) a;
      case TOSHORT -> (short) a;
      case TOCHAR -> (char) a;
      case TOINT -> (int) a;
      case L2F -> bits((float) a);
      case L2D -> doubleBits((double) a);
      case F2I -> (int) asFloat(a);
      case F2L -> (long) asFloat(a);
      case F2D -> doubleBits(asFloat(a));
      case D2I -> (int) asDouble(a);
      case D2L -> (long) asDouble(a);
      case D2F -> bits((float) asDouble(a));
      default -> throw new IllegalArgumentException(op + " is no operator");
    };
  }

  static float asFloat(long bits) {
    return Float.intBitsToFloat((int) bits);
  }

  static double asDouble(long bits) {
    return Double.longBitsToDouble(bits);
  }

  static long bits(float value) {
    return Float.floatToRawIntBits(value);
  }

  static long doubleBits(double value) {
    return Double.doubleToRawLongBits(value);
  }

  static long bit(boolean value) {
    return value ? 1 : 0;
  }
}
