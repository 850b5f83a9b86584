package dev.kiln.runtime.description;

import static dev.kiln.runtime.description.Words.require;

import dev.kiln.runtime.description.KernelSpec.Call;
import dev.kiln.runtime.description.KernelSpec.Feature;
import dev.kiln.runtime.description.KernelSpec.Message;
import dev.kiln.runtime.description.KernelSpec.Reduction;
import dev.kiln.runtime.description.KernelSpec.Site;
import dev.kiln.runtime.description.Terms.Term;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the statements of one kernel. */
final class KernelReader {
  private static final int MAX = Integer.MAX_VALUE;

  /** Gives the text of a hand-written file. */
  final Function<String, String> files;

  private final String name;
  private final List<String> source;
  private final Set<Feature> needs = EnumSet.noneOf(Feature.class);
  private final List<Call> calls = new ArrayList<>();
  private final List<Input> inputs = new ArrayList<>();
  private final List<Term> terms = new ArrayList<>();
  private final Map<Integer, Integer> overwrites = new HashMap<>();
  private final Map<Integer, Integer> assumed = new HashMap<>();
  private final List<Site> sites = new ArrayList<>();
  private final List<VariantReader> variants = new ArrayList<>();
  private int leastRank;
  private int mostRank;
  private boolean grouped;
  private List<Integer> group = List.of();
  private int subgroup = 1;
  private boolean fast;
  private long localBytes;
  private int privateBytes = -1;
  private KernelSpec.Split split =
      new KernelSpec.Split("", "", "it was built without a split form");
  private @Nullable Reduction reduction;

  KernelReader(String name, List<String> source, Function<String, String> files) {
    this.files = files;
    this.name = name;
    this.source = source;
  }

  void statement(String keyword, Words words) {
    switch (keyword) {
      case "rank" -> {
        leastRank = words.number(1, 3);
        mostRank = words.number(leastRank, 3);
      }
      case "grouped" -> grouped = true;
      case "group" -> group = words.numbers(1, MAX);
      case "subgroup" -> subgroup = words.number(1, 32);
      case "fast" -> fast = true;
      case "needs" -> {
        while (words.hasNext()) {
          needs.add(words.choice(Feature.class));
        }
      }
      case "localbytes" -> localBytes = Long.parseLong(words.word());
      case "privatebytes" -> privateBytes = aTerm(words);
      case "split" -> split = new KernelSpec.Split(words.word(), words.word(), "");
      case "unsplit" -> split = new KernelSpec.Split("", "", words.word());
      case "calls" -> calls.add(call(words));
      case "reduce" -> reduction = new Reduction(words.word(), words.word());
      case "input" -> inputs.add(input(words));
      case "term" -> terms.add(term(words));
      case "overwrites" -> overwrites.put(anInput(words), aTerm(words));
      case "site" -> sites.add(site(words));
      case "assumes" -> {
        int site = words.number(0, sites.size() - 1);
        while (words.hasNext()) {
          assumed.put(aTerm(words), site);
        }
      }
      case "variant" -> variants.add(new VariantReader(words.word(), words.word(), source, this));
      default -> {
        require(!variants.isEmpty(), "'" + keyword + "' is no statement of a kernel");
        variants.get(variants.size() - 1).statement(keyword, words);
      }
    }
  }

  KernelSpec finish() {
    List<Variant> finished = variants.stream().map(VariantReader::finish).toList();
    require(leastRank > 0, name + " has no rank");
    require(group.size() <= 3, name + " has a group of more than three dimensions");
    require(
        !finished.isEmpty() && finished.get(finished.size() - 1).isUnconditional(),
        name + " does not end in a variant without conditions");
    return new KernelSpec(
        name,
        leastRank,
        mostRank,
        grouped,
        group,
        subgroup,
        fast,
        needs,
        localBytes,
        privateBytes,
        split,
        List.copyOf(calls),
        reduction,
        List.copyOf(inputs),
        new Terms(terms),
        Map.copyOf(overwrites),
        List.copyOf(sites),
        Map.copyOf(assumed),
        finished,
        variants.get(0).isHandWritten(),
        variants.get(0).files());
  }

  void add(Input input) {
    inputs.add(input);
  }

  int aTerm(Words words) {
    return words.number(0, terms.size() - 1);
  }

  int anInput(Words words) {
    return words.number(0, inputs.size() - 1);
  }

  int anArray(Words words) {
    int input = anInput(words);
    require(inputs.get(input).use().isArray(), "input " + input + " is no array");
    return input;
  }

  private static Call call(Words words) {
    String className = words.word();
    String method = words.word();
    int count = words.number(0, MAX);
    List<String> types = words.rest();
    require(types.size() == count, "the parameters of " + method + " are miscounted");
    return new Call(className, method, types);
  }

  private Input input(Words words) {
    String inputName = words.word();
    String type = words.word();
    Input.Use use = words.choice(Input.Use.class);
    Input.Origin origin = words.choice(Input.Origin.class);
    String owner = "";
    String member = "";
    switch (origin) {
      case ARGUMENT -> require(words.number(0, MAX) == inputs.size(), "an argument is misplaced");
      case RECEIVER -> {}
      case ASSERTIONS -> owner = words.word();
      case FIELD, STATIC, CONSTANTS -> {
        owner = words.word();
        member = words.word();
      }
    }
    String kind = words.hasNext() ? words.word() : "";
    require(List.of("", "constant", "deviceonly").contains(kind), kind + " is no kind of buffer");
    return new Input(
        inputName,
        type,
        use,
        origin,
        owner,
        member,
        kind.equals("constant"),
        kind.equals("deviceonly"));
  }

  private Term term(Words words) {
    Terms.Op op = words.choice(Terms.Op.class);
    return switch (op) {
      case CONST -> new Term(op, 0, Long.parseLong(words.word()), List.of());
      case VALUE -> new Term(op, anInput(words), 0, words.numbers(0, MAX));
      case LENGTH -> new Term(op, anInput(words), 0, List.of());
      case START -> new Term(op, anArray(words), 0, List.of());
      case SHORTEST -> new Term(op, anArray(words), words.number(0, 2), List.of());
      case SIZE, ORIGIN, GROUP -> new Term(op, words.number(0, 2), 0, List.of());
      default -> new Term(op, aTerm(words), aTerm(words), List.of());
    };
  }

  private static Site site(Words words) {
    String exception = words.word();
    String className = words.word();
    String method = words.word();
    String file = words.word();
    int line = words.number(-1, MAX);
    Message message = words.choice(Message.class);
    String text = message == Message.TEXT ? words.word() : "";
    return new Site(exception, className, method, file, line, message, text);
  }
}
