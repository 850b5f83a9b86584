package dev.kiln.compiler.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one stream. It does not recurse, so a deep value needs no deep stack. */
final class Decoder {
  private static final Tag[] TAGS = Tag.values();

  private final ByteBuffer in;
  private final ClassLoader loader;
  private final Constructors direct;
  private final List<@Nullable Object> stack = new ArrayList<>();
  private final List<Object> shared = new ArrayList<>();

  private final List<Class<?>> classes = new ArrayList<>();
  private final Map<Class<?>, Constructor<?>> reflected = new HashMap<>();

  Decoder(ByteBuffer in, ClassLoader loader, Constructors direct) {
    this.in = in;
    this.loader = loader;
    this.direct = direct;
  }

  Object decode() throws ReflectiveOperationException {
    while (in.hasRemaining()) {
      stack.add(next());
    }
    return Objects.requireNonNull(stack.get(0));
  }

  private @Nullable Object next() throws ReflectiveOperationException {
    return switch (TAGS[in.get()]) {
      case NULL -> null;
      case FALSE -> false;
      case TRUE -> true;
      case INT -> Integer.valueOf(count());
      case LONG -> Long.valueOf(number());
      case BIG -> new BigInteger(bytes());
      case BYTES -> bytes();
      case TEXT -> share(text());
      case LIST -> List.of(take(count()));
      case MAP -> map(take(2 * count()));
      case CONSTANT -> type().getEnumConstants()[count()];
      case OBJECT -> share(object(type(), take(count())));
      case AGAIN -> shared.get(shared.size() - count());
    };
  }

  private Object share(Object value) {
    shared.add(value);
    return value;
  }

  private Object[] take(int count) {
    List<@Nullable Object> top = stack.subList(stack.size() - count, stack.size());
    Object[] parts = top.toArray();
    top.clear();
    return parts;
  }

  private static Map<Object, Object> map(Object[] parts) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < parts.length; i += 2) {
      map.put(parts[i], parts[i + 1]);
    }
    return Collections.unmodifiableMap(map);
  }

  private Object object(Class<?> type, Object[] parts) throws ReflectiveOperationException {
    Object made = direct.make(type, parts);
    if (made != null) {
      return made;
    }
    Constructor<?> constructor = reflected.get(type);
    if (constructor == null) {
      constructor = constructor(type);
      reflected.put(type, constructor);
    }
    return constructor.newInstance(parts);
  }

  private Class<?> type() throws ReflectiveOperationException {
    int number = count();
    if (number == classes.size()) {
      classes.add(Class.forName(Codec.ROOT + text(), false, loader));
    }
    return classes.get(number);
  }

  private static Constructor<?> constructor(Class<?> record) throws NoSuchMethodException {
    if (!record.isRecord()) {
      return record.asSubclass(Stored.class).getDeclaredConstructors()[0];
    }
    RecordComponent[] components = record.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = components[i].getType();
    }
    return record.getDeclaredConstructor(types);
  }

  private String text() {
    char[] text = new char[count()];
    for (int i = 0; i < text.length; i++) {
      text[i] = (char) number();
    }
    return new String(text);
  }

  private byte[] bytes() {
    byte[] bytes = new byte[count()];
    in.get(bytes);
    return bytes;
  }

  private int count() {
    return (int) number();
  }

  private long number() {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = in.get();
      number |= (long) (part & 127) << shift;
      if (part >= 0) {
        return number;
      }
    }
  }
}
