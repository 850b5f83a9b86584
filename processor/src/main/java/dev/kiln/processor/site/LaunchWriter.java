package dev.kiln.processor.site;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.model.Parameter;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.lang.model.type.TypeMirror;

/**
 * Writes a static kernel that calls the user's with the functions of one launch. Its arguments are
 * those that the runtime's {@code SpecialisedLaunch} describes.
 */
public final class LaunchWriter {
  private LaunchWriter() {}

  /** The functions are by their places among the kernel's arguments. */
  public static SiteKernel write(
      String name,
      Supplier<Position> positions,
      KernelMethod kernel,
      MethodRef method,
      Function<TypeMirror, Type> types,
      List<Local> captured,
      Map<Integer, Operand> functions) {
    var body = new Body(positions, captured.size());
    List<Node> operands = new ArrayList<>();
    kernel
        .parameters()
        .subList(0, kernel.indexes())
        .forEach(index -> operands.add(body.index(index.name())));
    body.capture(captured);
    Node receiver =
        kernel.isStatic()
            ? null
            : body.argument("receiver", types.apply(TypeReader.ownerOf(kernel.method()).asType()));
    for (Parameter parameter :
        kernel.parameters().subList(kernel.indexes(), kernel.parameters().size())) {
      Operand function = functions.get(kernel.arguments().indexOf(parameter));
      operands.add(
          function != null
              ? function.value()
              : body.parameter(
                  parameter.name(),
                  types.apply(parameter.element().asType()),
                  parameter.role(),
                  parameter.shape()));
    }
    Node call =
        new Node.Call(method, method.owner(), receiver, operands, receiver != null, body.at);
    Type result = types.apply(kernel.method().getReturnType());
    return body.finish(
        kernel.form(List.of()).with(name, body.places),
        result,
        List.of(result == Marker.VOID ? call : new Node.Return(call, body.at)));
  }
}
