package dev.kiln.processor.handwritten;

import dev.kiln.compiler.source.SourceText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A glance at OpenCL C, which is enough to see plain mistakes. It is no preprocessor: a macro or a
 * typedef stands for the words of all its definitions at once. What it cannot rule out passes, and
 * the driver decides at launch.
 */
final class Declarations {
  /** Comes before a word that was found inside the braces of a struct. */
  static final String MEMBER = "member ";

  private static final Pattern DEFINE = Pattern.compile("#\\s*define\\s+(\\w+)(.*)");
  private static final Pattern TOKEN = Pattern.compile("\\w+|##|\\S");
  private static final Set<String> KERNEL = Set.of("kernel", "__kernel");
  private static final Set<String> CONST = Set.of("const", "__const", "constant", "__constant");
  private static final Set<String> SIZES = Set.of("char", "short", "int", "long");

  /** Each definition of each kernel: its parameters, as their tokens. */
  final Map<String, List<List<List<String>>>> kernels = new TreeMap<>();

  private final Map<String, List<List<String>>> meanings = new HashMap<>();
  private final Map<String, Boolean> kernelMarks = new HashMap<>();
  private final List<String> code;

  /** The names of macros with parameters, whose words say little of what they write. */
  private final Set<String> functions = new HashSet<>();

  private final Set<String> macroWords = new HashSet<>();
  private boolean macrosWriteKernels;
  private boolean typesAreUnread;

  Declarations(Collection<String> texts) {
    List<String> tokens = new ArrayList<>();
    for (String text : texts) {
      for (String line : SourceText.code(text).lines().map(String::strip).toList()) {
        Matcher define = DEFINE.matcher(line);
        if (define.matches()) {
          List<String> body = withoutAttributes(split(define.group(2)));
          define(define.group(1), body);
          macroWords.addAll(body);
          macrosWriteKernels |= body.contains("void") && !Collections.disjoint(body, KERNEL);
          if (define.group(2).startsWith("(")) {
            functions.add(define.group(1));
          }
        } else {
          tokens.addAll(line.startsWith("#") ? List.of("#") : split(line));
        }
      }
    }
    code = withoutAttributes(tokens);
    readTypes();
    readKernels();
  }

  /** Whether a macro may write a kernel of that name, or its name. */
  boolean mayHide(String kernel) {
    return macrosWriteKernels
        && (macroWords.contains("##") || macroWords.contains(kernel) || code.contains(kernel));
  }

  /** Whether only a preprocessor can tell how many parameters these are, or their types. */
  boolean isObscure(List<String> tokens) {
    Set<String> words = words(tokens);
    return typesAreUnread
        || words.contains("#")
        || words.contains("(")
        || words.contains(",")
        || !Collections.disjoint(words, functions)
        || (macroWords.contains("typedef") && !Collections.disjoint(words, argumentsOfMacros()));
  }

  /** The words of a declaration, and all that they may stand for. A size hides its sign. */
  Set<String> words(List<String> tokens) {
    Set<String> words = new HashSet<>();
    var pending = new ArrayDeque<>(plain(tokens));
    while (!pending.isEmpty()) {
      String word = pending.remove();
      if (words.add(word)) {
        String prefix = word.startsWith(MEMBER) ? MEMBER : "";
        for (List<String> meaning : meanings(word.substring(prefix.length()))) {
          plain(meaning)
              .forEach(part -> pending.add(part.startsWith(MEMBER) ? part : prefix + part));
        }
      }
    }
    return words;
  }

  /** Whether a parameter plainly points to what cannot be written, under every condition. */
  boolean isReadOnly(List<String> tokens) {
    return pointsToConst(tokens) || tokens.stream().anyMatch(w -> always(w, this::pointsToConst));
  }

  private boolean pointsToConst(List<String> tokens) {
    int star = Math.max(tokens.indexOf("*"), tokens.indexOf("["));
    return tokens.subList(0, Math.max(0, star)).stream()
        .anyMatch(w -> CONST.contains(w) || always(w, m -> !Collections.disjoint(m, CONST)));
  }

  private boolean always(String word, Predicate<List<String>> test) {
    return !meanings(word).isEmpty() && meanings(word).stream().allMatch(test);
  }

  private List<List<String>> meanings(String word) {
    return meanings.getOrDefault(word, List.of());
  }

  private void define(String name, List<String> meaning) {
    meanings.computeIfAbsent(name, unused -> new ArrayList<>()).add(meaning);
  }

  /** The types that a macro declares are among these. */
  private Set<String> argumentsOfMacros() {
    Set<String> found = new HashSet<>();
    for (int i = 0; i < code.size(); i++) {
      if (functions.contains(code.get(i))) {
        int end = closing(code, i + 1, "(", ")");
        found.addAll(code.subList(i, end));
        i = end;
      }
    }
    return found;
  }

  /** Typedefs, and the tags of structs. */
  private void readTypes() {
    for (int i = 0; i + 2 < code.size(); i++) {
      boolean typedef = code.get(i).equals("typedef");
      if (typedef || (code.get(i).equals("struct") && code.get(i + 2).equals("{"))) {
        List<String> type = new ArrayList<>();
        for (; i + 1 < code.size() && !code.get(i).equals(";"); i++) {
          if (code.get(i).equals("{")) {
            int end = closing(code, i, "{", "}");
            typesAreUnread |= end == code.size();
            String tag = code.get(i - 1);
            List<String> members = code.subList(i, end).stream().map(MEMBER::concat).toList();
            type.addAll(members);
            if (!List.of("struct", "union", "enum").contains(tag)) {
              define(tag, members);
            }
            i = end;
          } else if (typedef && ",;[".contains(code.get(i + 1))) {
            define(code.get(i), List.copyOf(type));
            type.remove("*");
          } else if (!code.get(i).equals(",")) {
            type.add(code.get(i));
          }
        }
      }
    }
  }

  private void readKernels() {
    int start = 0;
    for (int i = 1; i < code.size(); i++) {
      if (code.get(i).equals("(") && i > start) {
        String name = code.get(i - 1);
        boolean kernel = code.subList(start, i - 1).stream().anyMatch(this::marksKernel);
        macrosWriteKernels |= meanings.containsKey(name) && (kernel || marksKernel(name));
        // Other parentheses need not balance, since the branches of an #if may each open one.
        int end = kernel ? closing(code, i, "(", ")") : i;
        if (kernel && end + 1 < code.size() && "{#".contains(code.get(end + 1))) {
          kernels
              .computeIfAbsent(name, unused -> new ArrayList<>())
              .add(parameters(code.subList(i + 1, end)));
        }
        // A macro, such as one for a group size, may stand between the mark and the name.
        start = functions.contains(name) && (kernel || marksKernel(name)) ? start : end + 1;
        i = end;
      } else if (";{}".contains(code.get(i))) {
        start = i + 1;
      }
    }
  }

  private boolean marksKernel(String word) {
    return kernelMarks.computeIfAbsent(word, w -> !Collections.disjoint(words(List.of(w)), KERNEL));
  }

  /** Leaves out the "unsigned" and the "int" of an "unsigned long int". */
  private static List<String> plain(List<String> tokens) {
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      boolean sign = tokens.get(i).matches("(un)?signed");
      boolean sized = i + 1 < tokens.size() && SIZES.contains(tokens.get(i + 1));
      boolean spare = i > 0 && tokens.get(i).equals("int") && SIZES.contains(tokens.get(i - 1));
      if (!(sign && sized) && !spare) {
        kept.add(sign ? "int" : tokens.get(i));
      }
    }
    return kept;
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
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).equals("__attribute__")) {
        i = closing(all, i + 1, "(", ")");
      } else {
        kept.add(all.get(i));
      }
    }
    return kept;
  }

  /** The position of the bracket that closes the one at a position, or the end. */
  private static int closing(List<String> all, int start, String open, String close) {
    int depth = 0;
    for (int i = start; i < all.size(); i++) {
      depth += all.get(i).equals(open) ? 1 : all.get(i).equals(close) ? -1 : 0;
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
