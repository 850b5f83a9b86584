package dev.kiln.examples.llama;

/** How GGUF stores a block of weights. {@link PlainLlama#weight} spells out each layout. */
enum Format {
  F32(0, 32, 128),
  F16(1, 32, 64),
  Q4_0(2, 32, 18),
  Q4_1(3, 32, 20),
  Q5_0(6, 32, 22),
  Q5_1(7, 32, 24),
  Q8_0(8, 32, 34),
  Q4_K(12, 256, 144),
  Q5_K(13, 256, 176),
  Q6_K(14, 256, 210);

  /** Its number in a file. */
  final int id;

  final int weights;
  final int bytes;

  Format(int id, int weights, int bytes) {
    this.id = id;
    this.weights = weights;
    this.bytes = bytes;
  }

  boolean quantised() {
    return this != F32 && this != F16;
  }

  /** Where in a block the half float lies that scales it. */
  int scaleAt() {
    return this == Q6_K ? 208 : 0;
  }

  /** Whether a second half float follows the scale, and shifts the weights. */
  boolean shifted() {
    return this == Q4_1 || this == Q5_1 || this == Q4_K || this == Q5_K;
  }
}
