package dev.kiln.runtime.layout;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Java arrays that lie end to end in a buffer, and so move in one copy. */
public final class Run {
  /** Elements of a one-dimensional Java array, from an index on, and the position of the first. */
  public record Piece(Object array, int index, int length, int position) {
    /** All of an array. */
    public Piece(Object array, int position) {
      this(array, 0, Array.getLength(array), position);
    }
  }

  /** Handles the elements of one array, which start {@code done} elements into the window. */
  public interface Part {
    void accept(Object array, int from, int count, int done);
  }

  private final List<Piece> pieces;
  private final int[] positions;
  private final int to;

  private Run(List<Piece> pieces) {
    this.pieces = pieces;
    positions = new int[pieces.size()];
    Arrays.setAll(positions, i -> pieces.get(i).position());
    to = positions[positions.length - 1] + pieces.get(positions.length - 1).length();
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
      return List.of(new Run(List.of(pieces.get(0))));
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
          runs.add(new Run(current));
          current = new ArrayList<>();
        }
      }
      current.add(piece);
    }
    if (!current.isEmpty()) {
      runs.add(new Run(current));
    }
    return runs;
  }

  /** The bytes of all the elements of some runs. */
  public static long bytes(List<Run> runs, ElementType type) {
    long count = 0;
    for (Run run : runs) {
      count += run.to() - run.from();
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

  /** Stores the elements from a position on at the start of a buffer. */
  public void pack(ElementType type, int position, int count, ByteBuffer target) {
    visit(position, count, (a, from, n, done) -> type.put(a, from, n, target, done * type.size()));
  }

  /** Loads the elements from a position on from the start of a buffer. */
  public void unpack(ElementType type, int position, int count, ByteBuffer source) {
    visit(position, count, (a, from, n, done) -> type.get(source, done * type.size(), a, from, n));
  }

  private void visit(int position, int count, Part part) {
    int found = Arrays.binarySearch(positions, position);
    int done = 0;
    for (int i = found >= 0 ? found : -found - 2; done < count; i++) {
      Piece piece = pieces.get(i);
      int from = position + done - piece.position();
      int length = Math.min(piece.length() - from, count - done);
      part.accept(piece.array(), piece.index() + from, length, done);
      done += length;
    }
  }
}
