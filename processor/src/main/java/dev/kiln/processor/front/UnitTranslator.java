package dev.kiln.processor.front;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.model.Annotations;
import dev.kiln.processor.model.TypeReader;
import dev.kiln.processor.tree.FieldRef;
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
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Translates every method of a top-level class. This must happen before javac lowers the class. */
public final class UnitTranslator {
  private final Javac javac;
  private final TypeReader types;
  private final Members members;
  private final Map<MethodRef, Method> methods = new LinkedHashMap<>();
  private final Map<MethodRef, Set<MethodRef>> callees = new HashMap<>();
  private final Map<MethodRef, List<MethodRef>> implementations = new HashMap<>();
  private final List<Finding> findings = new ArrayList<>();
  private int serial;

  /**
   * A translated class.
   *
   * @param stored the methods that other classes can reach
   * @param findings the errors in methods that are themselves marked {@code @KernelCode}
   */
  public record Result(Unit unit, List<Method> stored, List<Finding> findings) {}

  public UnitTranslator(Javac javac) {
    this.javac = javac;
    types = new TypeReader(javac.elements);
    members = new Members(javac);
  }

  /**
   * A top-level class and all classes in it, local ones too, or nothing if none uses Kiln's
   * annotations.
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
    return annotated || isMarked(top) ? classes : List.of();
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
    for (TreePath path : classes(javac, top)) {
      TypeElement type = (TypeElement) javac.trees.getElement(path);
      boolean hasInitialiser = hasInitialiser(type, (ClassTree) path.getLeaf());
      for (Tree member : ((ClassTree) path.getLeaf()).getMembers()) {
        var memberPath = new TreePath(path, member);
        if (member instanceof MethodTree
            && javac.trees.getElement(memberPath) instanceof ExecutableElement method
            && (method.getKind() == ElementKind.METHOD || type.getKind() == ElementKind.RECORD)) {
          add(method, memberPath, hasInitialiser);
        }
      }
      addAccessors(type, path);
      addBridges(type, path);
    }
    Set<MethodRef> reachable = new HashSet<>();
    methods.values().stream()
        .filter(Method::marked)
        .forEach(method -> reach(method.ref(), reachable));
    List<Method> stored =
        methods.values().stream().filter(method -> reachable.contains(method.ref())).toList();
    String hash = stored.isEmpty() ? "" : Unit.hash(stored);
    return new Result(new Unit(members.name(top), hash, methods), stored, findings);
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
    var scope = new MethodScope(javac, types, members, element, () -> serial++);
    Method method = new MethodTranslator(scope).translate(path, isMarked(element), hasInitialiser);
    methods.put(method.ref(), method);
    callees.put(method.ref(), scope.callees);
    if (Annotations.has(element, "KernelCode")) {
      scope.refusals.forEach(
          r -> findings.add(new Finding(r.problem(), r.details(), List.of(r.at()))));
    }
  }

  private void addAccessors(TypeElement type, TreePath path) {
    if (type.getKind() != ElementKind.RECORD) {
      return;
    }
    Type self = types.read(type).orElse(null);
    for (VariableElement field : ElementFilter.fieldsIn(type.getEnclosedElements())) {
      Type result = types.read(field.asType()).orElse(null);
      if (!field.getModifiers().contains(Modifier.STATIC) && result != null) {
        FieldRef read = members.ref(field, members.name(type), result);
        var ref =
            new MethodRef(
                members.name(Members.topLevel(type)), read.owner(), read.name(), List.of());
        Position at = javac.position(path, ref.owner(), ref.name(), serial++);
        Node body = new Node.Return(new Node.Field(read, new Node.Self(), at), at);
        methods.putIfAbsent(
            ref,
            new Method(ref, isMarked(type), false, self, List.of(), result, body, List.of(), at));
      }
    }
  }

  private void addBridges(TypeElement type, TreePath path) {
    if (type.getSimpleName().isEmpty() || types.read(type).filter(Type::isValue).isEmpty()) {
      return;
    }
    var bridges = new Bridges(javac, types, members, path);
    Set<MethodRef> done = new HashSet<>();
    for (ExecutableElement method : members.virtualMethods(type).toList()) {
      TypeElement declaring = TypeReader.ownerOf(method);
      if (declaring.equals(type) || declaring.getKind().isInterface()) {
        boolean marked = isMarked(type) || isMarked(members.dispatch(type, method));
        Position at =
            javac.position(path, members.name(type), method.getSimpleName().toString(), serial++);
        bridges
            .of(method, marked, at)
            .filter(bridge -> done.add(bridge.method().ref()))
            .ifPresent(this::add);
      }
      if (declaring.getKind().isInterface()) {
        MethodRef ref = members.ref(method);
        implementations
            .computeIfAbsent(ref, unused -> new ArrayList<>())
            .add(ref.in(members.name(Members.topLevel(type)), members.name(type)));
      }
    }
  }

  private void add(Bridges.Bridge bridge) {
    MethodRef ref = bridge.method().ref();
    Method own = methods.put(ref, bridge.method());
    Set<MethodRef> ownCallees = callees.put(ref, Set.copyOf(bridge.callees()));
    if (own != null && bridge.callees().contains(ref.bridged())) {
      methods.put(ref.bridged(), own.as(ref.bridged()));
      callees.put(ref.bridged(), ownCallees == null ? Set.of() : ownCallees);
    }
  }

  /** A call of an interface's method reaches that method of each record and enum. */
  private void reach(MethodRef ref, Set<MethodRef> reachable) {
    if (reachable.add(ref)) {
      callees.getOrDefault(ref, Set.of()).forEach(callee -> reach(callee, reachable));
      implementations.getOrDefault(ref, List.of()).forEach(own -> reach(own, reachable));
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
