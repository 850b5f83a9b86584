package dev.kiln.processor.jvm;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.model.KernelClass;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.site.Anchor;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.FileObject;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ByteVector;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * Adds to the class files that javac has written.
 *
 * <p>A top-level class gets a stamp: an empty attribute whose name says which source the device
 * code was made from. Tools that rewrite a class keep it, and one that compiles the class again
 * does not.
 *
 * <p>A record's own canonical constructor gets a way in that only sets the fields. Java has no
 * other way to bring a record back from a device without running that constructor twice. A second
 * constructor would break code that takes a record's first by reflection.
 *
 * <p>A chain, and a launch that is given lambdas, is linked to its kernel. An Aparapi class names
 * its kernel to the bridge when it is initialised.
 */
public final class ClassFiles {
  private static final int VERSION_OFFSET = 6;

  /** That of the coarsest file system. */
  private static final int CLOCK_STEP_MILLIS = 2000;

  private final ProcessingEnvironment environment;

  private final long started = System.currentTimeMillis();
  private final Map<String, String> stamps = new HashMap<>();
  private final Set<String> records = new HashSet<>();
  private final Map<String, Sites> sites = new HashMap<>();

  /**
   * What the code of a class must know to reach its own kernels.
   *
   * @param bridged the bridged fields of an Aparapi class; null for any other class
   */
  record Sites(
      String resource, String fingerprint, List<Anchor> anchors, @Nullable String bridged) {}

  /** Says that a call cannot be linked to its kernel. */
  public static final class Unlinkable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final transient Finding finding;

    Unlinkable(Position at, String why, String advice) {
      finding = new Finding(Problem.CHAIN, List.of(why, advice), List.of(at));
    }
  }

  private final Set<String> generated = new HashSet<>();

  /** javac does not let a processor read a file again once it has written to it. */
  private final Map<String, Written> files = new HashMap<>();

  private boolean inMemory;

  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record Written(URI place, byte[] content) {}

  public ClassFiles(ProcessingEnvironment environment) {
    this.environment = environment;
    // Only IntelliJ IDEA wraps it so. Of others, the first class that is written tells.
    inMemory = Proxy.isProxyClass(environment.getClass());
  }

  /** Whether javac's classes are known to stay out of reach until it ends. */
  public boolean areInMemory() {
    return inMemory;
  }

  public boolean areOnDisk() {
    return !inMemory && !generated.isEmpty();
  }

  public boolean isWritten(String name) {
    return generated.contains(name);
  }

  /** A class that this compilation has written. */
  public Optional<byte[]> content(String name) {
    return inMemory ? Optional.empty() : Optional.ofNullable(read(name));
  }

  /** Removes a class that has been amended, so that the next build compiles it again. */
  public void delete(String name) throws IOException {
    Written file = files.get(name);
    if (file != null && "file".equals(file.place().getScheme())) {
      Files.deleteIfExists(Path.of(file.place()));
    }
  }

  /** Notes what the classes of a unit need once they are written. */
  public void expect(String unit, String fingerprint, String hash, List<TypeElement> classes) {
    Elements elements = environment.getElementUtils();
    stamps.put(unit, "Kiln " + fingerprint + " " + hash);
    for (TypeElement type : classes) {
      if (type.getKind() == ElementKind.RECORD
          && ElementFilter.constructorsIn(type.getEnclosedElements()).stream()
              .allMatch(
                  constructor -> elements.getOrigin(constructor) == Elements.Origin.EXPLICIT)) {
        records.add(elements.getBinaryName(type).toString());
      }
    }
  }

  /** Notes the calls of a class that are to be linked. */
  public void expect(KernelClass kernels, List<Anchor> anchors, List<AparapiClass.Field> fields) {
    String bridged =
        kernels.kernels().stream().anyMatch(KernelMethod::isAparapi)
            ? fields.stream().map(AparapiClass.Field::text).collect(Collectors.joining(";"))
            : null;
    if (bridged != null || !anchors.isEmpty()) {
      sites.put(
          kernels.binaryName(),
          new Sites(kernels.resource(), kernels.fingerprint(), anchors, bridged));
    }
  }

  /** The links of a class that could not be amended, as a resource. */
  public Optional<String> unlinked(String name) {
    return Optional.ofNullable(sites.get(name)).map(SiteLinker::asText);
  }

  /** Amends a class that javac has just written. It is false if that is out of reach. */
  public boolean amend(String name) throws IOException {
    if (generated.isEmpty()) {
      inMemory = read(name) == null;
    }
    generated.add(name);
    String stamp = stamps.remove(name);
    boolean record = records.remove(name);
    Sites own = sites.get(name);
    if (stamp == null && !record && own == null) {
      return true;
    }
    byte[] written = read(name);
    if (written == null) {
      return false;
    }
    // ASM refuses versions that are newer than it, though it only has to copy them.
    short version = ByteBuffer.wrap(written).getShort(VERSION_OFFSET);
    var reader = new ClassReader(withVersion(written, (short) Opcodes.V17));
    var writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    ClassVisitor first = record ? new RestoringConstructor(writer, reader.getClassName()) : writer;
    if (own != null) {
      try {
        first =
            new SiteLinker(
                own.bridged() == null ? first : new BridgeEntry(first, own), reader, own);
      } catch (Unlinkable e) {
        // With every class file in place, Maven's next build would succeed.
        delete(name);
        throw e;
      }
    }
    reader.accept(first, 0);
    if (stamp != null) {
      writer.visitAttribute(new Stamp(stamp));
    }
    try (OutputStream out =
        environment
            .getFiler()
            .createResource(StandardLocation.CLASS_OUTPUT, "", path(name))
            .openOutputStream()) {
      out.write(withVersion(writer.toByteArray(), version));
    }
    return true;
  }

  /** Null unless this compilation has put the file on disk. */
  private byte @Nullable [] read(String name) {
    Written known = files.get(name);
    if (known != null) {
      return known.content();
    }
    try {
      FileObject file =
          environment.getFiler().getResource(StandardLocation.CLASS_OUTPUT, "", path(name));
      try (InputStream in = file.openInputStream()) {
        if (file.getLastModified() < started - CLOCK_STEP_MILLIS) {
          return null;
        }
        byte[] content = in.readAllBytes();
        files.put(name, new Written(file.toUri(), content));
        return content;
      }
    } catch (IOException absent) {
      return null;
    }
  }

  private static String path(String name) {
    return name.replace('.', '/') + ".class";
  }

  private static byte[] withVersion(byte[] classFile, short version) {
    return ByteBuffer.wrap(classFile.clone()).putShort(VERSION_OFFSET, version).array();
  }

  private static final class Stamp extends Attribute {
    Stamp(String name) {
      super(name);
    }

    @Override
    protected ByteVector write(ClassWriter owner, byte[] code, int length, int stack, int locals) {
      return new ByteVector();
    }
  }
}
