package dev.kiln.runtime.provider;

import dev.kiln.Chain;
import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.KilnProvider;
import dev.kiln.NativeScope;
import dev.kiln.Program;
import dev.kiln.runtime.chain.CompiledChain;
import dev.kiln.runtime.chain.Site;
import dev.kiln.runtime.chain.SpecialisedLaunch;
import dev.kiln.runtime.chain.UnlinkedLaunch;
import dev.kiln.runtime.device.Devices;
import dev.kiln.runtime.image.ImageHandle;
import dev.kiln.runtime.launch.CompiledClass;
import dev.kiln.runtime.memory.HostCopies;
import dev.kiln.runtime.memory.Residency;
import dev.kiln.runtime.program.KilnNativeScope;
import dev.kiln.runtime.program.KilnProgram;
import dev.kiln.spi.Kernels;
import dev.kiln.spi.Launches;
import dev.kiln.spi.Sites;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the API's and the launchers' factories. */
public final class RuntimeProvider extends KilnProvider implements Kernels.Factory, Sites.Factory {
  static {
    register(new RuntimeProvider());
  }

  @Override
  protected Device best() {
    return Devices.shared().best();
  }

  @Override
  protected Device jtp() {
    return Devices.shared().jtp();
  }

  @Override
  protected List<Device> all() {
    return Devices.shared().all();
  }

  @Override
  protected Device select(String selector) {
    return Devices.shared().select(selector);
  }

  @Override
  protected Device select(Predicate<? super Device> test) {
    return Devices.shared().select(test);
  }

  @Override
  protected void pull(Supplier<Object> arrays) {
    if (Residency.holdsAny()) {
      HostCopies.beforeUpload(arrays.get(), null);
    }
  }

  @Override
  protected Image2D newImage(Device device, Image2D.Format format, int width, int height) {
    return ImageHandle.blank(device, format, width, height);
  }

  @Override
  protected Event copy(
      CommandQueue queue, Image2D image, DeviceArray<?> array, boolean toImage, Event[] after) {
    return ImageHandle.copy(queue, image, array, toImage, after);
  }

  @Override
  protected Program compile(Device device, List<String> sources, String[] options) {
    return KilnProgram.compile(device, sources, options);
  }

  @Override
  protected Program load(Device device, byte[] binary) {
    return KilnProgram.load(device, binary);
  }

  @Override
  protected NativeScope openNative(CommandQueue queue) {
    return new KilnNativeScope(queue);
  }

  @Override
  public Kernels kernels(
      int version,
      MethodHandles.Lookup lookup,
      Class<?> owner,
      String resource,
      String fingerprint) {
    return new CompiledClass(version, lookup, owner, resource, fingerprint);
  }

  @Override
  public MethodHandle site(Class<?> receiver, Kernels kernels, String kernel, String captures)
      throws ReflectiveOperationException {
    var site = new Site((CompiledClass) kernels, kernel, captures);
    if (Chain.class.isAssignableFrom(receiver)) {
      var type = MethodType.methodType(Chain.class, Chain.class, Object.class);
      return MethodHandles.insertArguments(
          MethodHandles.lookup().findStatic(KilnProvider.class, "link", type),
          1,
          new CompiledChain(site));
    }
    return new SpecialisedLaunch(site).adopter(receiver);
  }

  @Override
  protected @Nullable Object run(
      ChainCall call, @Nullable Object site, ChainCall.End end, @Nullable Object identity) {
    return (site == null ? CompiledChain.unlinked() : (CompiledChain) site)
        .run(call, end, identity);
  }

  @Override
  public Launches unlinked(Kernels kernels) {
    return new UnlinkedLaunch((CompiledClass) kernels);
  }
}
