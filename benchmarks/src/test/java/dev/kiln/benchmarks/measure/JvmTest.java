package dev.kiln.benchmarks.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JvmTest {
  public static final class Child {
    public static void main(String[] args) throws InterruptedException {
      System.out.println(System.getProperty("greeting"));
      if (args.length > 0) {
        Thread.currentThread().join();
      }
      System.exit(3);
    }
  }

  private final List<String> lines = new ArrayList<>();

  @Test
  void reportsAFailureAfterTheOutput() {
    Jvm jvm = new Jvm().property("greeting", "hello");
    assertThatThrownBy(() -> jvm.run(Child.class, List.of(), 60, lines::add))
        .hasMessage("exit status 3");
    assertThat(lines).containsExactly("hello");
  }

  @Test
  void stopsAJvmThatHangs() {
    assertThatThrownBy(() -> new Jvm().run(Child.class, List.of("hang"), 1, lines::add))
        .hasMessage("stopped after 1 s");
  }
}
