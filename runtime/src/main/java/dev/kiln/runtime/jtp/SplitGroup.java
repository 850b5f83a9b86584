package dev.kiln.runtime.jtp;

import dev.kiln.Range;
import dev.kiln.compiler.ir.PrintLog;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.layout.Shape;
import java.util.Arrays;
import java.util.List;

/**
 * The base of the classes that the processor writes for kernels with barriers. An instance runs one
 * group at a time, on one thread. Those classes are stored in users' jars, so all that they use
 * here is part of their format.
 */
abstract class SplitGroup {
  private static final int FIRST_ID = 0;
  private static final int GROUP_ID = 3;
  private static final int GLOBAL_SIZE = 6;
  private static final int LOCAL_SIZE = 9;
  private static final int GROUP_COUNT = 12;

  /** Five values of the current group, each for three dimensions. */
  final int[] ids = new int[15];

  /** The number of items in a group. */
  int items;

  @SuppressWarnings("NullAway.Init") // Set by open, so that a stored constructor takes nothing.
  private Launch launch;

  private Object[] arguments = {};

  /** Reads the inputs and allocates local and private memory. */
  abstract void bind();

  /** Runs the current group. */
  abstract void run();

  final void open(Launch launch, Object[] arguments) {
    this.launch = launch;
    this.arguments = arguments;
    Range range = launch.range();
    items = Item.groupSize(range);
    for (int d = 0; d < 3; d++) {
      ids[GLOBAL_SIZE + d] = range.size(d);
      ids[LOCAL_SIZE + d] = range.group(d);
      ids[GROUP_COUNT + d] = range.size(d) / range.group(d);
    }
    bind();
  }

  /** Groups are numbered with dimension 0 changing fastest. */
  final void runGroups(long first, long end) {
    long rest = first;
    for (int d = 0; d < 3; d++) {
      moveTo(d, (int) (rest % ids[GROUP_COUNT + d]));
      rest /= ids[GROUP_COUNT + d];
    }
    for (long group = first; group < end; group++) {
      run();
      int d = 0;
      while (d < 2 && ids[GROUP_ID + d] + 1 == ids[GROUP_COUNT + d]) {
        moveTo(d++, 0);
      }
      moveTo(d, ids[GROUP_ID + d] + 1);
    }
  }

  /** The Java array of an input. */
  final Object array(int input) {
    if (input == PrintLog.among(launch.kernel().inputs())) {
      return ((JtpStorage) launch.array(input).storage()).leaf(0);
    }

    return input < arguments.length && !launch.isNull(input)
        ? arguments[input]
        : launch.value(input);
  }

  /** The innermost arrays of an array of arrays. */
  final Object leaves(int input) {
    return Rows.leaves(shape(input), (Object[]) array(input));
  }

  /** Its table of rows. */
  final Object rows(int input) {
    return Rows.table(shape(input), (Object[]) array(input));
  }

  /** How far a position in it is shifted right to give a leaf. */
  final int shift(int input) {
    return Rows.shift(shape(input));
  }

  /** The length of an array or of local memory. */
  final int length(int input) {
    return launch.length(input);
  }

  /** The bits of a value, or of the component of a record at a path of positions. */
  final long bits(int input, int[] path) {
    return Scalars.bits(Scalars.at(launch.value(input), Arrays.stream(path).boxed().toList()));
  }

  /** What to throw when an item of the current group, numbered like the groups, faults. */
  final RuntimeException fault(int site, int item, int first, int second) {
    return fault(site, item, new int[] {first, second});
  }

  final RuntimeException fault(int site, int item, int[] values) {
    int row = item / ids[LOCAL_SIZE];
    List<Integer> indexes =
        List.of(
            ids[FIRST_ID] + item % ids[LOCAL_SIZE],
            ids[FIRST_ID + 1] + row % ids[LOCAL_SIZE + 1],
            ids[FIRST_ID + 2] + row / ids[LOCAL_SIZE + 1]);
    return new Item.Faulted(
        new Fault.AtSite(indexes, site, Arrays.stream(values).boxed().toList()));
  }

  private Shape shape(int input) {
    return launch.array(input).placement().shape();
  }

  private void moveTo(int dimension, int group) {
    ids[GROUP_ID + dimension] = group;
    ids[FIRST_ID + dimension] =
        launch.range().offset(dimension) + group * ids[LOCAL_SIZE + dimension];
  }
}
