package dev.kiln.processor.handwritten;

import dev.kiln.compiler.diagnostic.Problem;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The kernels that OpenCL C defines. Conditions depend on the device, so none is evaluated: every
 * definition of a kernel, macro or typedef counts as possible. The driver has the last word.
 */
final class Declarations {
  /** What is left open runs to the end of the file or the line, so no text is scanned twice. */
  private static final Pattern NOISE =
      Pattern.compile(
          "//[^\\n]*+|/\\*.*?(?:\\*/|\\z)|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"?|'(?:[^'\\\\\\n]++|\\\\.)*+'?",
          Pattern.DOTALL);

  private static final Pattern DEFINE = Pattern.compile("#\\s*define\\s+(\\w+)(\\s.*|)");
  private static final Pattern TOKEN = Pattern.compile("\\w+|\\S");
  private static final int MOST_READINGS = 256;

  /** Macros can double at each level. Past this many replacements, a word stands for itself. */
  private static final int MOST_REPLACEMENTS = 200;

  /** No type has this many tokens. */
  private static final int LONGEST_READING = 64;

  private final List<String> tokens = new ArrayList<>();

  /** What each macro without parameters, and each typedef, may stand for. */
  private final Map<String, Set<List<String>>> aliases = new HashMap<>();

  void add(String file, String text) throws Unfit {
    String joined = text.replace("\ufeff", "").replaceAll("\\r\\n?", "\n").replace("\\\n", "");
    int conditions = 0;
    for (String line : NOISE.matcher(joined).replaceAll(" ").lines().map(String::strip).toList()) {
      Matcher define = DEFINE.matcher(line);
      if (define.matches()) {
        alias(define.group(1), withoutAttributes(split(define.group(2))));
      } else if (line.matches("#\\s*(if|endif).*")) {
        conditions += line.matches("#\\s*if.*") ? 1 : -1;
      } else if (conditions == 0 && line.matches("#\\s*include\\b.*")) {
        // One under a condition is usually for an IDE or a host compiler.
        throw new Unfit(
            Problem.SOURCE_KERNEL,
            file + " has an #include, which a driver cannot find among resources",
            "List both files instead: source = {\"common.cl\", \"" + file + "\"}");
      } else if (!line.startsWith("#")) {
        tokens.addAll(split(line));
      }
    }
  }

  /** Each definition of each kernel: its parameters, as their tokens. */
  Map<String, List<List<List<String>>>> kernels() {
    List<String> all = withoutAttributes(tokens);
    Map<String, List<List<List<String>>>> kernels = new TreeMap<>();
    Set<String> marks = kernelMarks();
    int start = 0;
    int end = 0;
    for (int i = 0; i < all.size(); i++) {
      String token = all.get(i);
      if (token.equals(";") && all.get(start).equals("typedef") && i - start > 2) {
        alias(all.get(i - 1), all.subList(start + 1, i - 1));
      } else if (token.equals("(")
          && i > Math.max(end, start + 1)
          && all.subList(Math.max(start, i - 9), i - 1).stream().anyMatch(marks::contains)) {
        end = closing(all, i);
        if (end + 1 < all.size() && all.get(end + 1).equals("{")) {
          kernels
              .computeIfAbsent(all.get(i - 1), unused -> new ArrayList<>())
              .add(parameters(all.subList(i + 1, end)));
        }
      }
      if (";{}".contains(token)) {
        start = i + 1;
      }
    }
    return kernels;
  }

  /** What tokens may mean once macros and typedefs are replaced. */
  List<List<String>> readings(List<String> words) {
    return readings(words, Set.of(), new AtomicInteger(MOST_REPLACEMENTS));
  }

  private List<List<String>> readings(List<String> words, Set<String> open, AtomicInteger left) {
    if (words.size() > LONGEST_READING) {
      return List.of();
    }
    List<List<String>> results = List.of(List.of());
    for (String word : words) {
      Set<List<String>> meanings = open.contains(word) ? null : aliases.get(word);
      List<List<String>> options = new ArrayList<>();
      if (meanings != null) {
        Set<String> deeper = new HashSet<>(open);
        deeper.add(word);
        for (List<String> meaning : meanings) {
          if (left.getAndDecrement() <= 0) {
            break;
          }
          options.addAll(readings(meaning, deeper, left));
        }
      }
      // Code that is shared with a host compiler defines OpenCL's own words under a condition.
      options.add(List.of(word));
      results =
          results.stream()
              .flatMap(
                  head ->
                      options.stream()
                          .map(tail -> Stream.concat(head.stream(), tail.stream()).toList()))
              .limit(MOST_READINGS)
              .filter(reading -> reading.size() <= LONGEST_READING)
              .toList();
    }
    return results;
  }

  /** The words that may stand for {@code kernel}. */
  private Set<String> kernelMarks() {
    Map<String, List<String>> users = new HashMap<>();
    aliases.forEach(
        (name, meanings) ->
            meanings.stream()
                .flatMap(List::stream)
                .forEach(
                    word -> users.computeIfAbsent(word, unused -> new ArrayList<>()).add(name)));
    Set<String> marks = new HashSet<>();
    var pending = new ArrayDeque<>(List.of("kernel", "__kernel"));
    while (!pending.isEmpty()) {
      String word = pending.remove();
      if (marks.add(word)) {
        pending.addAll(users.getOrDefault(word, List.of()));
      }
    }
    return marks;
  }

  private void alias(String name, List<String> meaning) {
    aliases.computeIfAbsent(name, unused -> new LinkedHashSet<>()).add(List.copyOf(meaning));
  }

  private static List<List<String>> parameters(List<String> list) {
    List<List<String>> parameters = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= list.size() && !list.isEmpty() && !list.equals(List.of("void")); i++) {
      if (i == list.size() || list.get(i).equals(",")) {
        parameters.add(list.subList(start, i));
        start = i + 1;
      }
    }
    return parameters;
  }

  private static List<String> withoutAttributes(List<String> all) {
    List<String> kept = new ArrayList<>();
    int i = 0;
    while (i < all.size()) {
      if (all.get(i).equals("__attribute__")) {
        i = closing(all, i + 1);
      } else {
        kept.add(all.get(i));
      }
      i++;
    }
    return kept;
  }

  /** The position of the parenthesis that closes the one at a position, or the end. */
  private static int closing(List<String> all, int open) {
    int depth = 0;
    for (int i = open; i < all.size(); i++) {
      depth += all.get(i).equals("(") ? 1 : all.get(i).equals(")") ? -1 : 0;
      if (depth == 0) {
        return i;
      }
    }
    return all.size();
  }

  private static List<String> split(String line) {
    return TOKEN.matcher(line).results().map(MatchResult::group).toList();
  }
}
