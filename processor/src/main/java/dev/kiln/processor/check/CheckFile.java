package dev.kiln.processor.check;

import dev.kiln.compiler.ir.Kernel;
import dev.kiln.processor.tree.Words;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.zip.CRC32;

/** The checker's code for the kernels of one class. */
public final class CheckFile {
  private static final String HEADER = "kiln-check 1 ";

  private final StringBuilder text = new StringBuilder();

  public void add(Kernel kernel) {
    text.append("kernel ").append(Words.escape(kernel.name())).append('\n');
    new KernelWriter(kernel).writeTo(text);
  }

  /** Adds the Java twin of hand-written code, if it is not in the kernel language. */
  public void addUnseen(Kernel outline) {
    text.append("unseen ").append(Words.escape(outline.name())).append('\n');
  }

  /** Its checksum covers the description too, whose numbers of inputs and sites it uses. */
  public String text(String description) {
    var checksum = new CRC32();
    checksum.update((description + text).getBytes(StandardCharsets.US_ASCII));
    return HEADER + HexFormat.of().toHexDigits((int) checksum.getValue()) + "\n" + text;
  }
}
