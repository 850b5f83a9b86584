package dev.kiln.processor.front;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.model.Annotations;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.site.Sites;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import dev.kiln.processor.tree.Unit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Translates every method of a top-level class. This must happen before javac lowers the class. */
public final class UnitTranslator {
  private final Javac javac;
  private final TypeReader types;
  private final Members members;
  private final Map<MethodRef, Method> methods = new LinkedHashMap<>();
  private final Map<MethodRef, Set<MethodRef>> callees = new HashMap<>();
  private final Set<MethodRef> marked = new HashSet<>();
  private final Map<TypeElement, TreePath> paths = new LinkedHashMap<>();
  private final Captures captures;
  private final ClassModels models;
  private final List<Finding> findings = new ArrayList<>();
  private int serial;

  /**
   * A translated class.
   *
   * @param findings the errors in methods that are themselves marked {@code @KernelCode}
   */
  public record Result(Unit unit, List<Finding> findings, Map<TypeElement, Sites> sites) {}

  public UnitTranslator(Javac javac) {
    this.javac = javac;
    types = new TypeReader(javac.elements);
    members = new Members(javac);
    captures = new Captures(javac, paths);
    models = new ClassModels(javac, types);
  }

  /**
   * A top-level class and all classes in it, local ones too, or nothing if none has Kiln's
   * annotations, a chain or a launch that takes functions.
   */
  public static List<TypeElement> kilnClasses(Javac javac, TypeElement top) {
    List<TypeElement> classes =
        classes(javac, top).stream()
            .map(path -> (TypeElement) javac.trees.getElement(path))
            .toList();
    boolean annotated =
        classes.stream()
            .flatMap(type -> Stream.concat(Stream.of(type), type.getEnclosedElements().stream()))
            .anyMatch(
                element ->
                    !element.getAnnotationMirrors().isEmpty()
                        && Stream.of("Kernel", "KernelCode", "Buffer", "Reduce")
                            .anyMatch(name -> Annotations.has(element, name)));
    return annotated || isMarked(top) || !new SiteCalls(javac, top).isEmpty() ? classes : List.of();
  }

  private static List<TreePath> classes(Javac javac, TypeElement top) {
    List<TreePath> classes = new ArrayList<>();
    TreePath root = javac.trees.getPath(top);
    if (root != null) {
      new TreePathScanner<@Nullable Void, @Nullable Void>() {
        @Override
        public @Nullable Void visitClass(ClassTree tree, @Nullable Void unused) {
          // An unattributed class has no element, and asking for it would attribute it.
          if (javac.trees.getTypeMirror(getCurrentPath()) != null
              && javac.trees.getElement(getCurrentPath()) instanceof TypeElement) {
            classes.add(getCurrentPath());
          }
          return super.visitClass(tree, null);
        }
      }.scan(root, null);
    }
    return classes;
  }

  public Result translate(TypeElement top) {
    AparapiClass.atomicType(kilnClasses(javac, top), javac.elements)
        .ifPresent(atomic -> types.define(atomic, new ArrayType(Primitive.INT)));
    classes(javac, top)
        .forEach(path -> paths.put((TypeElement) javac.trees.getElement(path), path));
    Map<String, ClassModel> classes = new LinkedHashMap<>();
    for (TypeElement type : paths.keySet()) {
      TreePath path = java.util.Objects.requireNonNull(paths.get(type));
      boolean hasInitialiser = hasInitialiser(type, (ClassTree) path.getLeaf());
      for (Tree member : ((ClassTree) path.getLeaf()).getMembers()) {
        var memberPath = new TreePath(path, member);
        if (member instanceof MethodTree
            && javac.trees.getElement(memberPath) instanceof ExecutableElement method
            && (method.getKind() == ElementKind.METHOD
                || types.read(type).filter(EnumType.class::isInstance).isEmpty())) {
          add(method, memberPath, hasInitialiser);
        } else if (member instanceof VariableTree field && field.getInitializer() != null) {
          addFunction(new TreePath(memberPath, field.getInitializer()));
        }
      }
      addAccessors(type, path);
      models.bridges(type).forEach((bridge, target) -> addBridge(bridge, target, path));
      List<FieldRef> captured =
          captures.of(type).stream()
              .map(variable -> members.captured(type, variable, type(variable.asType())))
              .toList();
      classes.put(members.name(type), models.of(type, captured, bodies(type, path)));
    }
    Map<TypeElement, Sites> sites =
        new SiteTranslator(javac, this::scope, maker -> add(maker, false, Set.of()), findings)
            .translate(top);
    Set<MethodRef> stored = new HashSet<>();
    marked.forEach(ref -> reach(ref, stored));
    return new Result(Unit.of(members.name(top), methods, stored, classes), findings, sites);
  }

  /** The local, private and atomic fields of a class that has been translated. */
  public List<AparapiClass.Field> bridged(TypeElement type) {
    return AparapiClass.fields(type, members::name, captures::of);
  }

  private MethodScope scope(Element member) {
    return new MethodScope(javac, types, members, captures, member, () -> serial++);
  }

  private Type type(TypeMirror mirror) {
    return types.any(javac.types.erasure(mirror));
  }

  /** The classes of an enum's constants that have a body, by ordinal. */
  private Map<Integer, String> bodies(TypeElement type, TreePath path) {
    Map<Integer, String> bodies = new TreeMap<>();
    for (Tree member : ((ClassTree) path.getLeaf()).getMembers()) {
      if (types.read(type).orElse(null) instanceof EnumType constants
          && member instanceof VariableTree constant
          && constants.constants().contains(constant.getName().toString())
          && constant.getInitializer() instanceof NewClassTree created
          && created.getClassBody() != null
          && javac.trees.getElement(TreePath.getPath(path, created.getClassBody()))
              instanceof TypeElement body) {
        bodies.put(
            constants.constants().indexOf(constant.getName().toString()), members.name(body));
      }
    }
    return bodies;
  }

  /** The blocks of a superclass may be out of sight, so any superclass counts. */
  private boolean hasInitialiser(TypeElement type, ClassTree tree) {
    return tree.getExtendsClause() != null
        || tree.getMembers().stream()
            .anyMatch(member -> member instanceof BlockTree block && block.isStatic())
        || members
            .hierarchy(type)
            .flatMap(each -> ElementFilter.fieldsIn(each.getEnclosedElements()).stream())
            .anyMatch(
                field ->
                    field.getModifiers().contains(Modifier.STATIC)
                        && field.getConstantValue() == null);
  }

  private void add(ExecutableElement element, TreePath path, boolean hasInitialiser) {
    MethodScope scope = scope(element);
    Method method = new MethodTranslator(scope).translate(path, hasInitialiser);
    // A launch in another jar compiles its lambdas into such a kernel.
    boolean open = Annotations.has(element, "Kernel") && types.takesFunctions(element);
    add(method, open || isMarked(element), scope.callees);
    if (Annotations.has(element, "KernelCode")) {
      scope.refusals.forEach(
          r -> findings.add(new Finding(r.problem(), r.details(), List.of(r.at()))));
    }
  }

  private void add(Method method, boolean isMarked, Set<MethodRef> called) {
    if (methods.putIfAbsent(method.ref(), method) == null) {
      callees.put(method.ref(), called);
      marked.addAll(isMarked ? List.of(method.ref()) : List.of());
    }
  }

  /** A constant field that holds a lambda gets a method that makes it again. */
  private void addFunction(TreePath initialiser) {
    Element field = javac.trees.getElement(initialiser.getParentPath());
    if (OperandTranslator.isConstantField(field)
        && OperandTranslator.isConstantFunction(scope(field), initialiser)) {
      MethodScope scope = scope(field);
      Position at = scope.at(initialiser);
      Node body = new Node.Return(scope.expressions.translate(initialiser), at);
      var ref = MethodRef.ofField(at.owner(), field.getSimpleName().toString());
      add(
          new Method(
              ref,
              false,
              null,
              List.of(),
              type(field.asType()),
              body,
              List.copyOf(scope.reassigned),
              at),
          isMarked(field),
          scope.callees);
    }
  }

  private void addAccessors(TypeElement type, TreePath path) {
    Type self = types.read(type).orElse(null);
    for (VariableElement field : ElementFilter.fieldsIn(type.getEnclosedElements())) {
      if (type.getKind() == ElementKind.RECORD && !field.getModifiers().contains(Modifier.STATIC)) {
        FieldRef read = members.ref(field, members.name(type), type(field.asType()));
        var ref = new MethodRef(read.owner(), read.name(), List.of());
        Position at = javac.position(path, ref.owner(), ref.name(), serial++);
        Node body = new Node.Return(new Node.Field(read, new Node.Self(), at), at);
        add(
            new Method(ref, false, self, List.of(), read.type(), body, List.of(), at),
            isMarked(type),
            Set.of());
      }
    }
  }

  /** As javac will, so that a call needs only a signature to find its method. */
  private void addBridge(MethodRef bridge, ExecutableElement target, TreePath path) {
    Position at = javac.position(path, bridge.owner(), bridge.name(), serial++);
    List<Local> parameters = new ArrayList<>();
    List<Node> arguments = new ArrayList<>();
    for (VariableElement parameter : target.getParameters()) {
      Type type = type(parameter.asType());
      var local =
          new Local(
              parameters.size(),
              parameter.getSimpleName().toString(),
              type instanceof Primitive ? type : ClassType.OBJECT);
      parameters.add(local);
      arguments.add(
          type instanceof Primitive
              ? new Node.Name(local)
              : new Node.Downcast(type, new Node.Name(local), at));
    }
    MethodRef ref = members.ref(target);
    boolean forResult = ref.parameters().equals(bridge.parameters());
    Node call = new Node.Call(ref, ref.owner(), new Node.Self(), arguments, !forResult, at);
    Type result = type(target.getReturnType());
    if (forResult) {
      var heir = (DeclaredType) javac.trees.getElement(path).asType();
      result = type(((ExecutableType) javac.types.asMemberOf(heir, target)).getReturnType());
      call = new Node.Downcast(result, call, at);
    }
    add(
        new Method(
            bridge,
            false,
            null,
            parameters,
            result,
            result == Marker.VOID ? call : new Node.Return(call, at),
            List.of(),
            at),
        isMarked(target) || isMarked(javac.trees.getElement(path)),
        Set.of(ref));
  }

  /** A call may reach any method of that signature. */
  private void reach(MethodRef called, Set<MethodRef> reached) {
    Stream<String> owners =
        called.name().equals("<init>")
            ? Stream.of(called.owner())
            : paths.keySet().stream().map(members::name);
    for (MethodRef ref : owners.map(called::in).toList()) {
      if (methods.containsKey(ref) && reached.add(ref)) {
        callees.getOrDefault(ref, Set.of()).forEach(callee -> reach(callee, reached));
      }
    }
  }

  /**
   * All of {@code dev.kiln.math} is marked. It lies below the API, and so cannot name the
   * annotation.
   */
  private static boolean isMarked(Element element) {
    return Annotations.has(element, "KernelCode")
        || (element.getEnclosingElement() instanceof PackageElement home
            && home.getQualifiedName().contentEquals("dev.kiln.math"))
        || (element.getEnclosingElement() instanceof TypeElement outer && isMarked(outer));
  }
}
