package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A page of the manual, as a source of code. */
record Page(String text) {
  private static final Pattern CLASS = Pattern.compile("(?m)^(?:public |final )*class (\\w+)");

  static Page read(String path) throws IOException {
    return new Page(Files.readString(Path.of("../..", path)));
  }

  List<String> blocks(String language) {
    return Pattern.compile("(?ms)^```" + language + "\\n(.*?)^```")
        .matcher(text)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  static String className(String block) {
    Matcher declared = CLASS.matcher(block);
    assertThat(declared.find()).as("This Java is a whole class:%n%s", block).isTrue();
    return declared.group(1);
  }

  /** Saves blocks of Java among the sources of a project. */
  static void save(List<String> blocks, Path project) throws IOException {
    for (String block : blocks) {
      Folders.write(project.resolve("src/main/java/" + className(block) + ".java"), block);
    }
  }
}
