package dev.kiln.runtime.jdk;

/** Stands for {@link String}. The compiler itself knows its length and its characters. */
abstract class JdkString implements Comparable<JdkString> {
  abstract int length();

  abstract char charAt(int index);

  int codePointAt(int index) {
    char first = charAt(index);
    return index + 1 < length() && Character.isSurrogatePair(first, charAt(index + 1))
        ? Character.toCodePoint(first, charAt(index + 1))
        : first;
  }

  @Override
  public int compareTo(JdkString other) {
    for (int i = 0; i < Math.min(length(), other.length()); i++) {
      if (charAt(i) != other.charAt(i)) {
        return charAt(i) - other.charAt(i);
      }
    }
    return length() - other.length();
  }

  boolean startsWith(JdkString part) {
    return startsWith(part, 0);
  }

  boolean startsWith(JdkString part, int at) {
    if (at < 0 || at > length() - part.length()) {
      return false;
    }
    for (int i = 0; i < part.length(); i++) {
      if (charAt(at + i) != part.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  boolean endsWith(JdkString part) {
    return startsWith(part, length() - part.length());
  }

  boolean contains(CharSequence part) {
    for (int at = 0; at <= length() - part.length(); at++) {
      int same = 0;
      while (same < part.length() && charAt(at + same) == part.charAt(same)) {
        same++;
      }
      if (same == part.length()) {
        return true;
      }
    }
    return false;
  }

  int indexOf(JdkString part) {
    return indexOf(part, 0);
  }

  int indexOf(JdkString part, int from) {
    for (int at = Math.min(Math.max(from, 0), length()); at <= length() - part.length(); at++) {
      if (startsWith(part, at)) {
        return at;
      }
    }
    return -1;
  }

  int indexOf(int point) {
    return indexOf(point, 0);
  }

  int indexOf(int point, int from) {
    for (int at = Math.max(from, 0); at < length(); at++) {
      if (holds(point, at)) {
        return at;
      }
    }
    return -1;
  }

  int lastIndexOf(int point) {
    int at = length() - 1;
    while (at >= 0 && !holds(point, at)) {
      at--;
    }
    return at;
  }

  /** Half of a pair of surrogates is found too. */
  private boolean holds(int point, int at) {
    return point == (Character.isBmpCodePoint(point) ? charAt(at) : codePointAt(at));
  }
}
