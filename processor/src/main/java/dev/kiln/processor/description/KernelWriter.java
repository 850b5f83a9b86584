package dev.kiln.processor.description;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.opencl.SourceFile;
import dev.kiln.compiler.plan.Entry;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.type.Marker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the statements of one kernel. */
final class KernelWriter {
  private final Plan plan;
  private final Kernel kernel;
  private final SourceFile source;
  private final Lines out;
  private final Map<List<Object>, Integer> statements = new HashMap<>();
  private final Map<Term, Integer> terms = new HashMap<>();

  KernelWriter(Plan plan, SourceFile source, Lines out) {
    this.plan = plan;
    this.source = source;
    this.out = out;
    kernel = plan.kernel();
  }

  void write(List<String> split) {
    List<SourceFile.Printed> printed =
        plan.variants().stream().map(variant -> source.entry(plan, variant.entry())).toList();
    heading(kernel, out);
    features();
    if (!split.isEmpty()) {
      out.add(1, split);
    }
    kernel.calls().forEach(call -> out.add(1, "calls", call));
    if (plan.finish() != null && kernel.reducer() != null) {
      out.add(
          1,
          "reduce",
          kernel.reducer().type().javaName(),
          source.entry(plan, plan.finish()).name());
    }
    inputs();
    plan.variants().forEach(variant -> variant.conditions().forEach(this::number));
    plan.overwrites().values().forEach(this::number);
    plan.overwrites().forEach((input, term) -> out.add(1, "overwrites", input, number(term)));
    if (!(plan.privateBytes().form() instanceof Term.Fixed fixed && fixed.value().signum() == 0)) {
      out.add(1, "privatebytes", number(plan.privateBytes()));
    }
    sites(kernel, out);
    Map<Integer, List<Integer>> assumed = new TreeMap<>();
    plan.origins()
        .forEach(
            (term, site) ->
                assumed
                    .computeIfAbsent(site.number(), unused -> new ArrayList<>())
                    .add(number(term)));
    assumed.forEach((site, conditions) -> out.add(1, "assumes", site, conditions));
    for (int i = 0; i < printed.size(); i++) {
      variant(plan.variants().get(i), printed.get(i));
    }
  }

  static void sites(Kernel kernel, Lines out) {
    for (Site site : kernel.sites()) {
      Position at = site.at();
      out.add(
          1,
          "site",
          site.exception(),
          at.owner(),
          at.method(),
          at.file(),
          at.line(),
          site.message());
    }
  }

  /** Starts a kernel, and says what ranges it takes. */
  static void heading(Kernel kernel, Lines out) {
    out.add(0, "kernel", kernel.name());
    int rank = kernel.indexes() > 0 ? kernel.indexes() : kernel.group().size();
    out.add(1, "rank", rank > 0 ? rank : 1, rank > 0 ? rank : 3);
    if (kernel.grouped()) {
      out.add(1, "grouped");
    }
    if (!kernel.group().isEmpty()) {
      out.add(1, "group", kernel.group());
    }
    if (kernel.grouped() && kernel.subgroup() > 1) {
      out.add(1, "subgroup", kernel.subgroup());
    }
    if (kernel.fast()) {
      out.add(1, "fast");
    }
  }

  private void features() {
    List<Stmt> checked = plan.variants().get(plan.variants().size() - 1).entry().body();
    List<String> needs = Features.of(kernel, checked);
    if (!needs.isEmpty()) {
      out.add(1, "needs", needs);
    }
    long local = Features.localBytes(checked);
    if (local > 0) {
      out.add(1, "localbytes", local);
    }
  }

  private void inputs() {
    Set<Integer> read =
        Walk.read(kernel.body()).stream().map(Memory::input).collect(Collectors.toSet());
    Set<Integer> written =
        Walk.written(kernel.body()).stream().map(Memory::input).collect(Collectors.toSet());
    for (Input input : kernel.inputs()) {
      String use =
          input.type() == Marker.IMAGE
              ? imageUse(input)
              : input.kind() != Input.Kind.ARRAY
                  ? lower(input.kind())
                  : (read.contains(input.number()) ? "read" : "")
                      + (written.contains(input.number()) ? "write" : "");
      out.add(
          1,
          "input",
          input.name(),
          input.type().javaName(),
          use.isEmpty() ? "none" : use,
          input.origin(),
          input.flag().isEmpty() ? List.of() : List.of(input.flag()));
    }
  }

  private String imageUse(Input image) {
    return Walk.expressions(kernel.body()).stream()
        .filter(
            e ->
                e instanceof Expr.Host host
                    && host.type().isHandle()
                    && host.number() == image.number())
        .map(e -> e.type() == Marker.IMAGE ? "read" : "write")
        .findFirst()
        .orElse("");
  }

  private void variant(Plan.Variant variant, SourceFile.Printed printed) {
    out.add(1, "variant", variant.entry().label(), printed.name());
    out.add(2, "lines", printed.lines());
    if (variant.entry().distinct()) {
      out.add(2, "distinct");
    }
    if (!variant.conditions().isEmpty()) {
      out.add(2, "when", variant.conditions().stream().map(this::number).toList());
    }
    if (variant.width() > 1) {
      out.add(2, "width", variant.width());
    }
    out.add(2, "args", variant.entry().arguments().stream().map(KernelWriter::argument).toList());
  }

  private static String argument(Entry.Argument argument) {
    if (argument instanceof Entry.Scalar scalar) {
      Expr.Host host = scalar.value();
      if (host.type().isHandle()) {
        return (host.type() == Marker.SAMPLER ? "sampler:" : "image:") + host.number();
      }
      return lower(host.kind())
          + ":"
          + host.number()
          + host.path().stream().map(step -> "." + step).collect(Collectors.joining());
    } else if (argument instanceof Entry.Pointer pointer) {
      Memory memory = pointer.memory();
      return memory.input() < 0
          ? memory.name()
          : (memory.isBuffer() ? "buffer:" : "local:") + memory.input();
    } else if (argument instanceof Entry.Start start) {
      return "start:" + start.memory().input();
    }
    return argument instanceof Entry.Rows rows ? "rows:" + rows.memory().input() : "fault";
  }

  /** The number of a term, which is written first if it is new. */
  private int number(Term term) {
    Integer number = terms.get(term);
    if (number == null) {
      number = define(term.form());
      terms.put(term, number);
    }
    return number;
  }

  private int define(Term.Form form) {
    if (form instanceof Term.Fixed fixed) {
      return statement("const", fixed.value());
    } else if (form instanceof Term.Pair pair) {
      return statement(lower(pair.operation()), number(pair.left()), number(pair.right()));
    }
    Expr.Host host = (Expr.Host) ((Term.Leaf) form).value();
    return switch (host.kind()) {
      case END ->
          statement(
              "add",
              statement("origin", host.number(), List.of()),
              statement("size", host.number(), List.of()));
      case SPECIAL -> statement("value", host.number(), host.path());
      default -> statement(lower(host.kind()), host.number(), host.path());
    };
  }

  private int statement(Object... words) {
    if (statements.putIfAbsent(List.of(words), statements.size()) == null) {
      out.add(1, Stream.concat(Stream.of("term"), Stream.of(words)).toArray());
    }
    return Objects.requireNonNull(statements.get(List.of(words)));
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
