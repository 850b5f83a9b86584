package dev.kiln.kernels.fft;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Runs passes as {@link FloatTiles}, each with the tile that {@link TileCost} likes best. */
final class GpuForm implements Form {
  /** More than this would leave room for too few groups, even where a device offers it. */
  private static final int MOST_LOCAL_BYTES = 48 << 10;

  /** Groups of 512 and 1024 with fewer values to an item were slower. */
  private static final List<Integer> GROUPS = List.of(128, 256);

  /** An item has 255 registers, and needs half of them for other things than its values. */
  private static final int MOST_VALUE_BYTES = 512;

  private record Key(int length, Access access) {}

  record Choice(Tile tile, TileMemory memory) {}

  private final int elementBytes;
  private final int capacity;
  private final Recent<Key, Choice> choices = new Recent<>();
  private final Recent<Integer, Optional<Choice>> roundTrips = new Recent<>();

  GpuForm(Device device, int elementBytes) {
    this.elementBytes = elementBytes;
    capacity =
        (int) (Math.min(device.localMemory(), MOST_LOCAL_BYTES) - RESERVED_BYTES) / elementBytes;
  }

  @Override
  public double cost(int length, Access access) {
    var cost = new TileCost(access, elementBytes);
    return best(length, access).map(cost::of).orElse(Double.POSITIVE_INFINITY);
  }

  @Override
  public <A> Event start(
      Launches<A> launches,
      Pass pass,
      Scaling scaling,
      DeviceArray<A> in,
      DeviceArray<A> out,
      Event... after) {
    Access access = Access.of(pass);
    Choice choice =
        choices.get(
            new Key(pass.length(), access),
            () -> padded(best(pass.length(), access).orElseThrow(), access));
    return launches.tiles(pass, choice.tile, choice.memory, scaling, in, out, after);
  }

  /** A tile that can transform rows of a length and then transform the results, if there is one. */
  Optional<Choice> roundTrip(int length) {
    var rows = new Access(false, false);
    return roundTrips.get(
        length, () -> best(length, rows, Tile::keepsSeats).map(tile -> padded(tile, rows)));
  }

  private Choice padded(Tile tile, Access access) {
    return new Choice(tile, TileMemory.padded(tile, access, elementBytes, capacity));
  }

  Optional<Tile> best(int length, Access access) {
    return best(length, access, tile -> true);
  }

  private Optional<Tile> best(int length, Access access, Predicate<Tile> suits) {
    List<Tile> tiles = new ArrayList<>();
    for (List<Integer> radices : factorisations(length, Tile.MOST_STAGES)) {
      for (int items : itemCounts(length, radices)) {
        for (int group : GROUPS) {
          // Whole sectors of memory matter more than a full group.
          int lines = group / items;
          lines -= access.stridedIn() && lines > 4 ? lines % 4 : 0;
          for (int rounds = 1;
              rounds <= (access.stridedIn() == access.stridedOut() ? 2 : 1);
              rounds++) {
            var tile = new Tile(radices, items, lines, rounds);
            if (lines > 0 && lines % rounds == 0 && fits(tile)) {
              tiles.add(tile);
              break;
            }
          }
        }
      }
    }
    return tiles.stream()
        .filter(suits)
        .min(Comparator.comparingDouble(new TileCost(access, elementBytes)::of));
  }

  private boolean fits(Tile tile) {
    return 2 * elementBytes * tile.values() <= MOST_VALUE_BYTES
        && TileMemory.least(tile) <= capacity;
  }

  /** The ordered ways to write a length as up to some number of radices. */
  private static List<List<Integer>> factorisations(int length, int stages) {
    List<List<Integer>> ways = new ArrayList<>();
    if (Radices.isRadix(length)) {
      ways.add(List.of(length));
    }
    for (int radix = Math.min(Radices.LARGEST, length / 2); radix > 1 && stages > 1; radix--) {
      if (length % radix == 0 && Radices.isRadix(radix)) {
        for (List<Integer> rest : factorisations(length / radix, stages - 1)) {
          List<Integer> way = new ArrayList<>(List.of(radix));
          way.addAll(rest);
          ways.add(way);
        }
      }
    }
    return ways;
  }

  /** The fewest items that do some stage in one, two or three turns. */
  private static Set<Integer> itemCounts(int length, List<Integer> radices) {
    var counts = new TreeSet<Integer>();
    for (int radix : radices) {
      for (int turns = 1; turns <= 3; turns++) {
        counts.add((length / radix + turns - 1) / turns);
      }
    }
    return counts;
  }
}
