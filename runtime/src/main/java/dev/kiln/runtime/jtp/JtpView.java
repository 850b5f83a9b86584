package dev.kiln.runtime.jtp;

import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Bytes as other numbers. Java's arrays cannot share memory, so each access converts a block at a
 * time.
 */
final class JtpView extends JtpStorage {
  private static final int BLOCK = 4096;

  private final JtpStorage bytes;

  JtpView(JtpStorage bytes, ElementType numbers) {
    super(numbers, List.of());
    this.bytes = bytes;
  }

  @Override
  public int count() {
    return bytes.count() / type().size();
  }

  @Override
  public boolean hasLeaves() {
    return false;
  }

  @Override
  void visit(int position, int length, Run.Part part) {
    inBlocks(position, length, false, part);
  }

  @Override
  void overwrite(int position, int length, Run.Part part) {
    inBlocks(position, length, true, part);
  }

  private void inBlocks(int position, int length, boolean writes, Run.Part part) {
    ElementType type = type();
    Object block = Array.newInstance(type.javaType(), Math.min(length, BLOCK));
    for (int done = 0; done < length; done += BLOCK) {
      int count = Math.min(length - done, BLOCK);
      int first = (position + done) * type.size();
      ByteBuffer leaf = ByteBuffer.wrap((byte[]) bytes.leaf(first));
      if (writes) {
        part.accept(block, 0, count, done);
        type.put(block, 0, count, leaf, bytes.offset(first));
      } else {
        type.get(leaf, bytes.offset(first), block, 0, count);
        part.accept(block, 0, count, done);
      }
    }
  }
}
