package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.Touch;
import dev.kiln.compiler.prove.KnownLaunch;
import java.util.ArrayList;
import java.util.List;

/**
 * Faults when one index reads what another writes, and one of the two does so with a tile. Only a
 * launch that cannot tell where its tiles lie asks for this.
 */
public final class TileMarks {
  private static final String ADVICE =
      "Give each index its own tiles, or load from one array and store to another";

  private TileMarks() {}

  /** The site that {@link #withSites} made for an input. */
  public static Site site(List<Site> sites, Input written) {
    String text = Marks.message(name(written), ADVICE);
    return sites.stream().filter(site -> site.text().equals(text)).findFirst().orElseThrow();
  }

  /** What messages call an array. */
  public static String name(Input input) {
    return input.route() == null ? input.name() : input.route().display();
  }

  /** Adds one for each array that a kernel with tiles writes. */
  static List<Site> withSites(Kernel kernel, List<Site> others) {
    if (!TileStep.isIn(kernel.body())) {
      return others;
    }
    List<Site> sites = new ArrayList<>(others);
    String exception = IllegalArgumentException.class.getName();
    for (Input input : kernel.inputs()) {
      if (input.use().writes()) {
        String text = Marks.message(name(input), ADVICE);
        sites.add(new Site(sites.size(), exception, Site.Message.TEXT, text, List.of(kernel.at())));
      }
    }
    return sites;
  }

  static Kernel apply(Kernel form, KnownLaunch launch) {
    return launch.marked().isEmpty()
        ? form
        : form.with(Touch.before(form.body(), touch -> marked(form, launch, touch)));
  }

  private static List<Stmt> marked(Kernel kernel, KnownLaunch launch, Touch touch) {
    Memory memory = touch.memory();
    Site site = launch.marked().get(memory.input());
    if (site == null) {
      return List.of();
    }
    // Single elements that meet only each other keep their own rules, as updates do.
    int flags =
        (touch.reads() ? Marks.READ : 0)
            | (touch.writes() ? Marks.WRITTEN : 0)
            | (touch.inTile() ? Marks.STRICT : 0);
    boolean shared = launch.shared().contains(memory.input());
    return Marks.of(
        kernel, touch, shared ? Owners.ofBuffer(memory) : Owners.ofTiles(memory), flags, site);
  }
}
