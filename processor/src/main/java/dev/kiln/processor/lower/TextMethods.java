package dev.kiln.processor.lower;

import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.processor.tree.MethodRef;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.DecimalFormat;
import java.text.MessageFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the methods that make text are specified to do besides: what they change and may throw. */
final class TextMethods {
  private static final String BUILDER = "java.lang.(Abstract)?String(Builder|Buffer)";
  private static final String BOX = "java.lang.(Boolean|Byte|Short|Integer|Long|Float|Double)";
  private static final String ONE = "\\[[^,]*]";
  private static final String THROWABLE = "java.[\\w.]+(Throwable|Exception|Error)";

  /** These throw for no argument, not even for null. */
  private static final Pattern TOTAL =
      any(
          ".*\\.(toString|getClass|ordinal|name|(byte|short|int|long|float|double|char|boolean)Value)\\[]",
          ".*\\.equals" + ONE,
          "java.lang.(Object|Record).<init>.*",
          "java.lang.(Class.get(Simple|Type)?Name|System.lineSeparator)\\[]",
          "java.lang.Math.(abs|min|max|sqrt|pow|exp|log|log10|floor|ceil|round|rint|signum)\\[.*",
          "java.lang.String.valueOf\\[[\\w.]+]",
          BUILDER + ".append\\[[\\w.]+]",
          BOX + ".(to(Hex|Octal|Binary|Unsigned)?String\\[[\\w, ]+|valueOf\\[\\w+)]",
          "java.lang.Character.(toString|valueOf)\\[char]",
          "java.math.Big(Integer|Decimal).(valueOf\\[long]|toPlainString\\[])",
          "java.util.(Arrays.(toString|deepToString)|Objects.toString|StringJoiner.add)\\[.*",
          "java.util.(Array|Linked|Hash|LinkedHash|Tree)(List|Map|Set).<init>\\[]",
          "java.text.(Number|Decimal)Format.format\\[(long|double)]",
          "java.io.PrintStream.(print|println|append|flush|write)\\[[\\w.]*]",
          "(?!java.io.Unchecked)" + THROWABLE + ".<init>.*",
          THROWABLE + ".(get(Localized)?Message|getCause|(fillIn|print)StackTrace)\\[.*");

  /** These throw only if an argument is null. */
  private static final Pattern STRICT =
      any(
          "java.lang.String.(<init>|valueOf|copyValueOf)\\[(char\\[]|java.lang.String\\w*)?]",
          "java.lang.String.(to(Upper|Lower)Case|trim|strip\\w*|concat|replace|intern|indent)\\[.*",
          "java.lang.String.(length|isEmpty|isBlank|contains|startsWith|endsWith|indexOf)" + ONE,
          "java.lang.String.join\\[.*\\[]]",
          BUILDER + ".(<init>\\[[\\w.]*(?<!int)]|append\\[char\\[]]|(reverse|length)\\[])",
          "java.util.StringJoiner.(<init>|setEmptyValue)\\[.*",
          "java.io.(PrintStream.print(ln)?\\[char\\[]]|UncheckedIOException.<init>.*)");

  /** These throw for no index 0. */
  private static final Pattern AT_START =
      any(
          BUILDER + ".(insert\\[int, [\\w.]+|setLength\\[int)]",
          "java.lang.String.substring\\[int]");

  private static final Pattern INDEXED =
      any("(" + BUILDER + "|java.lang.String).(sub\\w+|insert|delete\\w*|replace|set\\w+)\\[int.*");

  private static final Pattern FORMATS =
      any("java.(lang.String|io.PrintStream).(format|formatted|printf)\\[.*");

  private static final Pattern IMMUTABLE =
      any(
          BOX,
          "java.lang.(String|Character|Number|Math|StrictMath|Enum|Class|Object|Record)",
          "java.(math|time|util.function|util.stream)\\..*",
          "java.util.(Locale|Objects|Optional\\w*|regex.Pattern)");

  private static final Pattern READS =
      any(
          "(get(?!And|Chars)|is|contains|to|has|sub|\\w*[iI]ndexOf|peek)\\w*",
          "size|length|charAt|format|iterator|stream|forEach|values|keySet|entrySet|equals|name");

  /** Static methods that change an argument, or something that they are not even given. */
  private static final Pattern WRITES =
      any("(set|parallel|clear)\\w*|fill|sort|arraycopy|shuffle|swap|reverse|addAll|exit|sleep");

  /**
   * The helpers with which two common libraries make every message. They change nothing of their
   * caller's and never throw, but no device can run them, and no simple reading shows that.
   */
  private static final Pattern LIBRARIES =
      any(
          "com.google.common.base.\\w+.lenientFormat",
          "com.google.common.base.Preconditions.format",
          "org.apache.commons.math3.exception.util.ExceptionContext.(<init>|addMessage|get\\w*Message)");

  /** No int is a better test than one that is no code point. */
  private static final Map<String, Object> SAMPLES =
      Map.of(
          "boolean",
          true,
          "char",
          'a',
          "byte",
          (byte) -1,
          "short",
          (short) -1,
          "int",
          -1,
          "long",
          -1L,
          "float",
          1f,
          "double",
          1.0,
          "java.math.BigInteger",
          BigInteger.ONE,
          "java.math.BigDecimal",
          BigDecimal.ONE);

  /**
   * What the build knows of a receiver or an argument.
   *
   * @param sample a format takes the operand if it takes this
   * @param exact whether the sample is its very value, or the pattern of a MessageFormat
   * @param present whether it is not null
   * @param elements those of an array, if they are known
   */
  record Operand(Object sample, boolean exact, boolean present, @Nullable List<Operand> elements) {
    static Operand of(String type, boolean present) {
      Primitive content = Boxes.content(type);
      return new Operand(
          SAMPLES.getOrDefault(content == null ? type : content.javaName(), ""),
          false,
          present,
          null);
    }

    static Operand constant(String text) {
      return new Operand(text, true, true, null);
    }

    static Operand constant(Constant value) {
      return value.type() == Primitive.INT
          ? new Operand((int) value.bits(), true, true, null)
          : of(value.type().javaName(), true);
    }

    static Operand array(List<Operand> elements) {
      return new Operand("", false, true, elements);
    }
  }

  private TextMethods() {}

  private static Pattern any(String... options) {
    return Pattern.compile("(?:" + String.join(")|(?:", options) + ")");
  }

  private static boolean matches(Pattern pattern, MethodRef method) {
    return pattern.matcher(method.owner() + "." + method.name() + method.parameters()).matches();
  }

  static boolean isHarmlessLibrary(MethodRef method) {
    return LIBRARIES.matcher(method.owner() + "." + method.name()).matches();
  }

  /** Whether a null among its arguments makes it throw. */
  static boolean refusesNull(MethodRef method) {
    return matches(STRICT, method);
  }

  /** Whether it may change its receiver or, if it is static, an argument. */
  static boolean changes(MethodRef method, boolean isStatic) {
    return isStatic
        ? WRITES.matcher(method.name()).matches()
        : method.owner().equals(Deferred.STREAM)
            || !(IMMUTABLE.matcher(method.owner()).matches()
                || READS.matcher(method.name()).matches());
  }

  static boolean givesItsReceiver(MethodRef method) {
    return method.owner().matches(BUILDER + "|java.util.StringJoiner");
  }

  static boolean givesANewObject(MethodRef method) {
    return Deferred.isJdk(method.owner())
        && method
            .name()
            .matches("iterator|clone|copyOf\\w*|to\\w*Array|split|matcher|get\\w*Instance");
  }

  static boolean neverGivesNull(MethodRef method) {
    return givesItsReceiver(method)
        || method.owner().matches(BOX + "|java.lang.(String|Character)|java.(math|text)\\..*")
        || (Deferred.isJdk(method.owner())
            && method.parameters().size() < 2
            && method.name().matches("toString|deepToString|name|getClass|get(Simple)?Name"));
  }

  /**
   * A class of all that a call of the JDK may throw, or empty if it cannot. The operands start with
   * the receiver, if there is one, and that is not null.
   */
  static Optional<String> thrown(MethodRef method, List<Operand> operands) {
    List<Operand> arguments =
        operands.subList(operands.size() - method.parameters().size(), operands.size());
    boolean present = arguments.stream().allMatch(Operand::present);
    if (matches(TOTAL, method)
        || (matches(STRICT, method) && present)
        || (matches(AT_START, method) && arguments.get(0).sample().equals(0))
        || (present && fitsItsPattern(method, operands))) {
      return Optional.empty();
    }
    return Optional.of(
        present && matches(INDEXED, method)
            ? "java.lang.IndexOutOfBoundsException"
            : "java.lang.RuntimeException");
  }

  /** Whether a constant pattern is well formed, and takes any values of the operands' types. */
  private static boolean fitsItsPattern(MethodRef method, List<Operand> operands) {
    int count = operands.size();
    List<Operand> values = count < 2 ? null : operands.get(count - 1).elements();
    String name = method.owner() + "." + method.name();
    if (values != null) {
      Object[] samples = values.stream().map(Operand::sample).toArray();
      Operand format = operands.get(count - 2);
      return matches(FORMATS, method)
          ? takes(format, text -> text.formatted(samples))
          : name.equals("java.text.MessageFormat.format")
              && takes(format, text -> MessageFormat.format(text, samples));
    }
    return switch (name) {
      case "java.lang.String.replaceAll", "java.lang.String.replaceFirst" ->
          // With an empty alternative it matches, and so the replacement is read too.
          operands.get(2).exact()
              && takes(operands.get(1), Pattern::compile)
              && takes(
                  operands.get(1),
                  text -> "".replaceAll(text + "|", operands.get(2).sample().toString()));
      case "java.text.DecimalFormat.<init>" ->
          count > 0 && takes(operands.get(0), DecimalFormat::new);
      case "java.text.MessageFormat.<init>" -> takes(operands.get(0), MessageFormat::new);
      default -> false;
    };
  }

  private static boolean takes(Operand pattern, Function<String, Object> use) {
    try {
      return pattern.exact() && use.apply(pattern.sample().toString()) != null;
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return false;
    }
  }
}
