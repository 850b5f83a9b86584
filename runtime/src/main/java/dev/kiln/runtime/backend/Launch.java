package dev.kiln.runtime.backend;

import dev.kiln.Range;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.spi.Loop;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An immutable launch whose inputs are checked and placed. Inputs have their numbers in the
 * description.
 */
public interface Launch extends KernelBuild {
  /** An array on the device. */
  interface Operand {
    Storage storage();

    Placement placement();

    /** For the race checker: what the host has written to it and not pushed, by position. */
    Map<Integer, Object> unpushed();
  }

  /**
   * The kernel as Java code. Only a reduction has a way to combine results.
   *
   * @param coarse whether the loop wants few spans, which are the same at each launch
   * @param inOrder whether the items must run one after another
   */
  record Body(
      Class<?> owner,
      Loop loop,
      @Nullable BinaryOperator<Object> combine,
      @Nullable Object receiver,
      boolean coarse,
      boolean inOrder) {
    public Body(
        Class<?> owner,
        Loop loop,
        @Nullable BinaryOperator<Object> combine,
        @Nullable Object receiver) {
      this(owner, loop, combine, receiver, false, false);
    }

    public Body asLoop() {
      return new Body(owner, loop, combine, receiver, coarse, true);
    }
  }

  Body body();

  /** Where it runs. */
  BackendQueue queue();

  /** Whether the caller waits at once, so that the back end may do less bookkeeping. */
  boolean isBlocking();

  /**
   * A place for the back end's own use. Launches share it only if they have the same device,
   * variant, range, lengths, specialised values and local memory.
   */
  AtomicReference<@Nullable Object> memo();

  /** The range, which is not empty. It has a group if the kernel sees or requires one. */
  Range range();

  /** The size in each dimension of the group that the tuner wants, if it fits; or none. */
  default List<Integer> group() {
    return List.of();
  }

  /** If not null, it should be given the launch's nanoseconds on the device, or else 0. */
  default @Nullable LongConsumer timer() {
    return null;
  }

  /** Whether the host gave null. The value then only stands in for it, as an empty array does. */
  boolean isNull(int input);

  /** Where an array input lies. */
  Operand array(int input);

  /** The length of an array or of local memory. */
  int length(int input);

  /** The type of the elements of an array or of local memory. */
  ElementType elementType(int input);

  /** The arrays in which two items of this launch may update one element. */
  List<Hazards.Updated> colliding();

  /** Whether it has memory that only the calling thread may use, as from a confined arena. */
  boolean isConfined();

  /** Classes that the calling thread is initialising, and that another might have to wait for. */
  List<Class<?>> initialising();

  /** Whether the kernel needs a class to be initialised. */
  default boolean uses(Class<?> type) {
    return type == body().owner()
        || kernel().links().classes().stream()
            .anyMatch(use -> use.className().equals(type.getName()));
  }

  /** Whether no written array is reached twice. */
  boolean isDistinct();

  /**
   * For each launch that shares its {@link #memo}, a mask of the local memories that need zeros.
   */
  IntSupplier zeros();

  /** The one element that takes a reduction's result. */
  Operand result();
}
