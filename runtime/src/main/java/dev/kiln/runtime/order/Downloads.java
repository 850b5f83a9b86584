package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.WeakIdentityMap;
import java.lang.ref.WeakReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest asynchronous download into each Java array, from any device. */
public final class Downloads {
  /** Work holds its target, and is itself held until it is done. */
  private static final WeakIdentityMap<WeakReference<Operation>> LATEST =
      new WeakIdentityMap<>(WeakReference::clear);

  private Downloads() {}

  public static boolean areAny() {
    return !LATEST.isEmpty();
  }

  /** Waits for those into a leaf that is about to be used. */
  public static void await(Object leaf) {
    Operation download = latest(leaf);
    if (download == null || download.isDone()) {
      return;
    } else if (download.isGated()) {
      throw new IllegalStateException(
          "A Java array is used at the call, but a download into this one still waits for"
              + " a user event. Use copyAsync, or a pinned buffer.");
    }
    download.await();
  }

  /** Does as {@link #await} does, for a caller that must go on whatever has happened to them. */
  public static void finishUnlessGated(List<Object> leaves) {
    for (int i = 0; areAny() && i < leaves.size(); i++) {
      Operation download = latest(leaves.get(i));
      if (download != null) {
        download.finishUnlessGated();
      }
    }
  }

  /** Puts a download after the earlier ones into its leaves. */
  static synchronized void add(Operation download, List<Object> leaves) {
    for (Object leaf : leaves) {
      Operation earlier = latest(leaf);
      if (earlier != null) {
        download.follows(earlier);
      }
      LATEST.put(leaf, new WeakReference<>(download));
    }
  }

  private static @Nullable Operation latest(Object leaf) {
    WeakReference<Operation> latest = LATEST.get(leaf);
    return latest == null ? null : latest.get();
  }
}
