package dev.kiln.runtime.check;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** The words of one statement. Whatever is wrong with them is an IllegalArgumentException. */
public final class Words {
  private final String[] words;
  private int next;

  public Words(String line) {
    words = line.strip().split(" +", -1);
  }

  public static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }

  boolean hasNext() {
    return next < words.length;
  }

  public String word() {
    require(hasNext(), "the statement ends too early");
    String word = words[next++];
    if (word.equals("%")) {
      return "";
    }
    var text = new StringBuilder();
    int at = 0;
    while (at < word.length()) {
      char c = word.charAt(at++);
      if (c == '%') {
        require(at + 4 <= word.length(), "an escape is cut short");
        c = (char) HexFormat.fromHexDigits(word, at, at + 4);
        at += 4;
      }
      text.append(c);
    }
    return text.toString();
  }

  /** A number between two bounds, both included. */
  public int number(int least, int most) {
    int number = Integer.parseInt(word());
    require(number >= least && number <= most, "the number " + number + " is out of range");
    return number;
  }

  public <E extends Enum<E>> E choice(Class<E> type) {
    return Enum.valueOf(type, word().toUpperCase(Locale.ROOT));
  }

  public List<String> rest() {
    var rest = new ArrayList<String>();
    while (hasNext()) {
      rest.add(word());
    }
    return List.copyOf(rest);
  }

  List<Integer> numbers(int least, int most) {
    var numbers = new ArrayList<Integer>();
    while (hasNext()) {
      numbers.add(number(least, most));
    }
    return List.copyOf(numbers);
  }
}
