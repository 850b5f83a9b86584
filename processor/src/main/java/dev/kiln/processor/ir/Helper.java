package dev.kiln.processor.ir;

import dev.kiln.processor.diagnostic.Position;
import dev.kiln.processor.type.Type;
import java.util.List;

/** A function of values alone, which cannot fault. Two are the same only if they are one object. */
public final class Helper {
  private final List<Variable> parameters;
  private final Type result;
  private final List<Stmt> body;
  private final Position at;

  public Helper(List<Variable> parameters, Type result, List<Stmt> body, Position at) {
    this.parameters = parameters;
    this.result = result.stored();
    this.body = body;
    this.at = at;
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

  public Position at() {
    return at;
  }
}
