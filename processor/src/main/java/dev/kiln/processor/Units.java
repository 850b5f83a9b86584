package dev.kiln.processor;

import dev.kiln.processor.front.Javac;
import dev.kiln.processor.lower.Program;
import dev.kiln.processor.model.Resources;
import dev.kiln.processor.tree.Unit;
import dev.kiln.processor.tree.UnitReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** The device code of top-level classes: from this compilation, or stored beside their class files. */
final class Units {
  private final ProcessingEnvironment environment;
  private final Javac javac;
  private final Map<String, Unit> analysed = new HashMap<>();
  private final Map<String, Unit> stored = new HashMap<>();

  Units(ProcessingEnvironment environment, Javac javac) {
    this.environment = environment;
    this.javac = javac;
  }

  void add(Unit unit) {
    analysed.put(unit.name(), unit);
  }

  boolean isAnalysed(String name) {
    return analysed.containsKey(name);
  }

  Unit find(String name) throws IOException {
    Unit unit = analysed.getOrDefault(name, stored.get(name));
    if (unit == null) {
      TypeElement type = environment.getElementUtils().getTypeElement(name);
      if (type != null && javac.hasSource(type)) {
        throw new Program.NotYet(name);
      }
      Optional<String> text = read(Resources.stem(name) + ".ir", type);
      unit = text.isPresent() ? UnitReader.read(name, text.get()) : Unit.empty(name);
      stored.put(name, unit);
    }
    return unit;
  }

  private Optional<String> read(String path, @Nullable TypeElement type) throws IOException {
    ModuleElement module = type == null ? null : environment.getElementUtils().getModuleOf(type);
    Optional<String> text = module == null || module.isUnnamed() ? Optional.empty() : read(StandardLocation.MODULE_PATH, module.getQualifiedName() + "/", path);
    for (StandardLocation location : List.of(StandardLocation.CLASS_PATH, StandardLocation.CLASS_OUTPUT)) {
      text = text.isPresent() ? text : read(location, "", path);
    }
    return text.isPresent() || module == null || module.isUnnamed() ? text : read(StandardLocation.PATCH_MODULE_PATH, module.getQualifiedName() + "/", path);
  }

  private Optional<String> read(StandardLocation location, String module, String path) throws IOException {
    InputStream in;
    try {
      in = environment.getFiler().getResource(location, module, path).openInputStream();
    } catch (IOException | IllegalArgumentException | NullPointerException absent) {
      // javac has no one way to say that a location, a module or a file is not there.
      return Optional.empty();
    }
    try (in) {
      return Optional.of(new String(in.readAllBytes(), StandardCharsets.US_ASCII));
    }
  }

  void write(String path, String text) throws IOException {
    try (OutputStream out = environment.getFiler().createResource(StandardLocation.CLASS_OUTPUT, "", path).openOutputStream()) {
      out.write(text.getBytes(StandardCharsets.US_ASCII));
    }
  }
}
