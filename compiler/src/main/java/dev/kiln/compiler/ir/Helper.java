package dev.kiln.compiler.ir;

import dev.kiln.compiler.codec.Stored;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Type;
import java.util.List;

/** A function of values alone, which cannot fault. Two are the same only if they are one object. */
public final class Helper implements Stored {
  private final List<Variable> parameters;
  private final Type result;
  private final List<Stmt> body;
  private final Position at;
  private final boolean loops;

  public Helper(List<Variable> parameters, Type result, List<Stmt> body, Position at) {
    this.parameters = parameters;
    this.result = result.stored();
    this.body = body;
    this.at = at;
    loops = Walk.loops(body);
  }

  public List<Variable> parameters() {
    return parameters;
  }

  public Type result() {
    return result;
  }

  public List<Stmt> body() {
    return body;
  }

  /** Whether it, or a helper that it calls, has a loop. */
  public boolean loops() {
    return loops;
  }

  public Position at() {
    return at;
  }

  @Override
  public List<Object> parts() {
    return List.of(parameters, result, body, at);
  }
}
