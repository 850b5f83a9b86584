package dev.kiln.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WordSearchTest {
  @TempDir Path folder;

  /** Every border of a vector, a group and a chunk falls inside some match. */
  @ParameterizedTest
  @ValueSource(strings = {"opencl", "jtp"})
  void countsAcrossEveryBorder(String device) throws IOException {
    Path file = Files.writeString(folder.resolve("a.txt"), "a".repeat(260_001) + " größe");
    String longWord = "a".repeat(40);
    Demo demo =
        Demo.run(
            "word-search", "-d", device, "--once", "-i", file, "aaa", longWord, "größe", "größer");
    assertThat(demo.status()).isZero();
    assertThat(demo.out())
        .contains(" aaa: 259999\n", longWord + ": 259962\n", "größe: 1\n", "größer: 0\n");
  }

  @Test
  void countsAnAccentHoweverItIsWritten() throws IOException {
    String decomposed = Normalizer.normalize("café", Normalizer.Form.NFD);
    Path file = Files.writeString(folder.resolve("a.txt"), "café cafe " + decomposed.repeat(2));
    assertThat(Demo.run("word-search", "-d", "jtp", "--once", "-i", file, "café", decomposed).out())
        .contains("café: 3\n", decomposed + ": 3\n");
  }

  @Test
  void namesTheLocaleIfJavaCouldNotReadAWord() {
    String inAscii = new String("café".getBytes(UTF_8), US_ASCII);
    assertThat(Demo.run("word-search", "-d", "jtp", "-s", "small", inAscii).err())
        .contains("LC_ALL");
  }

  @Test
  void anEmptyFileHasNoWords() throws IOException {
    Path file = Files.createFile(folder.resolve("empty.txt"));
    assertThat(Demo.run("word-search", "-d", "jtp", "--once", "-i", file, "a").out())
        .contains(" a: 0\n");
  }

  @Test
  void readsOneByteEncodingsAndNamesWideOnes() throws IOException {
    Path old =
        Files.writeString(folder.resolve("old.txt"), "café café", Charset.forName("windows-1252"));
    assertThat(
            Demo.run(
                    "word-search",
                    "-d",
                    "jtp",
                    "--once",
                    "-i",
                    old,
                    "--encoding",
                    "windows-1252",
                    "café")
                .out())
        .contains("café: 2\n");
    assertThat(Demo.run("word-search", "-d", "jtp", "-i", old, "café").err())
        .contains("is not UTF-8 text. Give its --encoding");
    assertThat(Demo.run("word-search", "-d", "jtp", "--once", "-i", old, "caf").out())
        .contains("caf: 2\n");
    Path wide = Files.writeString(folder.resolve("wide.txt"), "that", UTF_16);
    assertThat(Demo.run("word-search", "-d", "jtp", "-i", wide).err()).contains("UTF-16BE text");
  }
}
