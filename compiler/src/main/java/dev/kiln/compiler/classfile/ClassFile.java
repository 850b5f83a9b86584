package dev.kiln.compiler.classfile;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A class file, of which only what is asked for is decoded. */
public final class ClassFile {
  /** By an entry's tag, the bytes that follow it, not counting the text of a string. */
  private static final int[] SIZES = {
    0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  public final int access;
  public final String name;

  /** Empty for {@code Object}. */
  public final String parent;

  public final List<String> interfaces;
  public final List<Member> fields;
  public final List<Member> methods;

  private final ByteBuffer bytes;
  private final UnaryOperator<String> renaming;
  private final int[] pool;
  private final @Nullable String[] texts;
  private final Map<String, Integer> attributes;

  /** A field or a method, and where the content of each of its attributes starts. */
  public record Member(
      int access, String name, String descriptor, Map<String, Integer> attributes) {
    public boolean is(int flags) {
      return (access & flags) != 0;
    }
  }

  /** It throws an unchecked exception if the file is damaged. */
  public ClassFile(byte[] content) {
    this(content, UnaryOperator.identity());
  }

  /** The function rewrites each name of a class and each descriptor. */
  public ClassFile(byte[] content, UnaryOperator<String> renaming) {
    this.renaming = renaming;
    bytes = ByteBuffer.wrap(content);
    if (bytes.getInt() != 0xCAFEBABE) {
      throw new IllegalArgumentException("it is no class file");
    }
    ByteBuffer in = at(8);
    pool = new int[in.getChar()];
    texts = new String[pool.length];
    for (int i = 1; i < pool.length; i++) {
      pool[i] = in.position();
      int tag = in.get();
      in.position(in.position() + SIZES[tag] + (tag == 1 ? in.getChar(in.position()) : 0));
      if (SIZES[tag] == 8) {
        i++;
      }
    }
    access = in.getChar();
    name = className(in.getChar());
    parent = className(in.getChar());
    interfaces = classNames(in);
    fields = members(in);
    methods = members(in);
    attributes = attributes(in);
  }

  public boolean is(int flags) {
    return (access & flags) != 0;
  }

  public Optional<Member> method(String methodName, String descriptor) {
    for (Member method : methods) {
      if (method.name.equals(methodName) && method.descriptor.equals(descriptor)) {
        return Optional.of(method);
      }
    }
    return Optional.empty();
  }

  /** Empty for a method that is abstract or native. */
  public Optional<Code> code(Member method) {
    Integer start = method.attributes.get("Code");
    return start == null ? Optional.empty() : Optional.of(new CodeReader(this, at(start)).read());
  }

  /** The value of a field that is a constant. */
  public Optional<Object> value(Member field) {
    return Optional.ofNullable(field.attributes.get("ConstantValue"))
        .map(at -> constant(bytes.getChar(at)));
  }

  public Optional<String> sourceFile() {
    return Optional.ofNullable(attributes.get("SourceFile")).map(at -> text(bytes.getChar(at)));
  }

  /** Its subclasses if it is sealed. */
  public List<String> permitted() {
    Integer start = attributes.get("PermittedSubclasses");
    return start == null ? List.of() : classNames(at(start));
  }

  private ByteBuffer at(int position) {
    return bytes.duplicate().position(position);
  }

  private List<String> classNames(ByteBuffer in) {
    List<String> names = new ArrayList<>();
    for (int left = in.getChar(); left > 0; left--) {
      names.add(className(in.getChar()));
    }
    return List.copyOf(names);
  }

  private List<Member> members(ByteBuffer in) {
    List<Member> members = new ArrayList<>();
    for (int left = in.getChar(); left > 0; left--) {
      members.add(
          new Member(in.getChar(), text(in.getChar()), dotted(in.getChar()), attributes(in)));
    }
    return List.copyOf(members);
  }

  Map<String, Integer> attributes(ByteBuffer in) {
    Map<String, Integer> found = new HashMap<>();
    for (int left = in.getChar(); left > 0; left--) {
      found.put(text(in.getChar()), in.position() + 4);
      int length = in.getInt();
      in.position(in.position() + length);
    }
    return found;
  }

  String text(int index) {
    String text = texts[index];
    if (text == null) {
      try {
        var in = new ByteArrayInputStream(bytes.array(), pool[index] + 1, bytes.limit());
        text = new DataInputStream(in).readUTF();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      texts[index] = text;
    }
    return text;
  }

  private String dotted(int index) {
    return renaming.apply(text(index).replace('/', '.'));
  }

  String className(int index) {
    return index == 0 ? "" : dotted(bytes.getChar(pool[index] + 1));
  }

  /** A boxed number, a string or a {@link Symbol}. */
  Object constant(int index) {
    ByteBuffer in = at(pool[index]);
    int tag = in.get();
    return switch (tag) {
      case 3 -> Integer.valueOf(in.getInt());
      case 4 -> Float.valueOf(in.getFloat());
      case 5 -> Long.valueOf(in.getLong());
      case 6 -> Double.valueOf(in.getDouble());
      case 7 -> {
        String type = className(index);
        yield new Symbol.Descriptor(type.startsWith("[") ? type : "L" + type + ";");
      }
      case 8 -> text(in.getChar());
      case 9, 10, 11 -> {
        String owner = className(in.getChar());
        ByteBuffer member = at(pool[in.getChar()] + 1);
        yield new Symbol.Reference(owner, text(member.getChar()), dotted(member.getChar()));
      }
      case 15 -> new Symbol.Handle(in.get(), (Symbol.Reference) constant(in.getChar()));
      case 16 -> new Symbol.Descriptor(dotted(in.getChar()));
      case 17, 18 -> dynamic(in.getChar(), at(pool[in.getChar()] + 1));
      default -> throw new IllegalArgumentException("it has a constant of kind " + tag);
    };
  }

  private Symbol dynamic(int number, ByteBuffer member) {
    ByteBuffer in = at(Objects.requireNonNull(attributes.get("BootstrapMethods")) + 2);
    for (int i = 0; i < number; i++) {
      in.position(in.position() + 4 + 2 * in.getChar(in.position() + 2));
    }
    var bootstrap = (Symbol.Handle) constant(in.getChar());
    List<Object> arguments = new ArrayList<>();
    for (int left = in.getChar(); left > 0; left--) {
      arguments.add(constant(in.getChar()));
    }
    return new Symbol.Dynamic(
        text(member.getChar()), dotted(member.getChar()), bootstrap.target(), arguments);
  }
}
