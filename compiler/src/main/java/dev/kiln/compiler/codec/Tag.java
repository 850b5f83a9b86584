package dev.kiln.compiler.codec;

/** What follows in a stream. Those with parts take them from the values just before. */
enum Tag {
  NULL,
  FALSE,
  TRUE,
  INT,
  LONG,
  BIG,
  TEXT,
  BYTES,
  LIST,
  MAP,
  CONSTANT,
  OBJECT,
  AGAIN
}
