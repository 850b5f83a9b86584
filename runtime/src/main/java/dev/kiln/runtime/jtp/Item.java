package dev.kiln.runtime.jtp;

import dev.kiln.Range;
import dev.kiln.Subgroup;
import dev.kiln.WorkItem;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.spi.Span;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;

/** One thread's place in a range: the span that it runs, and the work-item that it has reached. */
final class Item implements Span, WorkItem {
  /** Carries a fault out of a kernel's loop. */
  static final class Faulted extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Fault fault;

    Faulted(Fault fault) {
      super(null, null, false, false);
      this.fault = fault;
    }

    Fault fault() {
      return fault;
    }
  }

  /** The number of the local array through which items exchange values. */
  private static final int SHUFFLED = -1;

  private final Range range;
  private final Map<Integer, Object> locals;
  private final Runnable barrier;
  final Runnable laneBarrier;
  private final int subgroup;
  private final int[] group = new int[3];

  /** The indexes of the group's first item. */
  private final int[] base = new int[3];

  private int from;
  private int to;
  private int x;
  private int y;
  private int z;

  /** The map holds the local arrays; threads that run one group share it. */
  Item(
      Range range,
      int subgroup,
      Map<Integer, Object> locals,
      Runnable barrier,
      Runnable laneBarrier) {
    this.range = range;
    this.subgroup = subgroup;
    this.locals = locals;
    this.barrier = barrier;
    this.laneBarrier = laneBarrier;
  }

  /** The number of items in a group of a range. */
  static int groupSize(Range range) {
    return range.group(0) * range.group(1) * range.group(2);
  }

  /** Moves to a span of the range. */
  Item span(int first, int length, int y, int z) {
    from = first;
    to = first + length;
    this.y = y;
    this.z = z;
    return this;
  }

  /** Moves to a group. Groups are numbered with dimension 0 changing fastest. */
  void enterGroup(long number) {
    long rest = number;
    for (int d = 0; d < 3; d++) {
      group[d] = (int) (rest % groupCount(d));
      rest /= groupCount(d);
      base[d] = range.offset(d) + group[d] * range.group(d);
    }
  }

  /** Makes the next use of each local array find a new one, of zeros. */
  void dropLocalMemory() {
    locals.clear();
  }

  /** Moves to a span of the current group, whose items are numbered like the groups. */
  Item spanOfGroup(int first, int length) {
    int row = first / range.group(0);
    return span(
        base[0] + first % range.group(0),
        length,
        base[1] + row % range.group(1),
        base[2] + row / range.group(1));
  }

  @Override
  public int from() {
    return from;
  }

  @Override
  public int to() {
    return to;
  }

  @Override
  public int index(int dimension) {
    return globalId(dimension);
  }

  @Override
  public WorkItem item(int index) {
    x = index;
    return this;
  }

  @Override
  public <A> A local(int number, Class<A> type, int... lengths) {
    return type.cast(locals.computeIfAbsent(number, unused -> newArray(type, lengths)));
  }

  @Override
  public RuntimeException fault(int index, Throwable thrown) {
    return new Faulted(new Fault.Thrown(List.of(index, y, z), thrown));
  }

  @Override
  public int globalId(int dimension) {
    return dimension == 0 ? x : dimension == 1 ? y : dimension == 2 ? z : 0;
  }

  @Override
  public int localId(int dimension) {
    return exists(dimension) ? globalId(dimension) - base[dimension] : 0;
  }

  @Override
  public int groupId(int dimension) {
    return exists(dimension) ? group[dimension] : 0;
  }

  @Override
  public int globalSize(int dimension) {
    return exists(dimension) ? range.size(dimension) : 1;
  }

  @Override
  public int localSize(int dimension) {
    return exists(dimension) ? range.group(dimension) : 1;
  }

  @Override
  public int groupCount(int dimension) {
    return globalSize(dimension) / localSize(dimension);
  }

  @Override
  public void barrier() {
    barrier.run();
  }

  @Override
  public Subgroup subgroup() {
    return new ThreadLanes(this, subgroup);
  }

  @Override
  public int shuffle(int value, int from) {
    return exchange(value, Math.floorMod(from, items()), barrier);
  }

  /** Offers a value and takes that of another item, among those that a barrier holds. */
  int exchange(int value, int from, Runnable among) {
    int[] values = local(SHUFFLED, int[].class, items());
    values[number()] = value;
    among.run();
    int result = values[from];
    among.run();
    return result;
  }

  /** Its number in the group. */
  int number() {
    return localId(0) + localSize(0) * (localId(1) + localSize(1) * localId(2));
  }

  int items() {
    return groupSize(range);
  }

  private static boolean exists(int dimension) {
    return dimension >= 0 && dimension < 3;
  }

  private static Object newArray(Class<?> type, int[] lengths) {
    Class<?> element = type;
    while (element.isArray()) {
      element = element.getComponentType();
    }
    return Array.newInstance(element, lengths);
  }
}
