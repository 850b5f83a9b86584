package dev.kiln.runtime.description;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One kernel of a description.
 *
 * @param grouped whether it takes a work-item, so that its range cannot be padded
 * @param group the group size that it requires, or empty
 * @param subgroup the width of its subgroups, or 1
 * @param privateBytes the term for the private memory of a work-item, or -1 if it has next to none
 * @param assumed for the term of a condition, the site whose check it replaces
 * @param overwrites for some inputs, the term that says whether every element is written
 * @param files the resources that hold its OpenCL C, if that is hand-written
 */
public record KernelSpec(
    String name,
    int leastRank,
    int mostRank,
    boolean grouped,
    List<Integer> group,
    int subgroup,
    boolean fast,
    Set<Feature> needs,
    long localBytes,
    int privateBytes,
    Split split,
    List<Call> calls,
    @Nullable Reduction reduction,
    List<Input> inputs,
    Terms terms,
    Map<Integer, Integer> overwrites,
    List<Site> sites,
    Map<Integer, Integer> assumed,
    List<Variant> variants,
    boolean isHandWritten,
    List<String> files) {

  /** The first site whose check a launch with these values of the terms cannot do without. */
  public Optional<Site> unproved(long[] values) {
    return assumed.entrySet().stream()
        .filter(condition -> !Terms.holds(values[condition.getKey()]))
        .map(Map.Entry::getValue)
        .min(Integer::compare)
        .map(sites::get);
  }

  /** What a kernel can need of a device. */
  public enum Feature {
    FLOAT,
    DIVIDE,
    DOUBLE,
    ATOMICS64,
    BARRIERS,
    SHUFFLES
  }

  /**
   * The resource that runs a kernel with barriers on JTP.
   *
   * @param obstacle why there is none; empty if there is one
   */
  public record Split(String path, String checksum, String obstacle) {}

  /** An instance method that is compiled in. */
  public record Call(String className, String method, List<String> parameterTypes) {}

  /** The type of a reduction's result, and the entry of its second stage. */
  public record Reduction(String type, String entry) {}

  /** A place that can fault. The text is empty unless the message is {@link Message#TEXT}. */
  public record Site(
      String exception,
      String className,
      String method,
      String file,
      int line,
      Message message,
      String text) {}

  /** Where a fault's message comes from. */
  public enum Message {
    INDEX,
    VALUE,
    NONE,
    TEXT
  }
}
