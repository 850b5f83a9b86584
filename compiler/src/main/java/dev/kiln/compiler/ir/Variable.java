package dev.kiln.compiler.ir;

import dev.kiln.compiler.codec.Stored;
import dev.kiln.compiler.type.Type;
import java.util.List;

/** A variable. Two are the same only if they are one object. */
public final class Variable implements Stored {
  private final String name;
  private final Type type;
  private final boolean mutable;

  /** One that is not mutable keeps its value from the time that it is first read. */
  public Variable(String name, Type type, boolean mutable) {
    this.name = name;
    this.type = type.stored();
    this.mutable = mutable;
  }

  public String name() {
    return name;
  }

  public Type type() {
    return type;
  }

  public boolean mutable() {
    return mutable;
  }

  public Expr get() {
    return new Expr.Get(this);
  }

  @Override
  public String toString() {
    return name;
  }

  @Override
  public List<Object> parts() {
    return List.of(name, type, mutable);
  }
}
