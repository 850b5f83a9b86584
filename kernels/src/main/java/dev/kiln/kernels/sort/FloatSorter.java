package dev.kiln.kernels.sort;

import dev.kiln.Event;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.Sizes;

// Twins: double int long
/** Starts the launches of {@link FloatSortKernels}. */
public final class FloatSorter extends Sorter<float[]> {
  @Override
  public Element<float[]> element() {
    return Element.FLOAT;
  }

  @Override
  void count(Context context, Pass<float[]> pass, Event... after) {
    int shares = pass.shares();
    if (context.gpu()) {
      kernels(context)
          .countAsync(
              Sizes.groups(shares, Places.GROUP),
              pass.each(),
              pass.shift(),
              pass.tiles(),
              pass.share(),
              pass.from(),
              pass.counts(),
              pass.earlier(),
              pass.totals(),
              after);
    } else {
      kernels(context)
          .countChunksAsync(
              Sizes.chunks(shares),
              shares,
              pass.share() * pass.tile(),
              pass.shift(),
              pass.from(),
              pass.counts(),
              after);
    }
  }

  @Override
  Event move(Context context, Pass<float[]> pass, Event... after) {
    int shares = pass.shares();
    boolean staged = pass.paired() && isRoomy(context);
    return context.gpu()
        ? kernels(context)
            .moveAsync(
                Sizes.groups(pass.tiles(), Places.GROUP),
                pass.tile(),
                staged ? pass.tile() : 0,
                pass.each(),
                pass.paired(),
                staged,
                pass.shift(),
                shares,
                pass.share(),
                pass.counts(),
                pass.earlier(),
                pass.from(),
                pass.to(),
                pass.fromValues(),
                pass.toValues(),
                after)
        : kernels(context)
            .moveChunksAsync(
                Sizes.chunks(shares),
                shares,
                pass.share() * pass.tile(),
                pass.paired(),
                pass.shift(),
                pass.counts(),
                pass.from(),
                pass.to(),
                pass.fromValues(),
                pass.toValues(),
                after);
  }

  private static FloatSortKernelsLauncher kernels(Context context) {
    return new FloatSortKernelsLauncher(context.device()).on(context.queue());
  }
}
