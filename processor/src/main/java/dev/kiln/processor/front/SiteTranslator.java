package dev.kiln.processor.front;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.model.ClassReader;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.model.Reduction;
import dev.kiln.processor.site.Anchor;
import dev.kiln.processor.site.Chain;
import dev.kiln.processor.site.ChainWriter;
import dev.kiln.processor.site.LaunchWriter;
import dev.kiln.processor.site.Operand;
import dev.kiln.processor.site.SiteKernel;
import dev.kiln.processor.site.Sites;
import dev.kiln.processor.tree.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Makes the kernels of a top-level class's chains, and of its launches that are given lambdas. */
final class SiteTranslator {
  private final Javac javac;
  private final Function<Element, MethodScope> scopes;
  private final Consumer<Method> makers;
  private final List<Finding> findings;
  private final Map<TypeElement, Sites> sites = new LinkedHashMap<>();
  private final Set<String> names = new HashSet<>();

  /** The function gives a new scope for the code of a method, or of a class's initialisers. */
  SiteTranslator(
      Javac javac,
      Function<Element, MethodScope> scopes,
      Consumer<Method> makers,
      List<Finding> findings) {
    this.javac = javac;
    this.scopes = scopes;
    this.makers = makers;
    this.findings = findings;
  }

  Map<TypeElement, Sites> translate(TypeElement top) {
    var found = new SiteCalls(javac, top);
    for (TreePath path : found.unfinished) {
      refuse(
          path,
          "it does not end in the expression that starts it",
          "Write it from range(...) to its last step as one expression");
    }
    found.calls.forEach(this::translate);
    return sites;
  }

  private void translate(SiteCalls.Call call) {
    TreePath path = call.path();
    MethodScope scope = scope(path);
    ExecutableElement callee = callee(path);
    TreePath member = member(path);
    // javac gives a call the line of its parenthesis.
    int line =
        javac.lastLine(
            new TreePath(path, ((MethodInvocationTree) path.getLeaf()).getMethodSelect()));
    String method =
        member.getLeaf() instanceof MethodTree declared
            ? declared.getName().toString()
            : isStatic(member) ? "<clinit>" : "<init>";
    String stem =
        (call.chain().isEmpty() ? callee.getSimpleName().toString() : method.replaceAll("[<>]", ""))
            + "_"
            + line;
    String name = stem;
    for (int n = 2; !names.add(name) || ClassReader.hasKernel(scope.owner, name); n++) {
      name = stem + "_" + n;
    }
    var operands = new OperandTranslator(this::scope, makers, call.made());
    Position at = scope.at(path);
    List<SiteKernel> kernels =
        call.chain().isEmpty() ? launch(path, name, operands) : chain(call.chain(), name, operands);
    Sites own =
        sites.computeIfAbsent(
            scope.owner, unused -> new Sites(new ArrayList<>(), new ArrayList<>()));
    own.kernels().addAll(kernels);
    own.anchors()
        .add(
            new Anchor(
                method,
                line,
                callee.getSimpleName().toString(),
                at,
                kernels.isEmpty() ? "" : name,
                operands.captured().size(),
                operands.lambdas));
  }

  private List<SiteKernel> launch(TreePath path, String name, OperandTranslator operands) {
    MethodScope scope = scope(path);
    KernelMethod kernel =
        new ClassReader(javac.elements, javac.types).launchedBy(callee(path)).orElse(null);
    Map<Integer, Operand> functions = new HashMap<>();
    List<TreePath> written = arguments(path);
    for (int i = 0;
        kernel != null && i < Math.min(kernel.arguments().size(), written.size() - 1);
        i++) {
      int place = i;
      function(kernel.arguments().get(i).element().asType())
          .flatMap(method -> operands.translate(written.get(place + 1), place, method))
          .ifPresent(operand -> functions.put(place, operand));
    }
    if (kernel == null || functions.isEmpty()) {
      return List.of();
    }
    ExecutableElement method = kernel.method();
    return List.of(
        LaunchWriter.write(
            name,
            () -> scope.at(path),
            kernel,
            scope.members.ref(method),
            scope::type,
            operands.captured(),
            functions));
  }

  private List<SiteKernel> chain(List<TreePath> calls, String name, OperandTranslator operands) {
    MethodScope scope = scope(calls.get(0));
    List<OptionalInt> starts = new ArrayList<>();
    List<TreePath> bounds = arguments(calls.get(0));
    for (int i = 0; i < bounds.size(); i += 2) {
      starts.add(
          new Folding(scope)
              .constant(bounds.get(i))
              .map(start -> OptionalInt.of((int) start.bits()))
              .orElse(OptionalInt.empty()));
    }
    List<Chain.Step> steps = new ArrayList<>();
    for (int i = 1; i < calls.size(); i++) {
      ExecutableElement callee = callee(calls.get(i));
      String step = callee.getSimpleName().toString();
      List<TreePath> written = arguments(calls.get(i));
      if (written.size() != callee.getParameters().size()) {
        return List.of(); // javac reports it.
      }
      Type element =
          written.size() == 3
              ? scope.type(calls.get(i))
              : element(scope, calls.get(Math.min(i, calls.size() - 2)));
      if (written.isEmpty() || step.equals("toArray")) {
        steps.add(new Chain.Step(step, null, element, false));
        continue;
      }
      boolean seeded = written.size() > 1;
      for (int k = seeded ? 1 : 0; k < written.size(); k++) {
        ExecutableElement method = function(callee.getParameters().get(k).asType()).orElseThrow();
        Optional<Operand> function =
            operands.translate(written.get(k), operands.lambdas.size(), method);
        if (function.isEmpty()) {
          return refuse(
              written.get(k),
              "only the running program knows which function " + step + " gets",
              "Write a lambda or a method reference there, or name a static final field");
        }
        steps.add(new Chain.Step(step, function.get(), element, seeded));
      }
    }
    Chain.Step last = steps.get(steps.size() - 1);
    if ((Chain.reduces(last) || Chain.gathers(last)) && !last.element().isValue()) {
      return refuse(
          calls.get(calls.size() - 1),
          last.element().javaName() + " cannot come back from a device",
          "Map the elements to primitives, enums or records of those");
    }
    return ChainWriter.write(
        new Chain(
            name, () -> scope.at(calls.get(calls.size() - 1)), starts, operands.captured(), steps),
        (type, operation) -> total(scope, type, operation));
  }

  /** The type of the elements of the chain that a call gives. */
  private Type element(MethodScope scope, TreePath call) {
    var type = (DeclaredType) javac.trees.getTypeMirror(call);
    String kind =
        type.asElement().getSimpleName().toString().replace("Chain", "").toUpperCase(Locale.ROOT);
    if (kind.equals("OBJECT")) {
      return type.getTypeArguments().isEmpty()
          ? ClassType.OBJECT
          : scope.type(type.getTypeArguments().get(0));
    }
    return kind.matches(".D") ? Primitive.INT : Primitive.valueOf(kind);
  }

  private ChainWriter.Total total(MethodScope scope, String name, String operation) {
    TypeElement type = javac.elements.getAllTypeElements(name).iterator().next();
    Function<String, ExecutableElement> named =
        wanted ->
            ElementFilter.methodsIn(type.getEnclosedElements()).stream()
                .filter(method -> method.getSimpleName().contentEquals(wanted))
                .findFirst()
                .orElseThrow();
    ExecutableElement none = named.apply(operation + "OfNone");
    return new ChainWriter.Total(
        scope.type(type.asType()),
        scope.members.ref(named.apply("of")),
        scope.members.ref(none),
        new Reduction.Custom(named.apply(operation), none));
  }

  /** The method of a functional interface. */
  private Optional<ExecutableElement> function(TypeMirror type) {
    return javac.types.asElement(type) instanceof TypeElement named
            && javac.elements.isFunctionalInterface(named)
        ? Optional.of(new Members(javac).functionOf(named))
        : Optional.empty();
  }

  private List<SiteKernel> refuse(TreePath path, String why, String advice) {
    findings.add(new Finding(Problem.CHAIN, List.of(why, advice), List.of(scope(path).at(path))));
    return List.of();
  }

  private ExecutableElement callee(TreePath call) {
    Tree select = ((MethodInvocationTree) call.getLeaf()).getMethodSelect();
    return (ExecutableElement)
        Objects.requireNonNull(javac.trees.getElement(new TreePath(call, select)));
  }

  private static List<TreePath> arguments(TreePath call) {
    return ((MethodInvocationTree) call.getLeaf())
        .getArguments().stream().map(argument -> new TreePath(call, argument)).toList();
  }

  private MethodScope scope(TreePath path) {
    TreePath member = member(path);
    return scopes.apply(
        Objects.requireNonNull(
            javac.trees.getElement(
                member.getLeaf() instanceof BlockTree ? member.getParentPath() : member)));
  }

  /** The method, field or block of a class that some code is in. */
  private static TreePath member(TreePath path) {
    return path.getParentPath().getLeaf() instanceof ClassTree
        ? path
        : member(path.getParentPath());
  }

  private boolean isStatic(TreePath member) {
    return member.getLeaf() instanceof BlockTree block
        ? block.isStatic()
        : Objects.requireNonNull(javac.trees.getElement(member))
            .getModifiers()
            .contains(Modifier.STATIC);
  }
}
