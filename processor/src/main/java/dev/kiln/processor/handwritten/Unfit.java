package dev.kiln.processor.handwritten;

import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.processor.model.Mistake;
import java.util.List;
import javax.lang.model.element.Element;

/** Says why a kernel's OpenCL C cannot be used. */
public final class Unfit extends Exception {
  private static final long serialVersionUID = 1;

  private final Problem problem;
  private final String[] details;

  Unfit(Problem problem, String... details) {
    this.problem = problem;
    this.details = details;
  }

  static Unfit missing(String file, String advice) {
    return new Unfit(Problem.SOURCE_FILE, file, advice);
  }

  public Mistake at(Element kernel) {
    return new Mistake(kernel, problem, List.of(details));
  }
}
