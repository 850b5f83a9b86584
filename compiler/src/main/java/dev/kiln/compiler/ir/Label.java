package dev.kiln.compiler.ir;

import dev.kiln.compiler.codec.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The target of a jump. Two are the same only if they are one object. */
public final class Label implements Stored {
  private final String name;
  private final @Nullable TileStep tile;

  public Label(String name) {
    this(name, null);
  }

  public Label(String name, @Nullable TileStep tile) {
    this.name = name;
    this.tile = tile;
  }

  /** What its loop does to tiles. */
  public @Nullable TileStep tile() {
    return tile;
  }

  public String name() {
    return name;
  }

  @Override
  public List<Object> parts() {
    return tile == null ? List.of(name) : List.of(name, tile);
  }
}
