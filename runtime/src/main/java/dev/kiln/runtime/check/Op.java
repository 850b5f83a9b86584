package dev.kiln.runtime.check;

/** The instructions of the stored code, whose names are part of its format. */
enum Op {
  JUMP(1),
  IF(1),
  UNLESS(1),
  CALL(1),
  BACK,
  END,
  INDEX(2),
  NEED(1),
  FAULT(1),
  BUILTIN(1),
  ALLOCATE(1),
  ROW(2),
  LOAD(2),
  STORE(2),
  PEEK(2),
  UPDATE(2),
  READ(2),
  SAMPLE(2),
  WRITE(2),
  BARRIER(1),
  SUBBARRIER(1),
  MEET(1),
  SHUFFLE(1),
  BALLOT(1),
  MOVE,
  AND,
  OR,
  XOR,
  REM,
  LT,
  LE,
  EQ,
  NE,
  IADD,
  ISUB,
  IMUL,
  IDIV,
  ISHL,
  ISHR,
  IUSHR,
  LADD,
  LSUB,
  LMUL,
  LDIV,
  LSHL,
  LSHR,
  LUSHR,
  FADD,
  FSUB,
  FMUL,
  FDIV,
  FREM,
  FLT,
  FLE,
  FEQ,
  FNE,
  DADD,
  DSUB,
  DMUL,
  DDIV,
  DREM,
  DLT,
  DLE,
  DEQ,
  DNE,
  TOBYTE,
  TOSHORT,
  TOCHAR,
  TOINT,
  L2F,
  L2D,
  F2I,
  F2L,
  F2D,
  D2I,
  D2L,
  D2F;

  /** How many plain numbers come before its operands. */
  final int numbers;

  Op() {
    this(0);
  }

  Op(int numbers) {
    this.numbers = numbers;
  }

  /** Whether an item waits here for the rest of its group. */
  boolean waits() {
    return compareTo(BARRIER) >= 0 && compareTo(BALLOT) <= 0;
  }

  /** Whether it changes the memory that its first number names. */
  boolean writes() {
    return this == STORE || this == UPDATE || this == WRITE;
  }
}
