package dev.kiln.runtime.memory;

import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.order.Operation;
import java.lang.ref.WeakReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Orders a user's copy to or from a Java array with the other work on that array: a device may keep
 * it, or be downloading into it. A view that is given is the other end of the copy. A leaf that has
 * its own place there is left to the copy, which is then a push or a pull.
 */
public final class HostCopies {
  /** Work holds its target, and is itself held until it is done. */
  private static final WeakIdentityMap<WeakReference<Operation>> DOWNLOADS =
      new WeakIdentityMap<>(WeakReference::clear);

  private HostCopies() {}

  /** Brings the results of any device into an array that is about to be uploaded. */
  public static void beforeUpload(Object array, @Nullable View target) {
    awaitDownloads(array);
    beforeDownload(array, target);
  }

  /** Waits for the asynchronous downloads into an array that is about to be used. */
  public static void awaitDownloads(Object array) {
    if (!DOWNLOADS.isEmpty()) {
      leaves(array).forEach(HostCopies::awaitDownload);
    }
  }

  /** Runs a download that overwrites an array, and hands the result to any device that keeps it. */
  public static void download(Object array, @Nullable View source, Runnable copy) {
    awaitDownloads(array);
    copy.run();
    Residency.away(leaves(array), source)
        .forEach((owner, own) -> owner.copy(own, KeptCopies::push));
  }

  /** The same for a download that may leave some elements alone. */
  static void downloadPart(Object array, @Nullable View source, Runnable copy) {
    awaitDownloads(array);
    beforeDownload(array, source);
    copy.run();
    Residency.away(leaves(array), source)
        .forEach((owner, own) -> owner.copy(own, KeptCopies::pushChanges));
  }

  /** Without this, a later pull could take what the download stores for an untouched element. */
  public static void beforeDownload(Object array, @Nullable View source) {
    Residency.away(leaves(array), source).forEach(Residency::pullResults);
  }

  /** Notes an asynchronous download. */
  public static void started(Object array, Operation download) {
    for (Object leaf : leaves(array)) {
      DOWNLOADS.put(leaf, new WeakReference<>(download));
    }
  }

  private static void awaitDownload(Object leaf) {
    WeakReference<Operation> latest = DOWNLOADS.get(leaf);
    Operation download = latest == null ? null : latest.get();
    if (download == null || download.isDone()) {
      return;
    } else if (download.isGated()) {
      throw new IllegalStateException(
          "A Java array is used at the call, but a download into this one still waits for"
              + " a user event. Use copyAsync, or a pinned buffer.");
    }
    download.await();
  }

  private static List<Object> leaves(Object array) {
    return HostArray.withNullRows(array).leaves();
  }
}
