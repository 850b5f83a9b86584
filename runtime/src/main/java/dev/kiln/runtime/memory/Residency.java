package dev.kiln.runtime.memory;

import dev.kiln.KilnException;
import dev.kiln.runtime.backend.Unloadable;
import dev.kiln.runtime.backend.WeakIdentityMap;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Attempts;
import dev.kiln.runtime.order.Downloads;
import dev.kiln.runtime.order.Operation;
import dev.kiln.runtime.order.RetiredException;
import dev.kiln.runtime.order.Use;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The Java arrays whose current contents are on one device: kept ones, and device-only buffers. It
 * goes by leaves, so a row is the same memory however it is reached.
 */
public final class Residency {
  /** A leaf's place on a device. Each claim on it holds the allocation. */
  private static final class Home {
    final Residency owner;
    final View view;
    int claims;

    /** Those of its claims that are holds. */
    int holds;

    boolean deviceOnly;

    /** The thread that opened its scopes, or {@link #SEVERAL}. */
    long thread;

    Home(Residency owner, View view) {
      this.owner = owner;
      this.view = view;
    }

    boolean isShared() {
      return thread == SEVERAL || holds > 0;
    }
  }

  /** A device-only leaf's home. That names the leaf's class, whose loader may hold the leaf. */
  private record Pin(Unloadable<Home> home, @Nullable Allocation held) {
    void drop() {
      home.clear();
      if (held != null) {
        held.release();
      }
    }
  }

  /** Saves looking up every row of a kept array at each launch. */
  private record Whole(HostArray host, View view) {}

  /**
   * A scope's claim on an array: its distinct leaves, as they were when it was kept. A hold only
   * delays the end of other scopes, so it neither uploads nor pulls arrays that stay.
   */
  record Claim(Object array, @Nullable HostArray host, List<Object> leaves) {
    boolean isHold() {
      return host == null;
    }
  }

  private static final long SEVERAL = -1;

  /** Guards the maps and homes of all devices. It is never held during a copy. */
  private static final Object LOCK = new Object();

  private static final ArrayMap<Home> KEPT = new ArrayMap<>();
  private static int keptLeaves;

  final DeviceMemory memory;
  private final ArrayMap<Whole> wholes = new ArrayMap<>();
  private final WeakIdentityMap<Pin> deviceOnly = new WeakIdentityMap<>(Pin::drop);

  /** Held while arrays arrive or leave, so that no thread finds one half-way. */
  private final Object moving = new Object();

  /** The leaves that are being uploaded to stay. {@link #LOCK} guards this and the next. */
  private Set<Object> arriving = Set.of();

  /** The leaves that each copy back under way is writing. */
  private final IdentityHashMap<CompletableFuture<Void>, List<Object>> returning =
      new IdentityHashMap<>();

  public Residency(DeviceMemory memory) {
    this.memory = memory;
  }

  /** The view of a leaf or of a whole kept array, which the caller must release; or null. */
  public @Nullable View acquire(Object array) {
    synchronized (LOCK) {
      Whole whole = array instanceof Object[] ? wholes.find(array) : null;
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

  /** The leaves of one class that are kept or device-only. */
  public static Set<Object> onAnyDevice(Class<?> type) {
    Set<Object> leaves = Collections.newSetFromMap(new IdentityHashMap<>());
    synchronized (LOCK) {
      leaves.addAll(KEPT.ofType(type).keySet());
    }
    StaleArrays.deviceOnly().filter(type::isInstance).forEach(leaves::add);
    return leaves;
  }

  /** Whether any array is kept or device-only. */
  public static boolean holdsAny() {
    synchronized (LOCK) {
      if (keptLeaves > 0) {
        return true;
      }
    }
    return StaleArrays.deviceOnly().findAny().isPresent();
  }

  /** Whether a leaf is kept or device-only. */
  public static boolean holds(Object leaf) {
    return isInScope(leaf) || StaleArrays.deviceOnly().anyMatch(leaf::equals);
  }

  static boolean isInScope(Object leaf) {
    synchronized (LOCK) {
      return KEPT.find(leaf) != null;
    }
  }

  /** Whether a leaf is kept or device-only, and has been written since it was pulled or pushed. */
  public static boolean isNewerOnDevice(Object leaf) {
    Residency owner;
    synchronized (LOCK) {
      Home kept = KEPT.find(leaf);
      owner = kept != null ? kept.owner : StaleArrays.pinner(leaf);
    }
    return owner != null
        && owner.copies(List.of(leaf), home -> true).stream().anyMatch(KeptCopies::isWritten);
  }

  List<Object> deviceOnlyLeaves() {
    return deviceOnly.keys();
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

  /** The leaves that each device holds, but for those that have their own place in a view. */
  static Map<Residency, List<Object>> away(List<Object> leaves, @Nullable View target) {
    Map<Residency, Packing> away = new LinkedHashMap<>();
    synchronized (LOCK) {
      for (int i = 0; i < leaves.size(); i++) {
        Object leaf = leaves.get(i);
        Home kept = KEPT.find(leaf);
        StaleArrays.refuse(leaf, kept != null ? kept.owner : StaleArrays.pinner(leaf));
        for (Residency owner : kept != null ? List.of(kept.owner) : StaleArrays.pinning()) {
          Home home = owner.ownHome(leaf);
          if (home != null && (target == null || !target.hasLeaf(i, home.view))) {
            away.computeIfAbsent(owner, unused -> new Packing()).add(List.of(leaf));
          }
        }
      }
    }
    Map<Residency, List<Object>> found = new LinkedHashMap<>();
    away.forEach((owner, own) -> found.put(owner, own.leaves()));
    return found;
  }

  void copy(List<Object> leaves, Consumer<KeptCopies> copy) {
    Map<Object, View> views = acquireEach(leaves);
    try {
      Attempts.forEach(KeptCopies.of(memory, leaves, views::get), copy);
    } finally {
      views.values().forEach(view -> view.allocation().release());
    }
  }

  void pullResults(List<Object> leaves) {
    awaitWriters(copies(leaves, home -> true));
    synchronized (moving) {
      copies(leaves, home -> true).forEach(KeptCopies::pullIfWritten);
    }
  }

  /**
   * Runs a launch's copy back to some leaves. Another thread may have kept them since the launch
   * began, and then their place on the device gets the results too.
   */
  public void copyBack(List<Object> leaves, Runnable copy) {
    var done = new CompletableFuture<Void>();
    boolean plain;
    synchronized (LOCK) {
      plain = leaves.stream().allMatch(leaf -> !arriving.contains(leaf) && ownHome(leaf) == null);
      if (plain) {
        returning.put(done, leaves);
      }
    }
    if (!plain) {
      synchronized (moving) {
        KeptCopies.writeThrough(memory, copies(leaves, home -> true), copy);
      }
      return;
    }
    try {
      copy.run();
    } finally {
      synchronized (LOCK) {
        returning.remove(done);
      }
      done.complete(null);
    }
  }

  /** Waits until the arrays that are leaving the device have left. */
  public void awaitMoves() {
    synchronized (moving) {
      // To have had the lock is enough.
    }
  }

  /** Makes an array device-only: it stays here for as long as it is reachable. */
  public void pin(HostArray host) {
    if (host.leaves().stream().allMatch(leaf -> pinned(leaf) != null)) {
      return;
    }
    host.leaves().forEach(HostCopies::awaitDownloads);
    synchronized (moving) {
      StaleArrays.watch(this);
      List<Object> leaves = claim(List.of(host)).get(0);
      synchronized (LOCK) {
        for (Object leaf : leaves) {
          Home home = Objects.requireNonNull(KEPT.find(leaf));
          if (!home.deviceOnly) {
            home.deviceOnly = true;
            home.view.allocation().retain();
            home.view.storage().holdWeakly();
            // The collector frees Java's arrays itself, and they would hold their class.
            Allocation held = memory.backend().runsInJava() ? null : home.view.allocation();
            deviceOnly.put(leaf, new Pin(new Unloadable<>(home, leaf.getClass()), held));
          }
        }
      }
      unclaim(leaves, false);
    }
  }

  /** Whether any leaf of an array is device-only here. */
  public boolean isDeviceOnly(HostArray host) {
    return host.leaves().stream().anyMatch(leaf -> pinned(leaf) != null);
  }

  public boolean hasDeviceOnly() {
    return !deviceOnly.isEmpty();
  }

  /**
   * Begins a launch that reaches an array by a plain name, whose device-only leaves must then
   * behave as those of any Java array.
   */
  public void beforePlainUse(HostArray host) {
    copies(host.leaves(), home -> home.claims == 0).forEach(KeptCopies::refresh);
  }

  /** Ends such a launch. */
  public void afterPlainUse(HostArray host, boolean written, Operation launch) {
    if (!written && memory.backend().sharesHostMemory()) {
      return; // There is no host write to look for, and a pull would wait for held work.
    }
    List<KeptCopies> copies = copies(host.leaves(), home -> home.deviceOnly);
    if (!copies.isEmpty() && (!written || launch.succeeds())) {
      Attempts.forEach(
          copies,
          copy -> {
            if (written || !copy.isWritten()) {
              copy.pull();
            } else {
              copy.check();
            }
          });
    }
  }

  /** Outside a scope there may never be a pull, so it is launches that report a host write. */
  public void afterDeviceOnlyUse(HostArray host) {
    copies(host.leaves(), home -> home.claims == 0).forEach(KeptCopies::checkIfDue);
  }

  /** Prints a host write to a device-only array that no launch may have looked for. */
  void reportAtExit() {
    try {
      Attempts.forEach(copies(deviceOnly.keys(), home -> true), KeptCopies::check);
    } catch (KilnException missed) {
      System.err.println(missed.getMessage()); // Logging may have shut down.
    }
  }

  /** Keeps all of some arrays or none. The caller must {@link #letGo} of them. */
  List<Claim> keep(List<Object> arrays, List<HostArray> hosts) {
    arrays.forEach(HostCopies::awaitDownloads);
    synchronized (moving) {
      List<List<Object>> leaves = claim(hosts);
      var claims = new ArrayList<Claim>(arrays.size());
      for (int i = 0; i < arrays.size(); i++) {
        claims.add(new Claim(arrays.get(i), hosts.get(i), leaves.get(i)));
        if (hosts.get(i).shape().depth() > 1) {
          noteWhole(arrays.get(i), hosts.get(i));
        }
      }
      return claims;
    }
  }

  private void noteWhole(Object array, HostArray host) {
    Map<Object, View> views = acquireEach(host.leaves());
    View view = combine(host, views);
    views.values().forEach(leaf -> leaf.allocation().release());
    if (view != null) {
      synchronized (LOCK) {
        wholes
            .of(array)
            .merge(
                array,
                new Whole(host, view),
                (old, own) -> old.host().isCurrent(array) ? old : own);
      }
    }
  }

  /**
   * Keeps leaves in their places for a launch that will write them in a later step, whatever scopes
   * other threads close meanwhile. The caller must run the result after that step has started.
   */
  @SuppressWarnings("ReferenceEquality") // A home has one view for life.
  public Runnable hold(Map<Object, View> places) {
    synchronized (moving) {
      synchronized (LOCK) {
        places.forEach(
            (leaf, view) -> {
              Home home = ownHome(leaf);
              if (home == null || home.view != view) {
                throw new RetiredException(view.allocation());
              }
            });
      }
      Claim claim = hold(places, List.copyOf(places.keySet()));
      return claim == null ? () -> {} : () -> letGo(List.of(claim));
    }
  }

  /** Holds those of an array's leaves that scopes keep here. Null means that there are none. */
  @Nullable Claim hold(Object array, List<Object> leaves) {
    if (leaves.stream().noneMatch(Residency::isInScope)) {
      return null; // It need not wait for arrays that are on their way.
    }
    var held = new Packing();
    synchronized (moving) {
      synchronized (LOCK) {
        held.add(leaves.stream().filter(leaf -> homeOf(leaf) != null && isInScope(leaf)).toList());
        for (Object leaf : held.leaves()) {
          Home home = Objects.requireNonNull(KEPT.find(leaf));
          home.view.allocation().retain();
          home.claims++;
          home.holds++;
        }
      }
    }
    return held.leaves().isEmpty() ? null : new Claim(array, null, held.leaves());
  }

  /** What a claim holds, once for each leaf. */
  List<Allocation> held(Claim claim) {
    synchronized (LOCK) {
      return claim.leaves().stream()
          .map(leaf -> Objects.requireNonNull(KEPT.find(leaf)).view.allocation())
          .toList();
    }
  }

  /** Whether the scopes of several threads keep any of some arrays. */
  boolean isShared(KeptCopies copies) {
    return !copies(copies.arrays().stream().map(Run.Piece::array).toList(), Home::isShared)
        .isEmpty();
  }

  /**
   * Ends some claims, and copies back the leaves for which they were the last. A thread cannot wait
   * for the end of another's scope, so it gets the results in the leaves that they share too.
   */
  @SuppressWarnings("ReferenceEquality") // The very claim that made the entry takes it away.
  void letGo(List<Claim> claims) {
    boolean ofScope = claims.stream().noneMatch(Claim::isHold);
    var leaves = new ArrayList<Object>();
    var own = new IdentityHashMap<Home, Integer>();
    synchronized (LOCK) {
      for (Claim claim : claims) {
        for (Object leaf : claim.leaves()) {
          if (own.merge(KEPT.find(leaf), 1, Integer::sum) == 1) {
            leaves.add(leaf);
          }
        }
      }
    }
    Predicate<Home> last = home -> Objects.equals(own.get(home), home.claims);
    Predicate<Home> leaving = last.and(home -> !home.deviceOnly);
    Predicate<Home> shared =
        last.negate()
            .and(home -> ofScope && !home.deviceOnly)
            .and(home -> home.isShared() || isMapped(home.view));
    awaitWriters(copies(leaves, leaving.or(shared)));
    Downloads.finishUnlessGated(leaves);
    synchronized (moving) {
      try {
        List<KeptCopies> copies = copies(leaves, leaving);
        // Another thread's launch may have found one, and would write it after the copy.
        wholeAllocations(copies).forEach(memory.scheduler()::retire);
        Attempts.all(
            () -> KeptCopies.leaveAll(copies),
            () -> Attempts.forEach(copies(leaves, shared), KeptCopies::pullIfWritten),
            () ->
                Attempts.forEach(
                    copies(leaves, last.and(home -> home.deviceOnly)), KeptCopies::check));
      } finally {
        for (Claim claim : claims) {
          synchronized (LOCK) {
            wholes
                .of(claim.array())
                .computeIfPresent(
                    claim.array(), (array, whole) -> whole.host() == claim.host() ? null : whole);
          }
          unclaim(claim.leaves(), claim.isHold());
        }
      }
    }
  }

  private boolean isMapped(View view) {
    return memory.scheduler().isLent(view.use(Use.Mode.READ));
  }

  /** Whether closing would bring results back. */
  boolean hasResults(Claim claim) {
    return copies(claim.leaves(), home -> !home.deviceOnly).stream()
        .anyMatch(KeptCopies::isWritten);
  }

  /** Whether a leaf is device-only here, and has been written since it was pulled or pushed. */
  boolean hasUnpulledResults(Object leaf) {
    Home home = pinned(leaf);
    if (home != null && home.view.storage().isInPlace()) {
      return memory.scheduler().isBeingWritten(home.view.use(Use.Mode.READ));
    }
    return home != null
        && new KeptCopies(memory, home.view.allocation(), List.of(home.view.piece(leaf)))
            .isWritten();
  }

  private List<KeptCopies> copies(List<Object> leaves, Predicate<Home> wanted) {
    synchronized (LOCK) {
      return KeptCopies.of(
          memory,
          leaves,
          leaf -> {
            Home home = ownHome(leaf);
            return home != null && wanted.test(home) ? home.view : null;
          });
    }
  }

  /** Other scopes must not wait behind these writers, which may be waiting for a user event. */
  private void awaitWriters(List<KeptCopies> copies) {
    wholeAllocations(copies).forEach(memory.scheduler()::awaitWriters);
  }

  private static List<Allocation> wholeAllocations(List<KeptCopies> copies) {
    return copies.stream().filter(KeptCopies::isWhole).map(KeptCopies::allocation).toList();
  }

  /** Gives the distinct leaves of each array. The caller holds {@link #moving}. */
  private List<List<Object>> claim(List<HostArray> hosts) {
    var all = new ArrayList<List<Object>>(hosts.size());
    for (HostArray host : hosts) {
      var distinct = new Packing();
      distinct.add(host.leaves());
      all.add(distinct.leaves());
    }
    var fresh = new ArrayList<KeptCopies>(hosts.size());
    try {
      for (Packing missing : announce(all)) {
        ElementType type = ElementType.of(missing.leaves().get(0).getClass());
        fresh.add(new KeptCopies(memory, memory.allocateFor(type, missing), missing.pieces()));
      }
      if (!fresh.isEmpty() && !memory.backend().sharesHostMemory()) {
        KeptCopies.arriveAll(memory, fresh);
      }
      settle(all, fresh);
    } finally {
      synchronized (LOCK) {
        arriving = Set.of();
      }
      fresh.forEach(own -> own.allocation().release());
    }
    return all;
  }

  /** Notes as arriving the leaves that have no home, and packs those of each array. */
  private List<Packing> announce(List<List<Object>> arrays) {
    var packings = new ArrayList<Packing>(arrays.size());
    var awaited = new ArrayList<CompletableFuture<Void>>(0);
    // Device-only homes cannot go while their leaves are reachable, nor kept ones while moving.
    synchronized (LOCK) {
      arriving = Collections.newSetFromMap(new IdentityHashMap<>(arrays.size()));
      for (List<Object> leaves : arrays) {
        var homeless = new ArrayList<>(leaves);
        homeless.removeIf(leaf -> homeOf(leaf) != null || arriving.contains(leaf));
        arriving.addAll(homeless);
        if (!homeless.isEmpty()) {
          var missing = new Packing();
          missing.add(homeless);
          packings.add(missing);
        }
      }
      returning.forEach(
          (done, leaves) -> {
            if (leaves.stream().anyMatch(arriving::contains)) {
              awaited.add(done);
            }
          });
    }
    awaited.forEach(CompletableFuture::join);
    return packings;
  }

  /** Gives the leaves that have arrived their homes, and adds a claim to all. */
  private void settle(List<List<Object>> arrays, List<KeptCopies> fresh) {
    long thread = Thread.currentThread().getId();
    synchronized (LOCK) {
      // Another device may have taken one during the copy, in which case this throws.
      var homes = new IdentityHashMap<Object, @Nullable Home>(arrays.size());
      arrays.forEach(leaves -> leaves.forEach(leaf -> homes.put(leaf, homeOf(leaf))));
      for (KeptCopies own : fresh) {
        for (Run.Piece leaf : own.arrays()) {
          Shape shape = Shape.of(leaf.array().getClass(), leaf.length());
          var view = new View(own.allocation(), new Placement(shape, leaf.position()));
          homes.put(leaf.array(), new Home(this, view));
        }
      }
      for (List<Object> leaves : arrays) {
        for (Object leaf : leaves) {
          Home home = Objects.requireNonNull(homes.get(leaf));
          home.view.allocation().retain();
          home.thread = home.claims == home.holds || home.thread == thread ? thread : SEVERAL;
          if (home.claims++ == 0) {
            KEPT.of(leaf).put(leaf, home);
            keptLeaves++;
          }
        }
      }
    }
  }

  private void unclaim(List<Object> leaves, boolean isHold) {
    synchronized (LOCK) {
      for (Object leaf : leaves) {
        Home home = Objects.requireNonNull(KEPT.find(leaf));
        home.holds -= isHold ? 1 : 0;
        if (--home.claims == 0) {
          KEPT.of(leaf).remove(leaf);
          keptLeaves--;
        }
        home.view.allocation().release();
      }
    }
  }

  private @Nullable Home homeOf(Object leaf) {
    StaleArrays.refuse(leaf, this);
    Home home = KEPT.find(leaf);
    if (home != null && home.owner != this) {
      throw new IllegalStateException(
          "This %s is kept on %s, so %s cannot use it until that scope is closed"
              .formatted(
                  leaf.getClass().getTypeName(),
                  home.owner.memory.device().name(),
                  memory.device().name()));
    }
    return home != null ? home : pinned(leaf);
  }

  private @Nullable Home ownHome(Object leaf) {
    Home home = KEPT.find(leaf);
    return home != null && home.owner == this ? home : pinned(leaf);
  }

  private @Nullable Home pinned(Object leaf) {
    Pin pin = deviceOnly.get(leaf);
    return pin == null ? null : pin.home().get();
  }
}
