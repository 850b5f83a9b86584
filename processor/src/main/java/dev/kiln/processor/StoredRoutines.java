package dev.kiln.processor;

import dev.kiln.compiler.adapt.Routines;
import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.front.Members;
import dev.kiln.processor.lower.CallableCode;
import dev.kiln.processor.lower.Linker;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Unit;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;

/** In the runtime's own build, stores the arithmetic with which it adapts kernels to a device. */
final class StoredRoutines implements CallableCode {
  /** The class whose compilation brings them about. */
  static final String ANCHOR = Routines.PACKAGE + Routines.NATIVE.get(0);

  private final Units units;
  private final Members members;

  StoredRoutines(Units units, Members members) {
    this.units = units;
    this.members = members;
  }

  /**
   * @throws NotYet if javac has still to analyse one of their classes
   */
  void write() throws IOException {
    Set<String> owners = new LinkedHashSet<>();
    Stream.concat(Routines.NATIVE.stream(), Routines.BUILTINS.stream())
        .forEach(name -> owners.add(Routines.PACKAGE + name));
    for (Builtin builtin : Builtins.all()) {
      Builtins.routine(builtin, false).ifPresent(routine -> owners.add(routine.owner()));
    }
    var linker = new Linker(this, ANCHOR);
    Map<String, Helper> helpers = new TreeMap<>();
    for (String owner : owners) {
      for (Method method : unit(owner).methods().values()) {
        List<Type> parameters = method.parameters().stream().map(p -> p.type()).toList();
        linker
            .function(method)
            .ifPresent(f -> helpers.put(Routines.key(owner, method.ref().name(), parameters), f));
      }
    }
    units.write(Routines.PATH, Codec.write(new Routines(helpers)));
  }

  @Override
  public Unit unit(String name) throws IOException {
    return units.find(name);
  }

  @Override
  public Optional<ClassModel> model(String name) {
    return units.model(name, ANCHOR);
  }

  @Override
  public Optional<Linked> method(MethodRef ref) throws IOException {
    return units.method(ref, ANCHOR);
  }

  @Override
  public MethodRef dispatch(MethodRef called) {
    return called;
  }

  @Override
  public String unitOf(String type) {
    return members.topLevel(type);
  }

  @Override
  public MethodRef ref(ExecutableElement method) {
    return members.ref(method);
  }
}
