package dev.kiln.runtime.layout;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Java arrays that lie end to end in a buffer, and so move in one copy. */
public final class Run {
  /** Elements of a one-dimensional Java array, from an index on, and the position of the first. */
  public record Piece(Object array, int index, int length, int position) {
    /** All of an array. */
    public Piece(Object array, int position) {
      this(array, 0, Array.getLength(array), position);
    }

    /** Some of its elements. */
    public Piece part(int offset, int count) {
      return new Piece(array, index + offset, count, position + offset);
    }

    /** Its elements, in a new array. */
    public Object copy() {
      Object copy = Array.newInstance(array.getClass().componentType(), length);
      System.arraycopy(array, index, copy, 0, length);
      return copy;
    }
  }

  /** Stands in for the plain copy between a block of a piece and a buffer of just its bytes. */
  public interface Mover {
    void move(Piece block, ByteBuffer bytes);
  }

  /** Handles the elements of one array, which start {@code done} elements into the window. */
  public interface Part {
    void accept(Object array, int from, int count, int done);
  }

  /** Each piece is cut into blocks of this size for a {@link Mover}. They stay in the cache. */
  public static final int BLOCK_BYTES = 16 << 10;

  private final List<Piece> pieces;
  private final @Nullable Mover mover;
  private final int[] positions;
  private final int to;

  private Run(List<Piece> pieces, @Nullable Mover mover) {
    this.mover = mover;
    this.pieces = pieces;
    positions = new int[pieces.size()];
    Arrays.setAll(positions, i -> pieces.get(i).position());
    to = positions[positions.length - 1] + pieces.get(positions.length - 1).length();
  }

  /** A run of one piece, which is not empty. */
  public static Run of(Piece piece) {
    return new Run(List.of(piece), null);
  }

  /** The pieces of a host array that has the shape of a placement. */
  public static List<Piece> pieces(HostArray host, Placement placement) {
    var pieces = new ArrayList<Piece>(host.leaves().size());
    for (int i = 0; i < host.leaves().size(); i++) {
      pieces.add(new Piece(host.leaves().get(i), placement.position(i)));
    }
    return pieces;
  }

  /** Joins pieces into as few runs as it can, leaving out empty ones and repeats. */
  public static List<Run> join(List<Piece> pieces) {
    if (pieces.size() == 1 && pieces.get(0).length() > 0) {
      return List.of(of(pieces.get(0)));
    }
    var sorted = new ArrayList<>(pieces);
    sorted.removeIf(piece -> piece.length() == 0);
    sorted.sort(Comparator.comparingInt(Piece::position));
    var runs = new ArrayList<Run>();
    var current = new ArrayList<Piece>();
    for (Piece piece : sorted) {
      if (!current.isEmpty()) {
        Piece last = current.get(current.size() - 1);
        if (last.equals(piece)) {
          continue;
        }
        if (last.position() + last.length() != piece.position()) {
          runs.add(new Run(current, null));
          current = new ArrayList<>();
        }
      }
      current.add(piece);
    }
    if (!current.isEmpty()) {
      runs.add(new Run(current, null));
    }
    return runs;
  }

  /** The bytes of all the elements of some runs. */
  public static long bytes(List<Run> runs, ElementType type) {
    long count = 0;
    for (Run run : runs) {
      count += run.count();
    }
    return count * type.size();
  }

  public List<Piece> pieces() {
    return pieces;
  }

  /** The position of the first element. */
  public int from() {
    return positions[0];
  }

  /** The position after the last element. */
  public int to() {
    return to;
  }

  public int count() {
    return to - from();
  }

  /** The same elements, for a back end that packs them into buffers. */
  public Run movedBy(Mover other) {
    return new Run(pieces, other);
  }

  public boolean hasMover() {
    return mover != null;
  }

  /** The last position, up to the given one, at which a copy may be cut. */
  public int cutAt(ElementType type, long position) {
    if (position >= to || mover == null) {
      return (int) Math.min(position, to);
    }
    int start = positions[indexOf((int) position)];
    return (int) (position - (position - start) % (BLOCK_BYTES / type.size()));
  }

  /** Stores the elements from a position on at the start of a buffer. */
  public void pack(ElementType type, int position, int count, ByteBuffer target) {
    visit(type, position, count, target, (p, to) -> type.put(p.array, p.index, p.length, to, 0));
  }

  /** Loads the elements from a position on from the start of a buffer. */
  public void unpack(ElementType type, int position, int count, ByteBuffer source) {
    visit(type, position, count, source, (p, in) -> type.get(in, 0, p.array, p.index, p.length));
  }

  private void visit(ElementType type, int position, int count, ByteBuffer bytes, Mover plain) {
    int most = mover == null ? count : BLOCK_BYTES / type.size();
    for (int i = indexOf(position), done = 0; done < count; ) {
      Piece piece = pieces.get(i);
      int from = position + done - piece.position();
      int length = Math.min(piece.length() - from, Math.min(most, count - done));
      ByteBuffer own = bytes.slice(done * type.size(), length * type.size());
      (mover == null ? plain : mover).move(piece.part(from, length), own);
      done += length;
      i += from + length == piece.length() ? 1 : 0;
    }
  }

  private int indexOf(int position) {
    int found = Arrays.binarySearch(positions, position);
    return found >= 0 ? found : -found - 2;
  }
}
