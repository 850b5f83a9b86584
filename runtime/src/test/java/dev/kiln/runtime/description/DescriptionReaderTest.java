package dev.kiln.runtime.description;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.KilnException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescriptionReaderTest {
  private static final String SOURCE = "one\ntwo\nthree\n";
  private static final String TEXT =
      """
      kiln-description 1
      class demo.Caf%00e9 5c1e
      kernel scale
        rank 1 1
        needs float
        input y float[] readwrite argument 0
        term size 0
        term length 0
        term le 0 1
        site java.lang.Error demo.A scale A.java 12 text two%0020words
        variant proved scale
          lines 1-1 3-3
          distinct
          when 2
          args buffer:0 end:0
        variant checked scale_checked
          lines 1-2
          args buffer:0 length:0 end:0 fault
      """;

  @Test
  void readsEscapesLinesAndConditions() {
    Description description = read(TEXT);
    KernelSpec kernel = description.kernels().get("scale");
    Variant proved = kernel.variants().get(0);
    assertThat(description.className()).isEqualTo("demo.Café");
    assertThat(kernel.sites().get(0).text()).isEqualTo("two words");
    assertThat(proved.program()).isEqualTo("one\nthree\n");
    assertThat(proved.canFault()).isFalse();
    assertThat(proved.applies(kernel.terms().evaluate(term -> 5), true)).isTrue();
    assertThat(proved.applies(kernel.terms().evaluate(term -> 5), false)).isFalse();
    assertThat(proved.applies(kernel.terms().evaluate(t -> 9 - t.op().name().length()), true))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "div, -7, 2, -4",
    "gcd, -12, 18, 6",
    "mul, -3037000499, 3037000499, -9223372030926249001",
    "div, 1, 0,",
    "mul, 4294967296, 4294967296,",
    "add, 9223372036854775807, 2,",
    "sub, -9223372036854775807, 5,"
  })
  void aTermThatOverflowsHasNoValueAndHoldsNoCondition(String op, long a, long b, Long expected) {
    String terms = "term const %s\nterm const %s\nterm %s 0 1\nterm eq 2 2".formatted(a, b, op);
    String text = TEXT.replaceFirst("(?s)term size.*term le 0 1", terms);
    long[] values = read(text).kernels().get("scale").terms().evaluate(term -> 0);
    assertThat(Terms.holds(values[3])).isEqualTo(expected != null);
    if (expected != null) {
      assertThat(values[2]).isEqualTo(expected);
    }
  }

  @Test
  void namesTheDamagedLineOrTheVersion() {
    assertThatThrownBy(() -> read(TEXT.replace("le 0 1", "le 0 2"))).hasMessageContaining("line 9");
    assertThatThrownBy(() -> read(TEXT.replace("description 1", "description 2")))
        .hasMessageContaining("as new as the processor");
  }

  @Test
  void randomDamageIsEitherHarmlessOrAKilnException() {
    var random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 5000; i++) {
      var text = new StringBuilder(TEXT);
      int at = random.nextInt(text.length());
      text.replace(
          at, at + random.nextInt(4), String.valueOf("% \n-9:.x".charAt(random.nextInt(8))));
      try {
        read(text.toString())
            .kernels()
            .values()
            .forEach(k -> k.variants().forEach(Variant::program));
      } catch (KilnException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(2500, 4999);
  }

  private static Description read(String text) {
    return DescriptionReader.read("A.kiln", text, SOURCE, file -> "");
  }
}
