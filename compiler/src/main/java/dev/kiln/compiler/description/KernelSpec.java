package dev.kiln.compiler.description;

import dev.kiln.compiler.adapt.Feature;
import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.opencl.SourceFile;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One kernel of a description.
 *
 * @param rank that of the ranges that it takes, or 0 for any
 * @param grouped whether it takes a work-item, so that its range cannot be padded
 * @param group the group size that it requires, or empty
 * @param subgroup the width of its subgroups, or 1
 * @param localBytes its local memory of fixed size
 * @param privateBytes the most that a work-item keeps outside registers, if that is known
 * @param split null unless it has barriers
 * @param result the type that it reduces to, if it does
 * @param overwrites for some inputs, whether a variant for distinct arrays writes every element and
 *     reads none
 * @param handWritten null if Kiln made its OpenCL C
 * @param code its stored IR; null for a Java twin that is not in the kernel language
 */
@SuppressWarnings("ArrayRecordComponent") // Descriptions are never compared.
public record KernelSpec(
    String name,
    int rank,
    boolean grouped,
    List<Integer> group,
    int subgroup,
    boolean fast,
    List<Feature> needs,
    long localBytes,
    @Nullable Term privateBytes,
    @Nullable Split split,
    Links links,
    @Nullable Type result,
    List<Input> inputs,
    Map<Integer, Term> overwrites,
    List<Site> sites,
    Variants variants,
    Hazards hazards,
    @Nullable HandWritten handWritten,
    byte @Nullable [] code) {

  /**
   * The class file that runs a kernel with barriers on the Java thread pool.
   *
   * @param obstacle why there is none; empty if there is one
   */
  public record Split(String path, int checksum, String obstacle) {
    public static Split none(String obstacle) {
      return new Split("", 0, obstacle);
    }
  }

  /**
   * Where hand-written OpenCL C comes from.
   *
   * @param files resources of the kernel's class; none for a kernel that is already built
   */
  public record HandWritten(String entry, List<String> files, List<FixedLocal> locals) {}

  /**
   * Local memory of a hand-written kernel's twin, which stands before the input with that number.
   */
  public record FixedLocal(int before, String name, Type type, int length) {}

  /** Describes a planned kernel, and prints it to the source file. */
  public static KernelSpec of(Plan plan, SourceFile source, @Nullable Split split) {
    Kernel kernel = plan.kernel();
    List<Stmt> checked = plan.variants().get(plan.variants().size() - 1).entry().body();
    return new KernelSpec(
        kernel.name(),
        rank(kernel),
        kernel.grouped(),
        kernel.group(),
        subgroup(kernel),
        kernel.fast(),
        Features.of(kernel, checked),
        Features.localBytes(checked),
        plan.privateBytes(),
        split,
        kernel.links(),
        kernel.reducer() == null ? null : kernel.reducer().type(),
        kernel.inputs(),
        plan.overwrites(),
        plan.sites(),
        Variants.of(plan, source),
        plan.hazards(),
        null,
        Codec.write(kernel));
  }

  /**
   * Describes hand-written OpenCL C.
   *
   * @param twin its Java method, which is only an outline unless it is lowered
   */
  public static KernelSpec handWritten(
      Kernel twin, boolean lowered, @Nullable Split split, List<Input> inputs, HandWritten source) {
    return new KernelSpec(
        twin.name(),
        rank(twin),
        twin.grouped(),
        twin.group(),
        subgroup(twin),
        twin.fast(),
        List.of(),
        0,
        null,
        split,
        Links.NONE,
        null,
        inputs,
        Map.of(),
        twin.sites(),
        Variants.only(Variant.handWritten(source.entry(), List.of())),
        Hazards.NONE,
        source,
        lowered ? Codec.write(twin) : null);
  }

  /** Describes a kernel that was built at run time. Each input is one of its parameters. */
  public static KernelSpec built(
      String name, List<Input> inputs, List<Integer> group, long localBytes) {
    var variant = Variant.handWritten(name, inputs.stream().map(Variant.Argument::whole).toList());
    return new KernelSpec(
        name,
        0,
        false,
        group,
        1,
        false,
        List.of(),
        localBytes,
        null,
        null,
        Links.NONE,
        null,
        inputs,
        Map.of(),
        List.of(),
        Variants.only(variant),
        Hazards.NONE,
        new HandWritten(name, List.of(), List.of()),
        null);
  }

  public boolean hasTiles() {
    return variants.last().threads() > 0;
  }

  public boolean isHandWritten() {
    return handWritten != null;
  }

  /** Decodes its IR, which few launches need. */
  public Optional<Kernel> lowered() {
    try {
      return code == null
          ? Optional.empty()
          : Optional.of(DescriptionReader.read(code, Kernel.class));
    } catch (IOException e) {
      throw new UncheckedIOException("The IR of " + name + " cannot be read: " + e.getMessage(), e);
    }
  }

  private static int rank(Kernel kernel) {
    return kernel.indexes() > 0 ? kernel.indexes() : kernel.group().size();
  }

  private static int subgroup(Kernel kernel) {
    return kernel.grouped() ? Math.max(1, kernel.subgroup()) : 1;
  }
}
