package dev.kiln.compiler.codec;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes one stream. */
@SuppressWarnings("EnumOrdinal") // A change of order is a change of format.
final class Encoder {
  private static final ClassValue<Method[]> ACCESSORS =
      new ClassValue<>() {
        @Override
        protected Method[] computeValue(Class<?> type) {
          return Arrays.stream(type.getRecordComponents())
              .map(RecordComponent::getAccessor)
              .toArray(Method[]::new);
        }
      };

  private final UnaryOperator<Object> view;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final Map<Class<?>, Integer> classes = new HashMap<>();

  // Both count in one sequence.
  private final Map<String, Integer> texts = new HashMap<>();
  private final IdentityHashMap<Object, Integer> objects = new IdentityHashMap<>();

  Encoder(UnaryOperator<Object> view) {
    this.view = view;
  }

  byte[] encode(Object value) {
    value(value);
    return out.toByteArray();
  }

  private void value(@Nullable Object original) {
    Object value = original == null ? null : view.apply(original);
    if (value == null) {
      out.write(Tag.NULL.ordinal());
    } else if (value instanceof Boolean flag) {
      out.write((flag ? Tag.TRUE : Tag.FALSE).ordinal());
    } else if (value instanceof Integer number) {
      tagged(Tag.INT, number);
    } else if (value instanceof Long number) {
      tagged(Tag.LONG, number);
    } else if (value instanceof BigInteger number) {
      bytes(Tag.BIG, number.toByteArray());
    } else if (value instanceof byte[] bytes) {
      bytes(Tag.BYTES, bytes);
    } else if (value instanceof String text) {
      if (!again(texts.putIfAbsent(text, texts.size() + objects.size()))) {
        out.write(Tag.TEXT.ordinal());
        text(text);
      }
    } else if (value instanceof List<?> list) {
      for (Object item : list) {
        value(item);
      }
      tagged(Tag.LIST, list.size());
    } else if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        value(entry.getKey());
        value(entry.getValue());
      }
      tagged(Tag.MAP, map.size());
    } else if (value instanceof Enum<?> constant) {
      type(Tag.CONSTANT, constant.getDeclaringClass());
      number(constant.ordinal());
    } else if (!again(objects.get(value))) {
      object(value);
    }
  }

  private void object(Object value) {
    List<?> parts = value instanceof Stored stored ? stored.parts() : components((Record) value);
    for (Object part : parts) {
      value(part);
    }
    type(Tag.OBJECT, value.getClass());
    number(parts.size());
    objects.put(value, texts.size() + objects.size());
  }

  private static List<@Nullable Object> components(Record record) {
    List<@Nullable Object> parts = new ArrayList<>();
    for (Method accessor : ACCESSORS.get(record.getClass())) {
      try {
        parts.add(accessor.invoke(record));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(accessor.toString(), e);
      }
    }
    return parts;
  }

  private boolean again(@Nullable Integer earlier) {
    if (earlier != null) {
      tagged(Tag.AGAIN, texts.size() + objects.size() - earlier);
    }
    return earlier != null;
  }

  /** A class's number, and at its first use its name. */
  private void type(Tag tag, Class<?> type) {
    Integer known = classes.putIfAbsent(type, classes.size());
    tagged(tag, known == null ? classes.size() - 1 : known);
    if (known == null) {
      text(type.getName().substring(Codec.ROOT.length()));
    }
  }

  /** By its UTF-16 units, since a user's text may hold half a surrogate pair. */
  private void text(String text) {
    number(text.length());
    for (int i = 0; i < text.length(); i++) {
      number(text.charAt(i));
    }
  }

  private void bytes(Tag tag, byte[] bytes) {
    tagged(tag, bytes.length);
    out.writeBytes(bytes);
  }

  private void tagged(Tag tag, long number) {
    out.write(tag.ordinal());
    number(number);
  }

  /** Seven bits a byte, lowest first. */
  private void number(long number) {
    long rest = number;
    for (; (rest & -128) != 0; rest >>>= 7) {
      out.write((int) rest | 128);
    }
    out.write((int) rest);
  }
}
