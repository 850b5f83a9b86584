package dev.kiln.processor;

import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.description.StoredCode;
import dev.kiln.processor.bytecode.Bytecode;
import dev.kiln.processor.bytecode.ClassSource;
import dev.kiln.processor.front.ClassModels;
import dev.kiln.processor.front.FieldInitialisers;
import dev.kiln.processor.front.Javac;
import dev.kiln.processor.front.Members;
import dev.kiln.processor.jvm.ClassFiles;
import dev.kiln.processor.lower.CallableCode;
import dev.kiln.processor.model.Resources;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Unit;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** The code that kernels call: trees of this compilation, stored trees, and class files. */
final class Units implements ClassSource {
  private static final Pattern KILN =
      Pattern.compile("dev\\.kiln\\.(math\\.|aparapi\\.|runtime\\.chain\\.)?\\w+");

  /** Ends the name under which a fingerprint stands in for a class file. */
  private static final String SOURCE = ".source";

  final FieldInitialisers initialisers;
  private final ProcessingEnvironment environment;
  private final Javac javac;
  private final ClassFiles classFiles;
  private final Members members;
  private final ClassModels models;
  private final Map<String, Unit> analysed = new HashMap<>();
  private final Map<String, Unit> stored = new HashMap<>();

  /** The trees that stand in for class files which stay in memory. */
  private final Map<String, Translated> translated = new HashMap<>();

  private final Set<String> published = new HashSet<>();
  private @Nullable Bytecode bytecode;

  private record Translated(Unit unit, String fingerprint) {}

  Units(ProcessingEnvironment environment, Javac javac, ClassFiles classFiles) {
    this.environment = environment;
    this.javac = javac;
    initialisers = new FieldInitialisers(javac);
    this.classFiles = classFiles;
    members = new Members(javac);
    models = new ClassModels(javac, new TypeReader(environment.getElementUtils()));
  }

  /** Most compilations never need it. */
  private Bytecode bytecode() {
    if (bytecode == null) {
      bytecode = new Bytecode(this);
    }
    return bytecode;
  }

  /** A class, for the kernels of a top-level class. */
  Optional<ClassModel> model(String name, String caller) {
    if (name.startsWith("java.")) {
      return Bytecode.hasTwin(name) ? bytecode().model(name) : models.named(name);
    }
    try {
      Unit unit = trees(name);
      boolean fromTrees =
          unit.name().equals(caller)
              || standsIn(unit)
              || KILN.matcher(unit.name()).matches()
              || unit.stored().stream().anyMatch(method -> method.owner().equals(name));
      Optional<ClassModel> model =
          fromTrees ? Optional.ofNullable(unit.classes().get(name)) : bytecode().model(name);
      return model.or(() -> models.named(name));
    } catch (IOException | UncheckedIOException e) {
      return models.named(name); // A call of one of its methods reports the error.
    }
  }

  /** A method, for the kernels of a top-level class. */
  Optional<Linked> method(MethodRef ref, String caller) throws IOException {
    Unit unit = ref.owner().startsWith("java.") ? Unit.empty("") : trees(ref.owner());
    Optional<Method> tree = Optional.ofNullable(unit.methods().get(ref));
    if (unit.name().equals(caller)) {
      return tree.map(method -> new Linked(method, Map.of()));
    } else if (KILN.matcher(unit.name()).matches()) {
      // Kiln's own code keeps its meaning, so a newer runtime makes no kernel stale.
      return tree.filter(method -> unit.stored().contains(ref))
          .map(method -> new Linked(method, Map.of()));
    } else if (unit.stored().contains(ref)) {
      return tree.map(method -> new Linked(method, Map.of(unit.name(), unit.hash())));
    } else if (standsIn(unit)) {
      String fingerprint = publish(unit.name());
      return tree.map(method -> new Linked(method, Map.of(unit.name() + SOURCE, fingerprint)));
    }
    try {
      return bytecode().method(ref);
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }

  private Unit trees(String className) throws IOException {
    Unit unit = find(members.topLevel(className));
    return standsIn(unit) ? Objects.requireNonNull(translated.get(unit.name())).unit() : unit;
  }

  private boolean standsIn(Unit unit) {
    return classFiles.areInMemory() && translated.containsKey(unit.name());
  }

  /**
   * Notes that a unit has trees for all its methods. Kernels of earlier builds may have used them.
   */
  void translated(Unit unit, String fingerprint) throws IOException {
    String name = unit.name();
    translated.put(name, new Translated(unit, fingerprint));
    if (classFiles.areInMemory()
        && open(StandardLocation.CLASS_OUTPUT, "", Resources.stem(name + SOURCE) + ".ir")
            .isPresent()) {
      publish(name);
    }
  }

  /** Stores the fingerprint of a source, where the runtime looks for the hash of stored code. */
  private String publish(String name) throws IOException {
    String fingerprint = Objects.requireNonNull(translated.get(name)).fingerprint();
    if (published.add(name)) {
      write(
          Resources.stem(name + SOURCE) + ".ir",
          Codec.write(new StoredCode(fingerprint, new byte[0])));
    }
    return fingerprint;
  }

  @Override
  public Optional<byte[]> read(String name) {
    String top = members.topLevel(name);
    if (isAnalysed(top)
        ? !classFiles.isWritten(name) && !classFiles.areInMemory()
        : awaitsAnalysis(top)) {
      throw new CallableCode.NotYet(isAnalysed(top) ? name : top);
    }
    try {
      return isAnalysed(top)
          ? classFiles.content(name)
          : search(
              top, (location, module) -> open(location, module, name.replace('.', '/') + ".class"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable String buffer(String owner, String field) {
    return models.named(owner).stream()
        .flatMap(model -> model.fields().stream())
        .filter(each -> each.name().equals(field))
        .findFirst()
        .map(FieldRef::buffer)
        .orElse(null);
  }

  void add(Unit unit) {
    analysed.put(unit.name(), unit);
  }

  Optional<Set<Modifier>> modifiers(MethodRef method) {
    return models.modifiers(method);
  }

  /** The classes that the initialisers of a field make. */
  List<String> madeFor(FieldRef field) {
    return field.owner().startsWith("java.") || isAnalysed(members.topLevel(field.owner()))
        ? Stream.concat(
                initialisers.madeFor(field).stream(),
                initialisers.factoriesOf(field).stream()
                    .flatMap(factory -> bytecode().madeBy(factory).stream()))
            .toList()
        : bytecode().madeFor(field);
  }

  /** The classes in a top-level class that has been analysed. */
  Collection<String> classesOf(String name) {
    return analysed.getOrDefault(name, Unit.empty(name)).classes().keySet();
  }

  boolean isAnalysed(String name) {
    return analysed.containsKey(name);
  }

  private boolean awaitsAnalysis(String name) {
    TypeElement type = environment.getElementUtils().getTypeElement(name);
    return type != null && javac.hasSource(type);
  }

  /** The trees of a top-level class, which are none for most. */
  Unit find(String name) throws IOException {
    Unit unit = analysed.getOrDefault(name, stored.get(name));
    if (unit == null) {
      if (awaitsAnalysis(name)) {
        throw new CallableCode.NotYet(name);
      }
      unit =
          search(name, (location, module) -> readStored(location, module, name))
              .orElseGet(() -> Unit.empty(name));
      stored.put(name, unit);
    }
    return unit;
  }

  private interface Reader<T> {
    Optional<T> read(StandardLocation location, String module) throws IOException;
  }

  /** Looks in each place where a top-level class may be. */
  private <T> Optional<T> search(String name, Reader<T> reader) throws IOException {
    // A library's classes may lie in modules that the kernel's own does not read.
    Elements elements = environment.getElementUtils();
    ModuleElement module =
        elements.getAllTypeElements(name).stream()
            .findFirst()
            .map(elements::getModuleOf)
            .orElse(null);
    boolean named = module != null && !module.isUnnamed();
    String prefix = module != null && named ? module.getQualifiedName() + "/" : "";
    Optional<T> found =
        named ? reader.read(StandardLocation.MODULE_PATH, prefix) : Optional.empty();
    for (StandardLocation location :
        List.of(StandardLocation.CLASS_PATH, StandardLocation.CLASS_OUTPUT)) {
      found = found.isPresent() ? found : reader.read(location, "");
    }
    return found.isPresent() || !named
        ? found
        : reader.read(StandardLocation.PATCH_MODULE_PATH, prefix);
  }

  private Optional<byte[]> open(StandardLocation location, String module, String path) {
    try (InputStream in =
        environment.getFiler().getResource(location, module, path).openInputStream()) {
      return Optional.of(in.readAllBytes());
    } catch (IOException | IllegalArgumentException | NullPointerException absent) {
      // javac has no one way to say that a location, a module or a file is not there.
      return Optional.empty();
    }
  }

  private Optional<Unit> readStored(StandardLocation location, String module, String name)
      throws IOException {
    String path = Resources.stem(name) + ".ir";
    Optional<byte[]> file = open(location, module, path);
    return file.isPresent()
        ? Optional.of(
            parse(file.get(), environment.getFiler().getResource(location, module, path).getName()))
        : readFromJar(location, module, name, path);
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
          : Optional.of(parse(jar.getInputStream(entry).readAllBytes(), jar.getName()));
    }
  }

  private static Unit parse(byte[] file, String origin) throws IOException {
    try {
      return Unit.read(file);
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
