package dev.kiln;

import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The way from the API's static and default methods to the runtime. It is not for users. */
public abstract class KilnProvider {
  /**
   * Shading relocates this text, which it does not do for a service file unless it is told to. The
   * service file beside it only makes {@code minimizeJar} keep the class.
   */
  private static final String RUNTIME = "dev.kiln.runtime.provider.RuntimeProvider";

  private static volatile @Nullable KilnProvider instance;

  /**
   * The steps of a {@link Chain}.
   *
   * @param device where it runs
   * @param bounds the first index and the end, for each dimension
   * @param types the interface of each function
   * @param functions those of its steps, in order
   */
  @SuppressWarnings("ArrayRecordComponent") // Calls are never compared.
  public record ChainCall(
      Device device, int[] bounds, List<Class<?>> types, List<Object> functions) {
    /** The last step. A fold is a reduction that has an identity. */
    public enum End {
      FOR_EACH,
      COUNT,
      SUM,
      MIN,
      MAX,
      AVERAGE,
      ANY_MATCH,
      ALL_MATCH,
      FOLD,
      REDUCE,
      MIN_BY,
      MAX_BY,
      TO_ARRAY
    }
  }

  /** For the runtime. */
  protected KilnProvider() {}

  /** Called by the provider's static initialiser, since reflection would slow the first launch. */
  protected static void register(KilnProvider provider) {
    instance = provider;
  }

  /** The one provider. */
  public static KilnProvider get() {
    if (instance == null) {
      try {
        Class.forName(RUNTIME);
      } catch (ClassNotFoundException e) {
        throw new KilnException(
            RUNTIME
                + " is missing. Tell the tool that shrank this jar to keep it, with all that it uses.",
            e);
      }
    }
    return Objects.requireNonNull(instance);
  }

  /** Brings the results of any device into some arrays. It asks for them only if it keeps any. */
  protected abstract void pull(Supplier<Object> arrays);

  /** Gives a chain its kernel, just before its last step. */
  protected static Chain link(Chain chain, Object site) {
    chain.site = site;
    return chain;
  }

  /** The result is null if there is none. */
  @SuppressWarnings("exports") // Users need not have JSpecify.
  protected abstract @Nullable Object run(
      ChainCall call, @Nullable Object site, ChainCall.End end, @Nullable Object identity);

  protected abstract Device best();

  protected abstract Device jtp();

  protected abstract List<Device> all();

  protected abstract Device select(String selector);

  protected abstract Device select(Predicate<? super Device> test);

  protected abstract Image2D newImage(Device device, Image2D.Format format, int width, int height);

  protected abstract Event copy(
      CommandQueue queue, Image2D image, DeviceArray<?> array, boolean toImage, Event[] after);

  protected abstract Program compile(Device device, List<String> sources, String[] options);

  protected abstract Program load(Device device, byte[] binary);

  protected abstract NativeScope openNative(CommandQueue queue);
}
