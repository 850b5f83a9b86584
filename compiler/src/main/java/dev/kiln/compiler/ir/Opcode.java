package dev.kiln.compiler.ir;

import java.util.List;

/**
 * An instruction of a device's matrix unit. A warp is 32 neighbouring threads, and a word is an
 * int.
 *
 * @param constants what the instruction is specialised for
 */
public record Opcode(Op op, TileStep.Format format, List<Integer> constants) {
  /** Each takes the addresses of its places, and changes at most the first. */
  public enum Op {
    /** Rounds two values into a word. */
    PACK,
    /** Rounds the given number of values, one or sixteen bytes' worth, into local memory. */
    PUT,
    /** Four threads with a word of each of four blocks trade them, and each stores one block. */
    TRADE,
    /** Takes a value from the thread whose number differs in the given bits. */
    SWAP,
    /** Starts to copy the given number of bytes to local memory. */
    COPY,
    /** Closes a batch of copies. */
    COMMIT_COPIES,
    /** Waits for all but the given number of batches. */
    AWAIT_COPIES,
    /** Lets products of four warps see what this thread wrote to local memory. */
    PUBLISH,
    /**
     * A warp describes a matrix in global memory for its own use, for boxes of the given columns
     * and rows. It takes the first element; the columns, rows and stride; and local memory to work
     * in.
     */
    DESCRIBE,

    /**
     * Starts to copy a box of the given bytes to local memory, with zeros past the edges. It takes
     * a description, the first column and row, and a gate, which stays shut until the box is there.
     */
    LOAD_BOX,
    /** Makes a gate at which the given number of threads arrive in each round. */
    CREATE_GATE,
    /** Says that this thread's boxes for the round have all been started. */
    ARRIVE,
    /** Waits for a gate to open in an even or odd round. */
    AWAIT_GATE,
    DESTROY_GATE,
    /** A warp loads four blocks of 8 x 16 bytes, transposed if the constant is 1. */
    LOAD_BLOCKS,
    /** A warp adds a product of words or doubles to 16 x 8 sums. */
    WARP_PRODUCT,
    /** Comes before products of four warps. */
    BEGIN_PRODUCTS,
    /**
     * Four warps start to add a product to 64 rows of sums. The constants are the columns, and for
     * each factor the bytes of a panel's line (0 for words in registers) and the bytes between its
     * panels (0 if its lines run along the depth).
     */
    GROUP_PRODUCT,
    COMMIT_PRODUCTS,
    AWAIT_PRODUCTS,
    /** Keeps a driver from moving the uses of a register past this point. */
    PIN
  }
}
