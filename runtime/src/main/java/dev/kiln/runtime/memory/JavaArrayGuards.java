package dev.kiln.runtime.memory;

import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.RecordMaker;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.order.Recorder;
import java.util.List;
import java.util.Map;

/**
 * Refuses a run of a recording once a Java array is no longer what the recording took it for.
 * Errors call the array by a label.
 */
public final class JavaArrayGuards {
  private JavaArrayGuards() {}

  /** For an array that was copied when it was recorded. */
  public static void unchanged(Recorder recorder, Residency residency, Object array, String label) {
    if (isResident(residency, array)) {
      throw new IllegalStateException(
          label + " is on the device, so a recording cannot copy it from the host. Use its view.");
    }
    leaves(array).forEach(leaf -> recorder.useOnHost(leaf, false));
    recorder.guardElements(
        array,
        () -> {
          Object[] then =
              leaves(array).stream().map(leaf -> new Run.Piece(leaf, 0).copy()).toArray();
          return () -> {
            if (!RecordMaker.isEqual(then, leaves(array).toArray())
                || isResident(residency, array)) {
              throw new IllegalStateException(
                  label
                      + " is a Java array that has been changed or kept since it was recorded. Put"
                      + " what changes in a device array, a kept array or a pinned buffer.");
            }
          };
        });
  }

  /** For an array that each run downloads into. */
  public static void written(Recorder recorder, Object array, View source) {
    HostArray then = HostArray.withNullRows(array);
    then.leaves().forEach(leaf -> recorder.useOnHost(leaf, true));
    recorder.guard(
        then,
        () ->
            () -> {
              if (then.shape().depth() > 1 && !then.isCurrent(array)) {
                throw new IllegalStateException(
                    "The target of downloadAsync has other rows than when it was recorded. Leave them in their places, or record again.");
              }
              HostCopies.beforeDownload(array, source);
            });
  }

  /** For an array that the device holds, in that place. */
  public static void staysAt(
      Recorder recorder, Residency residency, Object array, View view, String label) {
    recorder.guard(
        array,
        () -> {
          HostArray host = HostArray.withNullRows(array);
          if (residency.isDeviceOnly(host)) {
            recorder.afterEachStart(() -> residency.afterDeviceOnlyUse(host));
          }
          return () -> {
            View now = Residency.combine(HostArray.withNullRows(array), homes(residency, array));
            if (now == null || !now.coincides(view)) {
              throw new IllegalStateException(
                  label
                      + " is no longer kept as it was when it was recorded. Run a recording inside"
                      + " the scope in which it was made.");
            }
          };
        });
  }

  /** Whether the device holds any of it. */
  public static boolean isResident(Residency residency, Object array) {
    return !homes(residency, array).isEmpty();
  }

  private static Map<Object, View> homes(Residency residency, Object array) {
    Map<Object, View> views = residency.acquireEach(leaves(array));
    views.values().forEach(view -> view.allocation().release());
    return views;
  }

  private static List<Object> leaves(Object array) {
    return HostArray.withNullRows(array).leaves();
  }
}
