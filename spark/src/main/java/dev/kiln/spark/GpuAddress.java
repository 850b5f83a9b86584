package dev.kiln.spark;

import dev.kiln.KilnException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds the GPU that one of Spark's addresses means. OpenCL lists GPUs in an order of its own, so a
 * position in that list is never used.
 */
final class GpuAddress {
  static final long NO_BUS = -1;

  private static final String UUID =
      "(?i)((GPU|MIG)-)?\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
  private static final String INDEX = "\\d{1,9}";

  /**
   * What tells a GPU from the others.
   *
   * @param uuid in lower case with dashes; empty if the driver gives none
   * @param bus orders the GPUs as their PCI addresses do; {@link #NO_BUS} if the driver gives none
   */
  record Gpu(String name, String driver, String uuid, long bus) {
    @Override
    public String toString() {
      return uuid.isEmpty() ? name : name + " (" + uuid + ")";
    }
  }

  private final String address;
  private final List<Gpu> gpus;

  private GpuAddress(String address, List<Gpu> gpus) {
    this.address = address;
    this.gpus = gpus;
  }

  static boolean isIndexOrUuid(String address) {
    return address.matches(INDEX) || address.matches(UUID);
  }

  /**
   * The position in {@code gpus} of the one at an index or with a UUID.
   *
   * @param visible {@code CUDA_VISIBLE_DEVICES}, which hides GPUs from NVIDIA's OpenCL too
   */
  static int find(String address, List<Gpu> gpus, @Nullable String visible) {
    var search = new GpuAddress(address, gpus);
    Gpu found =
        address.matches(INDEX)
            ? search.byIndex(Integer.parseInt(address), visible)
            : search.byUuid(address);
    return gpus.indexOf(found);
  }

  /** {@code CUDA_VISIBLE_DEVICES} may hold just the start of a UUID. */
  private Gpu byUuid(String text) {
    String start = text.toLowerCase(Locale.ROOT).replaceFirst("^(gpu|mig)-", "");
    List<Gpu> matches = gpus.stream().filter(gpu -> gpu.uuid().startsWith(start)).toList();
    if (matches.isEmpty()) {
      throw refusal("OpenCL offers no GPU with the UUID " + text);
    }
    return matches.get(0);
  }

  private Gpu byIndex(int index, @Nullable String visible) {
    List<Gpu> nvidia = gpus.stream().filter(gpu -> gpu.driver().startsWith("NVIDIA")).toList();
    if (nvidia.isEmpty() || visible == null) {
      return inBusOrder(nvidia.isEmpty() ? gpus : nvidia, index);
    }
    List<String> entries = Arrays.stream(visible.split(",")).map(String::strip).toList();
    if (index >= entries.size()) {
      throw refusal("CUDA_VISIBLE_DEVICES is " + visible + ", and an index counts its entries");
    }
    String entry = entries.get(index);
    if (!entry.matches(INDEX)) {
      return byUuid(entry);
    }
    if (entries.size() != nvidia.size() || !entries.stream().allMatch(e -> e.matches(INDEX))) {
      throw refusal("CUDA_VISIBLE_DEVICES is " + visible + ", which does not match OpenCL's GPUs");
    }
    long before =
        entries.stream().filter(e -> Integer.parseInt(e) < Integer.parseInt(entry)).count();
    return inBusOrder(nvidia, (int) before);
  }

  private Gpu inBusOrder(List<Gpu> counted, int index) {
    if (index >= counted.size()) {
      throw refusal("OpenCL offers no GPU with that index");
    }
    if (counted.stream().map(Gpu::driver).distinct().count() > 1) {
      throw refusal("the GPUs have several drivers, so an index is ambiguous. Use UUIDs");
    }
    if (counted.size() > 1
        && (counted.stream().anyMatch(gpu -> gpu.bus() == NO_BUS)
            || counted.stream().map(Gpu::bus).distinct().count() < counted.size())) {
      throw refusal("the GPUs have no PCI addresses to order them by. Use UUIDs or selectors");
    }
    return counted.stream().sorted(Comparator.comparingLong(Gpu::bus)).toList().get(index);
  }

  private KilnException refusal(String reason) {
    return new KilnException(
        "Spark assigned GPU %s to this task, but %s. OpenCL's GPUs on this executor: %s"
            .formatted(address, reason, gpus.isEmpty() ? "none" : gpus));
  }
}
