package dev.kiln.runtime.memory;

import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.order.Allocation;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The Java arrays whose current contents are on one device: kept ones, and device-only buffers. It
 * goes by leaves, so a row is the same memory however it is reached.
 */
public final class Residency {
  /** A leaf's place on a device. It holds the allocation for as long as it has claims. */
  private static final class Home {
    final Residency owner;
    final View view;
    int claims;
    boolean deviceOnly;

    Home(Residency owner, View view) {
      this.owner = owner;
      this.view = view;
    }
  }

  /** Saves looking up every row of a kept array at each launch. */
  private record Whole(HostArray host, View view) {}

  /** Guards the maps and homes of all devices. It is never held during a copy. */
  private static final Object LOCK = new Object();

  private static final IdentityHashMap<Object, Home> KEPT = new IdentityHashMap<>();

  private final Memory memory;
  private final IdentityHashMap<Object, Whole> wholes = new IdentityHashMap<>();
  private final WeakIdentityMap<Home> deviceOnly = new WeakIdentityMap<>(Residency::dropPin);

  /** Held while arrays arrive or leave, so that no thread finds one half-way. */
  private final Object moving = new Object();

  public Residency(Memory memory) {
    this.memory = memory;
  }

  /** The view of a leaf or of a whole kept array, which the caller must release; or null. */
  public @Nullable View acquire(Object array) {
    synchronized (LOCK) {
      Whole whole = wholes.isEmpty() ? null : wholes.get(array);
      Home home = whole == null ? homeOf(array) : null;
      View view = home != null ? home.view : null;
      if (whole != null && whole.host().isCurrent(array)) {
        view = whole.view();
      }
      if (view != null) {
        view.allocation().retain();
      }
      return view;
    }
  }

  /** The views of those leaves that are here. The caller must release each. */
  public Map<Object, View> acquireEach(List<Object> leaves) {
    Map<Object, View> views = Collections.emptyMap();
    synchronized (LOCK) {
      for (Object leaf : leaves) {
        Home home = homeOf(leaf);
        if (home != null) {
          views = views.isEmpty() ? new IdentityHashMap<>() : views;
          views.put(leaf, home.view);
        }
      }
      views.values().forEach(view -> view.allocation().retain());
    }
    return views;
  }

  /** The view of an array whose leaves all lie in one allocation; or null. */
  public static @Nullable View combine(HostArray host, Map<Object, View> leaves) {
    Allocation allocation = null;
    int[] positions = new int[host.leaves().size()];
    for (int i = 0; i < positions.length; i++) {
      View leaf = leaves.get(host.leaves().get(i));
      if (leaf == null || (allocation != null && !allocation.equals(leaf.allocation()))) {
        return null;
      }
      allocation = leaf.allocation();
      positions[i] = leaf.placement().start();
    }
    return allocation == null ? null : new View(allocation, new Placement(host.shape(), positions));
  }

  /** Makes an array device-only: it stays here for as long as it is reachable. */
  public void pin(HostArray host) {
    if (memory.backend().sharesHostMemory()
        || host.leaves().stream().allMatch(leaf -> deviceOnly.get(leaf) != null)) {
      return;
    }
    synchronized (moving) {
      Stale.watch(this);
      List<Object> leaves = claim(host);
      synchronized (LOCK) {
        for (Object leaf : leaves) {
          Home home = Objects.requireNonNull(KEPT.get(leaf));
          if (!home.deviceOnly) {
            home.deviceOnly = true;
            home.view.allocation().retain();
            deviceOnly.put(leaf, home);
          }
        }
      }
      unclaim(leaves);
    }
  }

  /** Keeps an array. Returns its distinct leaves, which the caller must {@link #letGo}. */
  List<Object> keep(Object array, HostArray host) {
    synchronized (moving) {
      List<Object> leaves = claim(host);
      if (host.shape().depth() > 1) {
        Map<Object, View> views = acquireEach(leaves);
        View view = combine(host, views);
        views.values().forEach(leaf -> leaf.allocation().release());
        if (view != null) {
          synchronized (LOCK) {
            wholes.put(array, new Whole(host, view));
          }
        }
      }
      return leaves;
    }
  }

  /** Ends a claim on some leaves, and copies back those for which it was the last. */
  void letGo(List<Object> leaves) {
    // Other scopes must not wait for these writers, which may be waiting for a user event.
    new Departure(memory, leaving(leaves)).awaitWriters();
    synchronized (moving) {
      try {
        new Departure(memory, leaving(leaves)).copyBack();
      } finally {
        unclaim(leaves);
      }
    }
  }

  /** Those of some claimed leaves that have no other claim. */
  private Map<Allocation, List<Run.Piece>> leaving(List<Object> leaves) {
    Map<Allocation, List<Run.Piece>> leaving = new LinkedHashMap<>();
    synchronized (LOCK) {
      for (Object leaf : leaves) {
        Home home = Objects.requireNonNull(KEPT.get(leaf));
        if (home.claims == 1 && !home.deviceOnly) {
          leaving
              .computeIfAbsent(home.view.allocation(), unused -> new ArrayList<>())
              .add(home.view.piece(leaf));
        }
      }
    }
    return leaving;
  }

  /** The name of this device, if it is lost and held unpulled results of a device-only leaf. */
  @Nullable String loserOf(Object leaf) {
    Home home = memory.backend().isLost() ? deviceOnly.get(leaf) : null;
    boolean written =
        home != null
            && !memory
                .scheduler()
                .written(home.view.allocation(), List.of(home.view.piece(leaf)))
                .isEmpty();
    return written ? memory.device().name() : null;
  }

  private List<Object> claim(HostArray host) {
    var all = new Packing();
    all.add(host.leaves());
    ElementType type = ElementType.of(host.shape().type());
    var missing = new Packing();
    // Device-only homes cannot go while their leaves are reachable, nor kept ones while moving.
    synchronized (LOCK) {
      missing.add(all.leaves().stream().filter(leaf -> homeOf(leaf) == null).toList());
    }
    Allocation fresh =
        missing.leaves().isEmpty() ? null : memory.filled(memory.mirror(type, missing), missing);
    try {
      if (fresh != null) {
        memory.scheduler().watch(fresh, missing.pieces());
      }
      synchronized (LOCK) {
        // Another device may have taken one during the copy, in which case this throws.
        List<@Nullable Home> homes = all.leaves().stream().map(this::homeOf).toList();
        for (int i = 0; i < homes.size(); i++) {
          Object leaf = all.leaves().get(i);
          Home home = homes.get(i);
          if (home == null) {
            Shape shape = Shape.of(leaf.getClass(), Array.getLength(leaf));
            var placement = new Placement(shape, missing.position(leaf));
            home = new Home(this, new View(Objects.requireNonNull(fresh), placement));
          }
          if (home.claims++ == 0) {
            home.view.allocation().retain();
            KEPT.put(leaf, home);
          }
        }
      }
    } finally {
      if (fresh != null) {
        fresh.release();
      }
    }
    return all.leaves();
  }

  private void unclaim(List<Object> leaves) {
    synchronized (LOCK) {
      var gone = new Packing();
      for (Object leaf : leaves) {
        Home home = Objects.requireNonNull(KEPT.get(leaf));
        if (--home.claims == 0) {
          KEPT.remove(leaf);
          home.view.allocation().release();
          gone.add(List.of(leaf));
        }
      }
      if (!gone.leaves().isEmpty()) {
        wholes.values().removeIf(whole -> gone.sharesWith(whole.host().leaves()));
      }
    }
  }

  private @Nullable Home homeOf(Object leaf) {
    Stale.refuse(leaf);
    Home home = KEPT.get(leaf);
    if (home != null && home.owner != this) {
      throw new IllegalStateException(
          "This %s is kept on %s, so %s cannot use it until that scope is closed"
              .formatted(
                  leaf.getClass().getTypeName(),
                  home.owner.memory.device().name(),
                  memory.device().name()));
    }
    return home != null ? home : deviceOnly.get(leaf);
  }

  private static void dropPin(Home home) {
    home.view.allocation().release();
  }
}
