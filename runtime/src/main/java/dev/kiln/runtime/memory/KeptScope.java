package dev.kiln.runtime.memory;

import dev.kiln.DeviceArray;
import dev.kiln.Kept;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.order.Attempts;
import dev.kiln.runtime.order.Recorder;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Kept}. */
public final class KeptScope implements Kept {
  private final DeviceMemory memory;
  private final Residency residency;

  /** Null in the stand-in for any scope, which is never closed. */
  private @Nullable KeptArrays claims;

  /** Shared with its views. While any of them is reachable, the scope does not count as dropped. */
  private final AtomicBoolean closed = new AtomicBoolean();

  private KeptScope(DeviceMemory memory, Residency residency) {
    this.memory = memory;
    this.residency = residency;
  }

  /** Keeps an array, or those in an {@code Object[]}: all of them, or if one is refused, none. */
  public static Kept open(DeviceMemory memory, Residency residency, Object arrays) {
    var scope = new KeptScope(memory, residency);
    var all = new ArrayList<Object>();
    flatten(arrays, all);
    var hosts = new ArrayList<HostArray>(all.size());
    all.forEach(array -> hosts.add(scope.takeApart(array)));
    List<Residency.Claim> claims = residency.keep(all, hosts);
    scope.claims = new KeptArrays(residency, scope.closed);
    for (int i = 0; i < claims.size(); i++) {
      scope.claims.add(claims.get(i), hosts.get(i).shape());
    }
    return scope;
  }

  /** A scope that only keeps an array from leaving, if another keeps it. */
  public static Optional<Kept> hold(DeviceMemory memory, Residency residency, Object array) {
    var scope = new KeptScope(memory, residency);
    HostArray host = scope.takeApart(array);
    Residency.Claim claim = residency.hold(array, host.leaves());
    if (claim == null) {
      return Optional.empty();
    }
    scope.claims = new KeptArrays(residency, scope.closed);
    scope.claims.add(claim, host.shape());
    return Optional.of(scope);
  }

  /** The device's copy of an array, whichever scope keeps it. */
  public static <A> Optional<DeviceArray<A>> find(
      DeviceMemory memory, Residency residency, A array) {
    var anyScope = new KeptScope(memory, residency);
    HostArray host = anyScope.takeApart(array);
    Map<Object, View> views = residency.acquireEach(host.leaves());
    views.values().forEach(view -> view.allocation().release());
    return views.keySet().stream().anyMatch(Residency::isInScope)
        ? Optional.of(anyScope.handle(array, Residency.combine(host, views)))
        : Optional.empty();
  }

  @Override
  public void push(Object array) {
    Recorder.refuse("push()");
    copy(
        array,
        own -> {
          if (residency.isShared(own)) {
            own.pushChanges();
          } else {
            own.pushInTurn();
          }
        });
  }

  @Override
  public void pull(Object array) {
    Recorder.refuse("pull()");
    copy(array, KeptCopies::pull);
  }

  @Override
  public <A> DeviceArray<A> view(A array) {
    HostArray host = takeApart(array);
    return host.hasLeaves()
        ? handle(array, withLeaves(host, views -> Residency.combine(host, views)))
        : ArrayHandle.<A>copyOf(memory, host).slice(0, host.shape().length());
  }

  private <A> DeviceArray<A> handle(A array, @Nullable View view) {
    if (view == null) {
      throw new IllegalArgumentException(
          "The array has rows that were not kept together, so it has no single view");
    }
    return ArrayHandle.borrowing(memory, view, closed, () -> open(memory, residency, array));
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true) && claims != null) {
      try {
        Recorder.aside(claims::close);
      } finally {
        Reference.reachabilityFence(closed);
      }
    }
  }

  private static void flatten(Object array, List<Object> all) {
    if (Objects.requireNonNull(array, "An array to keep is null").getClass() == Object[].class) {
      for (Object each : (Object[]) array) {
        flatten(each, all);
      }
    } else {
      all.add(array);
    }
  }

  private void copy(Object array, Consumer<KeptCopies> copy) {
    HostArray host = takeApart(array);
    HostCopies.awaitDownloads(array);
    withLeaves(
        host,
        views -> {
          Attempts.forEach(KeptCopies.of(memory, host.leaves(), views::get), copy);
          return views;
        });
  }

  private <T extends @Nullable Object> T withLeaves(
      HostArray host, Function<Map<Object, View>, T> action) {
    Map<Object, View> views = residency.acquireEach(host.leaves());
    try {
      // A row that has replaced a kept one is copied at each launch, so it is always in step.
      if (views.isEmpty() && host.hasLeaves()) {
        throw new IllegalArgumentException(
            "The " + host.shape() + " is not kept on " + memory.device().name());
      }
      return action.apply(views);
    } finally {
      views.values().forEach(view -> view.allocation().release());
      Reference.reachabilityFence(closed);
    }
  }

  private HostArray takeApart(Object array) {
    if (closed.get()) {
      throw new IllegalStateException("The scope is closed");
    }
    return HostArray.withNullRows(Objects.requireNonNull(array, "array is null"));
  }
}
