package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.runtime.description.Description;
import dev.kiln.runtime.description.DescriptionReader;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The resources of one class, read and found to be as new as the code around them. */
record Resources(Description description, ClassNames classes, String source) {

  static Resources load(Class<?> owner, String stem, String fingerprint, SourceFiles files) {
    String name = stem + ".kiln";
    String text = required(owner, name);
    String source = required(owner, stem + ".cl");
    Description description = DescriptionReader.read(name, text, source, files);
    if (!description.fingerprint().equals(fingerprint)) {
      throw stale(owner, name + " and the launcher come from different builds");
    }
    var classes = new ClassNames(owner, description.className());
    description.uses().forEach((used, hash) -> checkCode(owner, used, hash));
    description
        .enums()
        .forEach((type, members) -> checkMembers(owner, classes.load(type), members));
    description
        .records()
        .forEach((type, members) -> checkMembers(owner, classes.load(type), members));
    return new Resources(description, classes, source);
  }

  static KilnException stale(Class<?> owner, String reason) {
    return new KilnException(
        "The kernels of "
            + owner.getName()
            + " are stale: "
            + reason
            + ". Rebuild the project from scratch, for example after mvn clean.");
  }

  /** A jar may have been stripped of stored code, which only the processor needs. */
  private static void checkCode(Class<?> owner, String used, String hash) {
    var path = new StringBuilder("META-INF/kiln/");
    for (int i = 0; i < used.length(); i++) {
      char c = used.charAt(i);
      path.append(c < 128 ? String.valueOf(c) : "-" + HexFormat.of().toHexDigits(c));
    }
    String code = read(owner, path + ".ir");
    if (code != null && !code.lines().findFirst().orElse("").endsWith(" " + hash)) {
      throw stale(owner, used + " has changed since they were compiled");
    }
  }

  private static void checkMembers(Class<?> owner, Class<?> type, List<String> assumed) {
    List<String> actual = List.of();
    if (type.isEnum()) {
      actual = Arrays.stream(type.getEnumConstants()).map(c -> ((Enum<?>) c).name()).toList();
    } else if (type.isRecord()) {
      actual = Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList();
    }
    if (!actual.equals(assumed)) {
      throw stale(owner, type.getName() + " had " + assumed + " and now has " + actual);
    }
  }

  static String required(Class<?> owner, String path) {
    String text = read(owner, path);
    if (text == null) {
      throw new KilnException(
          ("%s is missing. Compile %s with Kiln's processor, and package META-INF/kiln with the"
                  + " classes.")
              .formatted(path, owner.getName()));
    }
    return text;
  }

  private static @Nullable String read(Class<?> owner, String path) {
    // A class in a named module searches only that module.
    try (InputStream own = owner.getResourceAsStream("/" + path);
        InputStream in =
            own != null || owner.getClassLoader() == null
                ? own
                : owner.getClassLoader().getResourceAsStream(path)) {
      return in == null ? null : new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new KilnException("Cannot read " + path, e);
    }
  }
}
