package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one attempt to lower a kernel has found. */
final class KernelScope {
  final List<Input> inputs;
  final List<Site> sites = new ArrayList<>();
  final List<Finding> findings = new ArrayList<>();
  final Set<Links.Member> members = new LinkedHashSet<>();

  /** The classes to initialise, and whether that is to happen whichever way the kernel goes. */
  final Map<String, Boolean> classes = new LinkedHashMap<>();

  final Map<String, String> uses = new TreeMap<>();
  final Set<EnumType> enums = new LinkedHashSet<>();

  /** Whether each image is read or written. */
  final Map<Input, Marker> imageAccess = new HashMap<>();

  final EarlierAttempts attempts;

  /** Whether it has learnt something that calls for another attempt. */
  boolean learnt;

  /** Whether it has learnt something that makes the contents of variables out of date. */
  boolean relearn;

  /** Null unless the kernel is the {@code run()} of an Aparapi class. */
  @Nullable AparapiRun aparapi;

  /** Whether it met code that javac itself rejects. */
  boolean erroneous;

  /** Whether it used a stand-in, which only an error may cause. */
  boolean broken;

  private final Map<List<Object>, Value> bySource = new HashMap<>();
  private final Set<Memory> readOnly = new HashSet<>();

  private int arguments;
  private boolean hasMemory;
  private @Nullable Memory shuffled;

  KernelScope(EarlierAttempts attempts) {
    this.attempts = attempts;
    inputs = new ArrayList<>(attempts.inputs);
  }

  /** Whether the kernel must be lowered again. It prepares for that. */
  boolean isUnsettled() {
    if (relearn) {
      attempts.forgetContents();
    }
    return learnt || relearn;
  }

  int memoryNumber(Object key) {
    hasMemory = true;
    return attempts.memoryNumber(key);
  }

  /** Takes over what a helper function relies on, but for its classes. */
  void include(KernelScope helper) {
    uses.putAll(helper.uses);
    enums.addAll(helper.enums);
    members.addAll(helper.members);
  }

  boolean hasErrors() {
    return broken || erroneous || !findings.isEmpty();
  }

  /** Whether the code so far has needed nothing but its own values. */
  boolean isPure() {
    return inputs.isEmpty() && sites.isEmpty() && !hasMemory && !hasErrors();
  }

  Site site(String exception, Site.Message message, String text, List<Position> trail) {
    var site = new Site(sites.size(), exception, message, text, trail);
    sites.add(site);
    return site;
  }

  Site site(String exception, Recipe recipe, List<Position> trail) {
    var site = new Site(sites.size(), exception, Site.Message.RECIPE, "", recipe, trail);
    sites.add(site);
    return site;
  }

  /** The value of the next argument of the launch method. */
  Value argument(String name, Type type, Input.Use use) {
    return add(Input.argument(arguments++, name, type, use, false));
  }

  /** The value of any other input, which is added at its first use. */
  Value input(
      String name,
      Type type,
      Input.Source source,
      String owner,
      String member,
      Input.Buffer buffer) {
    return input(name, type, Input.Use.ordinary(type), source, owner, member, buffer);
  }

  /** The same for a primitive that is to be a constant on the device. */
  Value specialised(String name, Type type, Input.Source source, String owner, String member) {
    return input(name, type, Input.Use.SPECIAL, source, owner, member, Input.Buffer.COPIED);
  }

  private Value input(
      String name,
      Type type,
      Input.Use use,
      Input.Source source,
      String owner,
      String member,
      Input.Buffer buffer) {
    return bySource.computeIfAbsent(
        List.of(source, owner, member),
        unused ->
            add(
                new Input(
                    numberOf(source, owner, member),
                    name,
                    type,
                    use,
                    source,
                    owner,
                    member,
                    buffer)));
  }

  /** The value of an input that the host works out from its objects. */
  Value input(Route route, Type type) {
    String key = String.valueOf(attempts.key(0, List.of(route, type)));
    Input.Source source = Input.Source.OBJECT;
    return bySource.computeIfAbsent(
        List.of(source, key),
        unused ->
            add(
                new Input(
                    numberOf(source, "", key),
                    route.identifier(),
                    type,
                    Input.Use.ordinary(type),
                    source,
                    "",
                    key,
                    Input.Buffer.COPIED,
                    route)));
  }

  private int numberOf(Input.Source source, String owner, String member) {
    return inputs.stream()
        .filter(
            known ->
                known.source() == source
                    && known.owner().equals(owner)
                    && known.member().equals(member))
        .mapToInt(Input::number)
        .findFirst()
        .orElse(inputs.size());
  }

  private Value add(Input input) {
    if (input.number() == inputs.size()) {
      inputs.add(input);
      attempts.inputs.add(input);
    }
    if (input.type().isHandle()) {
      return new Value.Handle(input);
    }
    if (!(input.type() instanceof ArrayType array)) {
      return new Value.Scalar(leaves(input, input.type(), input.name(), List.of()), input.type());
    }
    Memory.Space space =
        input.use() == Input.Use.LOCAL
            ? Memory.Space.LOCAL
            : input.constant() ? Memory.Space.CONSTANT : Memory.Space.GLOBAL;
    var memory =
        new Memory(
            memoryNumber(List.of(input.number())),
            input.name(),
            element(array, hasNulls(input.name(), space)),
            space,
            input.number(),
            List.of());
    if (input.constant()) {
      readOnly.add(memory);
    }
    return Place.root(array, memory);
  }

  private static Expr leaves(Input input, Type type, String name, List<Integer> path) {
    if (type instanceof RecordType record) {
      return new Expr.Construct(
          record,
          IntStream.range(0, record.components().size())
              .mapToObj(
                  i -> {
                    RecordType.Component component = record.components().get(i);
                    return leaves(
                        input,
                        component.type(),
                        name + "_" + component.name(),
                        Stream.concat(path.stream(), Stream.of(i)).toList());
                  })
              .toList());
    }
    return new Expr.Host(
        input.use() == Input.Use.SPECIAL ? Expr.Host.Kind.SPECIAL : Expr.Host.Kind.VALUE,
        input.number(),
        path,
        type.stored(),
        name);
  }

  /** Declares local or private memory. */
  Memory declare(int key, String name, Type element, Memory.Space space, List<Expr> shape) {
    return new Memory(
        memoryNumber(List.of(key, name, element, shape)), name, element, space, -1, shape);
  }

  /** The local memory through which the items of a group of that size exchange values. */
  Memory shuffled(int items) {
    if (shuffled == null) {
      shuffled =
          new Memory(
              memoryNumber("shuffled"),
              "shuffled",
              Primitive.INT,
              Memory.Space.LOCAL,
              -1,
              List.of(Build.integer(items)));
    }
    return shuffled;
  }

  /** Local memory is scarce, so its records cannot be null if it is written before it is read. */
  boolean hasNulls(String name, Memory.Space space) {
    return space != Memory.Space.LOCAL || attempts.blankLocals.contains(name);
  }

  static Type element(ArrayType type, boolean hasNulls) {
    return type.leaf() instanceof RecordType record && hasNulls ? record.nullable() : type.leaf();
  }

  /** What a memory is, if a kernel may not write it. */
  boolean isReadOnly(Memory memory) {
    return readOnly.contains(memory);
  }
}
