package dev.kiln.runtime.memory;

import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.order.Downloads;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Orders a user's copy to or from a Java array with the other work on that array: a device may keep
 * it, or be downloading into it. A view that is given is the other end of the copy. A leaf that has
 * its own place there is left to the copy, which is then a push or a pull.
 */
public final class HostCopies {
  private HostCopies() {}

  /** Brings the results of any device into an array that is about to be uploaded. */
  public static void beforeUpload(Object array, @Nullable View target) {
    awaitDownloads(array);
    beforeDownload(array, target);
  }

  /** Waits for the asynchronous downloads into an array that is about to be used. */
  public static void awaitDownloads(Object array) {
    if (Downloads.areAny()) {
      leaves(array).forEach(Downloads::await);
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

  private static List<Object> leaves(Object array) {
    return HostArray.withNullRows(array).leaves();
  }
}
