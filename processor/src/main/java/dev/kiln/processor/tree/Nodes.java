package dev.kiln.processor.tree;

import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Walks trees. */
public final class Nodes {
  private Nodes() {}

  /** A node and all its parts, each before its own. The codec knows how to find them. */
  public static List<Node> within(Node node) {
    List<Node> parts = new ArrayList<>();
    Codec.write(
        node,
        part -> {
          if (part instanceof Node found) {
            parts.add(found);
          }
          return part;
        });
    return parts;
  }

  /**
   * What a method reference makes of its method's result. Where a generic type hides a box, the JVM
   * takes a number from any {@code Number}, and casts to the box of another primitive.
   */
  public static Node resultOfReference(Node call, Type declared, Type wanted, Position at) {
    if (!(wanted instanceof Primitive primitive)) {
      boolean hidden = declared.equals(ClassType.OBJECT) && !wanted.equals(declared);
      return hidden && wanted != Marker.VOID ? new Node.Downcast(wanted, call, at) : call;
    } else if (!(declared instanceof ClassType)
        || declared.javaName().matches("java.lang.(Boolean|Character)")) {
      return call;
    } else if (primitive == Primitive.BOOLEAN || primitive == Primitive.CHAR) {
      Class<?> box = primitive == Primitive.CHAR ? Character.class : Boolean.class;
      return new Node.Downcast(new ClassType(box.getName()), call, at);
    }
    var getter = new MethodRef(Number.class.getName(), primitive.javaName() + "Value", List.of());
    Node number = new Node.Downcast(new ClassType(getter.owner()), call, at);
    return new Node.Call(getter, getter.owner(), number, List.of(), true, at);
  }
}
