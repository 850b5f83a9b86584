package dev.kiln.processor.tree;

import dev.kiln.compiler.codec.Codec;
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
}
