package dev.kiln.compiler.source;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SourceTextTest {
  @Test
  void aLogThatIgnoresLineDirectivesGetsTheUsersNamesAndLines() {
    String program = SourceText.part("a$.cl", "one\r\ntwo\r\n") + SourceText.part("b.cl", "\nbad");
    assertThat(SourceText.locate("<kernel>:3:1: note\n<kernel>:8:19: error", () -> program))
        .isEqualTo("a$.cl:2:1: note\nb.cl:2:19: error");
  }

  @Test
  void theLogOfGeneratedCodeStaysAsItIs() {
    assertThat(SourceText.locate("<kernel>:2:1: error", () -> "one\ntwo"))
        .isEqualTo("<kernel>:2:1: error");
  }
}
