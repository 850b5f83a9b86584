package dev.kiln.runtime.memory;

import dev.kiln.DeviceArray;
import dev.kiln.Kept;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Use;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Kept}. */
public final class KeptScope implements Kept {
  private final Memory memory;
  private final Residency residency;

  /** The leaves of each array, as they were when it was kept. */
  private final List<List<Object>> claims = new ArrayList<>();

  private final AtomicBoolean closed = new AtomicBoolean();

  private KeptScope(Memory memory, Residency residency) {
    this.memory = memory;
    this.residency = residency;
  }

  /** Keeps an array, or those in an {@code Object[]}: all of them, or if one is refused, none. */
  public static Kept open(Memory memory, Residency residency, Object arrays) {
    var scope = new KeptScope(memory, residency);
    try {
      scope.add(arrays);
    } catch (RuntimeException | Error e) {
      scope.close();
      throw e;
    }
    return scope;
  }

  /** The device's copy of an array, whichever scope keeps it. */
  public static <A> Optional<DeviceArray<A>> find(Memory memory, Residency residency, A array) {
    var anyScope = new KeptScope(memory, residency);
    Map<Object, View> views = residency.acquireEach(anyScope.takeApart(array).leaves());
    views.values().forEach(view -> view.allocation().release());
    return views.isEmpty() ? Optional.empty() : Optional.of(anyScope.view(array));
  }

  @Override
  public void push(Object array) {
    copy(array, (allocation, pieces) -> memory.upload(allocation, pieces, Use.Mode.REFRESH));
  }

  @Override
  public void pull(Object array) {
    copy(array, memory::download);
  }

  @Override
  public <A> DeviceArray<A> view(A array) {
    HostArray host = takeApart(array);
    View view = withLeaves(host, views -> Residency.combine(host, views));
    if (view == null) {
      throw new IllegalArgumentException(
          "The array has no rows, or rows that were kept separately, so it has no single view");
    }
    return ArrayHandle.borrowing(memory, view, closed);
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    try {
      Attempts.forEach(claims, residency::letGo);
    } finally {
      claims.clear();
    }
  }

  private void add(Object array) {
    if (Objects.requireNonNull(array, "An array to keep is null").getClass() == Object[].class) {
      for (Object each : (Object[]) array) {
        add(each);
      }
    } else {
      claims.add(residency.keep(array, takeApart(array)));
    }
  }

  private void copy(Object array, BiConsumer<Allocation, List<Run.Piece>> copy) {
    withLeaves(
        takeApart(array),
        views -> {
          Map<Allocation, List<Run.Piece>> pieces = new LinkedHashMap<>();
          views.forEach(
              (leaf, view) ->
                  pieces
                      .computeIfAbsent(view.allocation(), unused -> new ArrayList<>())
                      .add(view.piece(leaf)));
          pieces.forEach(
              (allocation, own) ->
                  memory
                      .scheduler()
                      .reconcile(allocation, own, () -> copy.accept(allocation, own)));
          return pieces;
        });
  }

  private <T extends @Nullable Object> T withLeaves(
      HostArray host, Function<Map<Object, View>, T> action) {
    Map<Object, View> views = residency.acquireEach(host.leaves());
    try {
      if (!host.leaves().stream().allMatch(views::containsKey)) {
        throw new IllegalArgumentException(
            "The " + host.shape() + " is not kept on " + memory.device().name());
      }
      return action.apply(views);
    } finally {
      views.values().forEach(view -> view.allocation().release());
    }
  }

  private HostArray takeApart(Object array) {
    if (closed.get()) {
      throw new IllegalStateException("The scope is closed");
    }
    return HostArray.of(Objects.requireNonNull(array, "array is null"), "array");
  }
}
