package dev.kiln.kernels.topk;

/**
 * What a call asks for.
 *
 * @param flip 0 for the largest, or -1 for the smallest: a mask that reverses the order of ranks
 */
public record Rows(int rows, int columns, int k, int flip) {}
