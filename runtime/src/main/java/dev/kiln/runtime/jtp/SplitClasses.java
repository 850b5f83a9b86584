package dev.kiln.runtime.jtp;

import dev.kiln.KilnException;
import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.runtime.backend.Resource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Loads split kernels as hidden classes, which are unloaded with the classes that own them. */
final class SplitClasses {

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
      byte[] classFile = relocate(read(owner, split));
      var hidden = MethodHandles.lookup().defineHiddenClass(classFile, true);
      return hidden
          .findConstructor(hidden.lookupClass(), MethodType.methodType(void.class))
          .asType(MethodType.methodType(SplitGroup.class));
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw new KilnException("Cannot load " + split.path() + ": " + e, e);
    }
  }

  private static byte[] read(Class<?> owner, KernelSpec.Split split) {
    byte[] content = Resource.required(owner, split.path());
    if (Codec.checksum(ByteBuffer.wrap(content)) != split.checksum()) {
      throw Resource.unusable(owner, split.path(), "it is damaged, or comes from another build");
    }
    return content;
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
