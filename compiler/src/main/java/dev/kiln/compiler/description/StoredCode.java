package dev.kiln.compiler.description;

/**
 * The {@code @KernelCode} of a top-level class.
 *
 * @param hash leaves out positions and the wording of errors, so that a new comment makes no kernel
 *     stale
 * @param unit its methods, which only the processor decodes
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record StoredCode(String hash, byte[] unit) {}
