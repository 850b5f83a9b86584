package dev.kiln.examples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A file's tokenizer. Both kinds join neighbouring pieces for as long as they can. SentencePiece,
 * as in Llama 2, starts from characters. Byte-level BPE, as in Llama 3, starts from a word's bytes.
 */
final class Tokenizer {
  private static final String KEY = "tokenizer.ggml.";
  private static final int UNKNOWN = 2;
  private static final int CONTROL = 3;
  private static final int USER_DEFINED = 4;
  private static final int BYTE = 6;

  /** What Llama 3 takes for a word. */
  private static final Pattern WORD =
      Pattern.compile(
          "'(?i:[stmd]|re|ve|ll)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}{1,3}"
              + "|(?U: ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+)");

  /** BPE writes each byte as a visible character: itself, or else the next from U+0100. */
  static final String LETTERS = letters();

  private final Gguf file;
  private final boolean bpe;
  private final boolean spaceFirst;
  private final List<String> pieces;
  private final List<Long> types;
  private final Map<String, Integer> ids = new HashMap<>();

  /** The lowest rank is joined first. BPE's keys have a space between the two pieces. */
  private final Map<String, Double> ranks = new HashMap<>();

  private final List<String> specials = new ArrayList<>();
  private final List<Integer> opening = new ArrayList<>();
  private final Set<Long> endings = new HashSet<>();

  Tokenizer(Gguf file) throws IOException {
    this.file = file;
    String kind = file.get(KEY + "model", String.class);
    bpe = kind.equals("gpt2");
    file.require(bpe || kind.equals("llama"), "its tokenizer " + kind + " is not supported");
    spaceFirst = !bpe && file.get(KEY + "add_space_prefix", Boolean.class, true);
    pieces = file.list(KEY + "tokens", String.class);
    types = file.list(KEY + "token_type", Long.class);
    file.require(types.size() == pieces.size(), "not every token has a type");
    if (bpe) {
      String words = file.get(KEY + "pre", String.class);
      file.require(
          words.matches("llama(3|-v3|-bpe)"), "its tokenizer " + words + " is not supported");
      for (String pair : file.list(KEY + "merges", String.class)) {
        ranks.putIfAbsent(pair, (double) ranks.size());
      }
    } else {
      List<Double> scores = file.list(KEY + "scores", Double.class);
      file.require(scores.size() == pieces.size(), "not every token has a score");
      IntStream.range(0, scores.size())
          .forEach(id -> ranks.put(pieces.get(id), 0 - scores.get(id)));
    }
    for (int id = 0; id < pieces.size(); id++) {
      String piece = pieces.get(id);
      ids.put(piece, id);
      if (type(id) >= UNKNOWN && type(id) <= USER_DEFINED && !piece.isEmpty()) {
        specials.add(piece);
      }
      if (piece.matches("<\\|(eot_id|eom_id|end_of_text|im_end)\\|>")) {
        endings.add((long) id);
      }
      file.require(type(id) != BYTE || piece.matches("<0x\\p{XDigit}{2}>"), "a token is damaged");
    }
    specials.sort(Comparator.comparingInt(String::length).reversed());
    endings.add(file.get(KEY + "eos_token_id", Long.class, bpe ? -1L : 2L));
    endings.add(file.get(KEY + "eot_token_id", Long.class, -1L));
    if (file.get(KEY + "add_bos_token", Boolean.class, true)) {
      long first = file.get(KEY + "bos_token_id", Long.class, bpe ? -1L : 1L);
      file.require(first >= 0 && first < pieces.size(), "it has no token to begin a text");
      opening.add((int) first);
    }
  }

  /** The name of a special token, such as {@code <|eot_id|>}, stands for that token. */
  int[] encode(String text) throws IOException {
    var tokens = new ArrayList<>(opening);
    int plain = 0;
    for (int at = 0; at < text.length(); at = Math.max(at + 1, plain)) {
      for (String special : specials) {
        if (text.startsWith(special, at)) {
          encodePlain(text.substring(plain, at), tokens);
          tokens.add(id(special));
          plain = at + special.length();
          break;
        }
      }
    }
    encodePlain(text.substring(plain), tokens);
    return tokens.stream().mapToInt(Integer::intValue).toArray();
  }

  private void encodePlain(String text, List<Integer> tokens) throws IOException {
    if (bpe) {
      for (var words = WORD.matcher(text); words.find(); ) {
        var letters = new StringBuilder();
        for (byte b : words.group().getBytes(UTF_8)) {
          letters.append(LETTERS.charAt(b & 255));
        }
        String word = letters.toString();
        for (String piece : ids.containsKey(word) ? List.of(word) : join(word)) {
          tokens.add(id(piece));
        }
      }
    } else if (!text.isEmpty()) {
      for (String piece : join(((spaceFirst ? " " : "") + text).replace(' ', '▁'))) {
        if (ids.containsKey(piece)) {
          tokens.add(id(piece));
        } else {
          for (byte b : piece.getBytes(UTF_8)) {
            tokens.add(id(String.format(Locale.ROOT, "<0x%02X>", b)));
          }
        }
      }
    }
  }

  private record Pair(double rank, int start, int cut, int end) {}

  /** Cuts the text at every character, and then removes the cuts in the order of their ranks. */
  private List<String> join(String text) {
    var cuts = new TreeSet<>(List.of(0));
    text.codePoints().forEach(c -> cuts.add(cuts.last() + Character.charCount(c)));
    var pairs =
        new PriorityQueue<>(Comparator.comparingDouble(Pair::rank).thenComparingInt(Pair::start));
    cuts.forEach(cut -> offer(text, cuts.lower(cut), cut, cuts.higher(cut), pairs));
    while (!pairs.isEmpty()) {
      Pair pair = pairs.remove();
      if (cuts.containsAll(List.of(pair.start, pair.cut, pair.end))) {
        cuts.remove(pair.cut);
        offer(text, cuts.lower(pair.start), pair.start, pair.end, pairs);
        offer(text, pair.start, pair.end, cuts.higher(pair.end), pairs);
      }
    }
    List<Integer> at = List.copyOf(cuts);
    return IntStream.range(1, at.size())
        .mapToObj(i -> text.substring(at.get(i - 1), at.get(i)))
        .toList();
  }

  private void offer(
      String text,
      @Nullable Integer start,
      int cut,
      @Nullable Integer end,
      PriorityQueue<Pair> pairs) {
    if (start != null && end != null) {
      Double rank =
          ranks.get(text.substring(start, cut) + (bpe ? " " : "") + text.substring(cut, end));
      if (rank != null) {
        pairs.add(new Pair(rank, start, cut, end));
      }
    }
  }

  /** A token's bytes, which may be only a part of a character. */
  byte[] decode(int token) {
    String piece = pieces.get(token);
    if (type(token) == UNKNOWN || type(token) == CONTROL) {
      return new byte[0];
    } else if (type(token) == BYTE) {
      return new byte[] {(byte) Integer.parseInt(piece, 3, 5, 16)};
    } else if (type(token) == USER_DEFINED) {
      return piece.getBytes(UTF_8);
    } else if (!bpe) {
      return piece.replace('▁', ' ').getBytes(UTF_8);
    }
    byte[] bytes = new byte[piece.length()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) LETTERS.indexOf(piece.charAt(i));
    }
    return bytes;
  }

  boolean ends(int token) {
    return endings.contains((long) token);
  }

  private long type(int token) {
    return types.get(token);
  }

  private int id(String piece) throws IOException {
    Integer id = ids.get(piece);
    if (id == null) {
      throw file.refusal("the prompt needs the token " + piece + ", which it lacks");
    }
    return id;
  }

  private static String letters() {
    var letters = new StringBuilder();
    char spare = 256;
    for (char b = 0; b < 256; b++) {
      letters.append(b <= 32 || (b >= 127 && b <= 160) || b == 173 ? spare++ : b);
    }
    return letters.toString();
  }
}
