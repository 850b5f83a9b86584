package dev.kiln.processor.model;

import dev.kiln.compiler.diagnostic.Problem;
import java.util.List;
import javax.lang.model.element.Element;

/** An error in a declaration. */
public record Mistake(Element element, Problem problem, List<String> details) {
  static Mistake of(Element element, Problem problem, String... details) {
    return new Mistake(element, problem, List.of(details));
  }
}
