package dev.kiln.processor;

import dev.kiln.processor.front.ClassModels;
import dev.kiln.processor.front.FieldInitialisers;
import dev.kiln.processor.front.Javac;
import dev.kiln.processor.front.Members;
import dev.kiln.processor.lower.CallableCode;
import dev.kiln.processor.model.Resources;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.Unit;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.tools.FileObject;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/**
 * The device code of top-level classes: from this compilation, or stored beside their class files.
 */
final class Units {
  final FieldInitialisers initialisers;

  private final ProcessingEnvironment environment;
  private final Javac javac;
  private final Members members;
  private final ClassModels models;
  private final Map<String, Unit> analysed = new HashMap<>();
  private final Map<String, Unit> stored = new HashMap<>();

  Units(ProcessingEnvironment environment, Javac javac) {
    this.environment = environment;
    this.javac = javac;
    initialisers = new FieldInitialisers(javac);
    members = new Members(javac);
    models = new ClassModels(javac, new TypeReader(environment.getElementUtils()));
  }

  /** A class, from its source if that has device code. */
  Optional<ClassModel> model(String name) {
    try {
      ClassModel model =
          name.startsWith("java.") ? null : find(members.topLevel(name)).classes().get(name);
      return model != null ? Optional.of(model) : models.named(name);
    } catch (IOException e) {
      return models.named(name); // A call of one of its methods reports the error.
    }
  }

  void add(Unit unit) {
    analysed.put(unit.name(), unit);
  }

  /** The classes in a top-level class that has been analysed. */
  Collection<String> classesOf(String name) {
    return analysed.getOrDefault(name, Unit.empty(name)).classes().keySet();
  }

  boolean isAnalysed(String name) {
    return analysed.containsKey(name);
  }

  Unit find(String name) throws IOException {
    Unit unit = analysed.getOrDefault(name, stored.get(name));
    if (unit == null) {
      TypeElement type = environment.getElementUtils().getTypeElement(name);
      if (type != null && javac.hasSource(type)) {
        throw new CallableCode.NotYet(name);
      }
      unit = read(name, type).orElseGet(() -> Unit.empty(name));
      stored.put(name, unit);
    }
    return unit;
  }

  private Optional<Unit> read(String name, @Nullable TypeElement type) throws IOException {
    ModuleElement module = type == null ? null : environment.getElementUtils().getModuleOf(type);
    boolean named = module != null && !module.isUnnamed();
    String prefix = module != null && named ? module.getQualifiedName() + "/" : "";
    Optional<Unit> unit =
        named ? read(StandardLocation.MODULE_PATH, prefix, name) : Optional.empty();
    for (StandardLocation location :
        List.of(StandardLocation.CLASS_PATH, StandardLocation.CLASS_OUTPUT)) {
      unit = unit.isPresent() ? unit : read(location, "", name);
    }
    return unit.isPresent() || !named
        ? unit
        : read(StandardLocation.PATCH_MODULE_PATH, prefix, name);
  }

  private Optional<Unit> read(StandardLocation location, String module, String name)
      throws IOException {
    String path = Resources.stem(name) + ".ir";
    FileObject file;
    InputStream in;
    try {
      file = environment.getFiler().getResource(location, module, path);
      in = file.openInputStream();
    } catch (IOException | IllegalArgumentException | NullPointerException absent) {
      // javac has no one way to say that a location, a module or a file is not there.
      return readFromJar(location, module, name, path);
    }
    try (in) {
      return Optional.of(parse(in, file.getName()));
    }
  }

  /** javac does not see META-INF inside a jar, but it can say which jar holds the class. */
  private Optional<Unit> readFromJar(
      StandardLocation location, String module, String name, String path) throws IOException {
    URI classFile;
    try {
      classFile =
          environment
              .getFiler()
              .getResource(location, module, name.replace('.', '/') + ".class")
              .toUri();
    } catch (IOException | IllegalArgumentException | NullPointerException absent) {
      return Optional.empty();
    }
    if (!"jar".equals(classFile.getScheme())) {
      return Optional.empty();
    }
    String inside = classFile.getRawSchemeSpecificPart();
    try (ZipFile jar =
        new ZipFile(Path.of(URI.create(inside.substring(0, inside.lastIndexOf("!/")))).toFile())) {
      ZipEntry entry = jar.getEntry(path);
      return entry == null
          ? Optional.empty()
          : Optional.of(parse(jar.getInputStream(entry), jar.getName()));
    }
  }

  private static Unit parse(InputStream in, String origin) throws IOException {
    try {
      return Unit.read(in.readAllBytes());
    } catch (IOException e) {
      throw new IOException("in " + origin + ", " + e.getMessage(), e);
    }
  }

  void write(String path, byte[] content) throws IOException {
    try (OutputStream out =
        environment
            .getFiler()
            .createResource(StandardLocation.CLASS_OUTPUT, "", path)
            .openOutputStream()) {
      out.write(content);
    }
  }
}
