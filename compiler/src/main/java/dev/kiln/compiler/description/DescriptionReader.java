package dev.kiln.compiler.description;

import dev.kiln.compiler.adapt.Obstacle;
import dev.kiln.compiler.adapt.Routines;
import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.codec.Constructors;
import dev.kiln.compiler.collision.Dependence;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Opcode;
import dev.kiln.compiler.ir.Origin;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.ir.Reducer;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.Touch;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.RecordType;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads descriptions and their IR for a first launch, whose time reflection would double. Each
 * stored class needs a case here, and a test names any that is missing or out of date.
 */
public final class DescriptionReader implements Constructors {
  private Object[] parts = {};
  private int taken;

  DescriptionReader() {}

  /** Gives what {@link Codec#read(byte[], Class)} does. */
  public static <T> T read(byte[] file, Class<T> type) throws IOException {
    return Codec.read(file, type, new DescriptionReader());
  }

  @Override
  public @Nullable Object make(Class<?> type, Object[] values) {
    parts = values;
    taken = 0;
    Object made = make(type.getName().substring(type.getPackageName().length() + 1));
    // A record that has gained a component may still have a constructor without it.
    return taken == parts.length ? made : null;
  }

  private @Nullable Object make(String name) {
    return switch (name) {
      case "ArrayType" -> new ArrayType(next());
      case "Builtin" -> new Builtin(next(), next(), next(), next(), next(), next(), next());
      case "ClassType" -> new ClassType(next());
      case "Constant" -> new Constant(next(), next());
      case "Dependence" -> new Dependence(next(), next(), next(), next(), next(), next(), next());
      case "Description" -> new Description(next(), next(), next(), next(), next(), next(), next());
      case "EnumType" -> new EnumType(next(), next());
      case "Expr$Binary" -> new Expr.Binary(next(), next(), next(), next(), next());
      case "Expr$Call" -> new Expr.Call(next(), next());
      case "Expr$Checked" -> new Expr.Checked(next(), next(), next(), next(), next());
      case "Expr$Component" -> new Expr.Component(next(), next());
      case "Expr$Construct" -> new Expr.Construct(next(), next());
      case "Expr$Convert" -> new Expr.Convert(next(), next());
      case "Expr$Get" -> new Expr.Get(next());
      case "Expr$Host" -> new Expr.Host(next(), next(), next(), next(), next());
      case "Expr$Id" -> new Expr.Id(next(), next());
      case "Expr$Intrinsic" -> new Expr.Intrinsic(next(), next());
      case "Expr$Invert" -> new Expr.Invert(next());
      case "Expr$Literal" -> new Expr.Literal(next());
      case "Expr$Load" -> new Expr.Load(next(), next(), next(), next(), next());
      case "Expr$Negate" -> new Expr.Negate(next());
      case "Expr$Row" -> new Expr.Row(next(), next(), next(), next());
      case "Expr$Select" -> new Expr.Select(next(), next(), next());
      case "Finding" -> new Finding(next(), next(), next());
      case "Hazards" -> new Hazards(next(), next(), next());
      case "Hazards$Updated" -> new Hazards.Updated(next(), next(), next());
      case "Helper" -> new Helper(next(), next(), next(), next());
      case "Input" ->
          new Input(next(), next(), next(), next(), next(), next(), next(), next(), next());
      case "Kernel" ->
          new Kernel(
              next(), next(), next(), next(), next(), next(), next(), next(), next(), next(),
              next(), next(), next(), next(), next());
      case "KernelSpec" ->
          new KernelSpec(
              next(), next(), next(), next(), next(), next(), next(), next(), next(), next(),
              next(), next(), next(), next(), next(), next(), next(), next(), next());
      case "KernelSpec$FixedLocal" -> new KernelSpec.FixedLocal(next(), next(), next(), next());
      case "KernelSpec$HandWritten" -> new KernelSpec.HandWritten(next(), next(), next());
      case "KernelSpec$Split" -> new KernelSpec.Split(next(), next(), next());
      case "Label" -> new Label(next(), parts.length > 1 ? next() : null);
      case "Links" -> new Links(next(), next(), next(), next(), next());
      case "Links$Initialiser" -> new Links.Initialiser(next(), next(), next());
      case "Links$Member" -> new Links.Member(next(), next(), next(), next());
      case "Memory" -> new Memory(next(), next(), next(), next(), next(), next());
      case "Merge" -> new Merge(next(), next(), next(), next(), next());
      case "Origin" -> new Origin(next());
      case "Outline" -> new Outline(next(), next());
      case "Plan$Remaining" -> new Plan.Remaining(next(), next());
      case "Position" -> new Position(next(), next(), next(), next(), next());
      case "Recipe" -> new Recipe(next(), next(), next(), next(), next());
      case "RecordType" -> new RecordType(next(), next());
      case "RecordType$Component" -> new RecordType.Component(next(), next());
      case "Reducer" -> new Reducer(next(), next(), next(), next(), next());
      case "Replanned" -> new Replanned(next(), next(), next());
      case "Obstacle" -> new Obstacle(next(), next());
      case "Routines" -> new Routines(next());
      case "Route" -> new Route(next(), next(), next(), next(), next(), next());
      case "Site" -> new Site(next(), next(), next(), next(), next(), next());
      case "Stmt$Assign" -> new Stmt.Assign(next(), next());
      case "Stmt$Atomic" -> new Stmt.Atomic(next(), next(), next(), next(), next(), next(), next());
      case "Stmt$Barrier" -> new Stmt.Barrier(next(), next(), next());
      case "Stmt$Block" -> new Stmt.Block(next(), next());
      case "Stmt$Break" -> new Stmt.Break(next());
      case "Stmt$Continue" -> new Stmt.Continue(next());
      case "Stmt$Declare" -> new Stmt.Declare(next(), next());
      case "Stmt$Effect" -> new Stmt.Effect(next());
      case "Stmt$Instruction" -> new Stmt.Instruction(next(), next());
      case "Stmt$Evaluate" -> new Stmt.Evaluate(next());
      case "Stmt$Exchange" ->
          new Stmt.Exchange(next(), next(), next(), next(), next(), next(), next());
      case "Stmt$Fault" -> new Stmt.Fault(next(), next());
      case "Stmt$If" -> new Stmt.If(next(), next(), next());
      case "Stmt$Loop" -> new Stmt.Loop(next(), next(), next(), next(), next(), next());
      case "Stmt$Report" -> new Stmt.Report(next(), next());
      case "Stmt$Return" -> new Stmt.Return(next());
      case "Stmt$Store" -> new Stmt.Store(next(), next(), next(), next(), next());
      case "StoredCode" -> new StoredCode(next(), next());
      case "Term" -> new Term(next());
      case "Term$Fixed" -> new Term.Fixed(next());
      case "Term$Leaf" -> new Term.Leaf(next());
      case "Term$Pair" -> new Term.Pair(next(), next(), next());
      case "TileStep" -> new TileStep(next(), next(), next(), next(), next());
      case "Touch" -> new Touch(next(), next(), next(), next(), next(), next(), next());
      case "Opcode" -> new Opcode(next(), next(), next());
      case "Variable" -> new Variable(next(), next(), next());
      case "Variant" ->
          new Variant(
              next(), next(), next(), next(), next(), next(), next(), next(), next(), next(),
              next());
      case "Variant$Argument" -> new Variant.Argument(next(), next(), next());
      case "Variants" -> new Variants(next(), next(), next());
      default -> null;
    };
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Each caller casts it.
  private <T> T next() {
    return (T) parts[taken++];
  }
}
