package dev.kiln.compiler.description;

import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.opencl.SourceFile;
import dev.kiln.compiler.plan.Entry;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.prove.Prover;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.compiler.type.Primitive;

/**
 * Work for a spare thread. In a new JVM, much of the compiler's time goes to loading its classes.
 */
public final class Preloading {
  private Preloading() {}

  /** Loads what a launch needs to read a description. */
  public static void descriptions() {
    load(Codec.class, DescriptionReader.class, Description.class, KernelSpec.class, Variants.class);
    load(Variant.class, Input.class, Links.class, Site.class, Hazards.class, Primitive.class);
    load(Term.class, TermTable.class, Expr.class, Merge.class);
  }

  /** Loads the IR, the printer and its table of built-ins. */
  public static void passes() {
    var unused = new SourceFile("");
    load(Expr.class, Stmt.class, Walk.class, Prover.class, Plan.class, Entry.class);
  }

  /** It initialises none, so it cannot deadlock with a thread that does. */
  private static void load(Class<?>... hosts) {
    for (Class<?> host : hosts) {
      var unused = host.getNestMembers();
    }
  }
}
