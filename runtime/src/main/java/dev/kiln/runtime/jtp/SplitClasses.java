package dev.kiln.runtime.jtp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.KilnException;
import dev.kiln.runtime.description.KernelSpec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32;

/** Loads split kernels as hidden classes, which are unloaded with the classes that own them. */
final class SplitClasses {
  private static final String HEADER = "kiln-jvm 1";

  /** A stored class has this for Kiln's root package, which the user's build may relocate. */
  private static final String ROOT = "$kiln/";

  private static final ClassValue<Map<String, MethodHandle>> LOADED =
      new ClassValue<>() {
        @Override
        protected Map<String, MethodHandle> computeValue(Class<?> owner) {
          return new ConcurrentHashMap<>();
        }
      };

  private SplitClasses() {}

  /** A handle that makes a {@link SplitGroup}. */
  static MethodHandle constructor(Class<?> owner, KernelSpec.Split split) {
    return LOADED.get(owner).computeIfAbsent(split.path(), unused -> load(owner, split));
  }

  private static MethodHandle load(Class<?> owner, KernelSpec.Split split) {
    try {
      byte[] classFile = relocate(classFile(read(owner, split.path()), split));
      var hidden = MethodHandles.lookup().defineHiddenClass(classFile, true);
      return hidden
          .findConstructor(hidden.lookupClass(), MethodType.methodType(void.class))
          .asType(MethodType.methodType(SplitGroup.class));
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw new KilnException("Cannot load " + split.path() + ": " + e, e);
    }
  }

  private static byte[] read(Class<?> owner, String path) throws IOException {
    // A class in a named module searches only that module.
    try (InputStream own = owner.getResourceAsStream("/" + path);
        InputStream in =
            own != null || owner.getClassLoader() == null
                ? own
                : owner.getClassLoader().getResourceAsStream(path)) {
      if (in == null) {
        throw new KilnException(
            path + " is missing. Package all of META-INF/kiln with the classes.");
      }
      return in.readAllBytes();
    }
  }

  private static byte[] classFile(byte[] content, KernelSpec.Split split) {
    var checksum = new CRC32();
    checksum.update(content);
    if (!HexFormat.of().toHexDigits((int) checksum.getValue()).equals(split.checksum())) {
      throw new KilnException(
          split.path()
              + " is damaged, or comes from another build than its description. Rebuild the"
              + " project, and do not filter this file as text.");
    }
    byte[] header = (HEADER + "\n").getBytes(US_ASCII);
    if (!Arrays.equals(header, Arrays.copyOf(content, header.length))) {
      throw new KilnException(
          "%s does not start with '%s'. Use a runtime as new as the processor."
              .formatted(split.path(), HEADER));
    }
    return Arrays.copyOfRange(content, header.length, content.length);
  }

  /** Copies a class file, with the real root package in its constant pool. */
  private static byte[] relocate(byte[] classFile) throws IOException {
    String root = KilnException.class.getPackageName().replace('.', '/') + "/";
    var in = new DataInputStream(new ByteArrayInputStream(classFile));
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    out.writeLong(in.readLong()); // The magic number and the version.
    int count = in.readUnsignedShort();
    out.writeShort(count);
    int entry = 1;
    while (entry < count) {
      int tag = in.readUnsignedByte();
      out.writeByte(tag);
      switch (tag) {
        case 1 -> out.writeUTF(in.readUTF().replace(ROOT, root));
        case 7 -> out.writeShort(in.readShort()); // A class.
        case 3, 4, 9, 10, 12 -> out.writeInt(in.readInt()); // An int, a float or a member.
        case 5, 6 -> out.writeLong(in.readLong());
        default -> throw new IOException("it has a constant of kind " + tag);
      }
      entry += tag == 5 || tag == 6 ? 2 : 1; // A long or a double takes two entries.
    }
    in.transferTo(out);
    return bytes.toByteArray();
  }
}
