package dev.kiln.tests.versions;

import static java.lang.invoke.MethodType.methodType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.Kept;
import dev.kiln.KilnException;
import dev.kiln.Range;
import dev.kiln.spi.AparapiKernel;
import dev.kiln.spi.Kernels;
import dev.kiln.spi.Loop;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A jar that another version of Kiln built is refused, with its name and what to do. */
class OtherVersionTest {
  private static final String LIBRARY =
      """
      package lib;
      import dev.kiln.*;
      public class Twice {
        @KernelCode public static int of(int x) { return 2 * x; }
        @Kernel public static void fill(@Index int i, int[] a) { a[i] = of(i); }
      }
      """;

  private static final String CALLER =
      """
      import dev.kiln.*;
      class Caller {
        @Kernel static void fill(@Index int i, int[] a) { a[i] = lib.Twice.of(i); }
      }
      """;

  @ParameterizedTest
  @ValueSource(ints = {1, 99})
  void storedCodeIsRefusedAtTheCall(int version) throws IOException {
    try (Compiled library = Javac.withKiln().compile(Source.of("lib.Twice", LIBRARY)).orThrow()) {
      Path stored = library.folder().resolve("META-INF/kiln/lib.Twice.ir");
      Files.writeString(
          stored,
          Files.readString(stored, StandardCharsets.ISO_8859_1).replaceFirst("\\d+", "" + version),
          StandardCharsets.ISO_8859_1);
      for (Path place : List.of(library.jar(), library.folder())) {
        try (Compiled caller =
            Javac.withKiln().library(place).compile(Source.of("Caller", CALLER))) {
          assertThat(caller.log())
              .contains("Caller.java:3", "[KILN025]", "" + place, "another version", "Rebuild");
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 99})
  void aLauncherIsRefusedEachTimeThatItIsCreated(int version) throws Exception {
    try (Compiled library = Javac.withKiln().compile(Source.of("lib.Twice", LIBRARY)).orThrow()) {
      String launcher =
          library
              .text("lib/TwiceLauncher.java")
              .replaceFirst("Kernels.of\\(\\d+", "Kernels.of(" + version);
      try (Compiled other =
              Javac.withKiln()
                  .library(library.folder())
                  .compile(Source.of("lib.TwiceLauncher", launcher))
                  .orThrow();
          Compiled user =
              Javac.withKiln()
                  .library(other.jar())
                  .library(library.folder())
                  .compile(Source.of("User", "class User {}"))) {
        var constructor = user.load("lib.TwiceLauncher").getConstructor(Device.class);
        for (int attempt = 0; attempt < 2; attempt++) {
          assertThatThrownBy(() -> constructor.newInstance(Device.jtp()))
              .cause()
              .isInstanceOf(KilnException.class)
              .hasMessageContainingAll("lib.Twice", "classes.jar", "format " + version, "Rebuild");
        }
      }
    }
  }

  /** Those launchers do not check when they are created, so their first call must still link. */
  @Test
  void everyCallOfTheFirstReleasesLaunchersReachesTheRefusal() throws Throwable {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    Kernels kernels = Kernels.of(1, lookup, getClass(), "absent", "0");
    Loop loop = (receiver, arguments, span) -> null;
    AparapiKernel passes = AparapiKernel.of(kernels, loop);
    MethodType launch =
        methodType(
            Object.class,
            String.class,
            Loop.class,
            BinaryOperator.class,
            CommandQueue.class,
            Object.class,
            Range.class,
            Object[].class);
    MethodType execute =
        methodType(void.class, CommandQueue.class, Object.class, Range.class, int.class);

    assertRefused(kernels, "run", launch);
    assertRefused(kernels, "start", async(launch));
    assertRefused(kernels, "resident", methodType(Kept.class, CommandQueue.class, Object.class));
    assertRefused(kernels, "source", methodType(String.class));
    assertRefused(passes, "run", execute);
    assertRefused(passes, "start", async(execute));
  }

  private static MethodType async(MethodType blocking) {
    return blocking.changeReturnType(Event.class).appendParameterTypes(Event[].class);
  }

  private static void assertRefused(Object target, String method, MethodType type) {
    Map<Class<?>, Object> samples =
        Map.of(
            String.class,
            "run",
            CommandQueue.class,
            Device.jtp().queue(),
            Object.class,
            new Object(),
            Range.class,
            Range.of(1),
            int.class,
            1,
            Object[].class,
            new Object[0],
            Event[].class,
            new Event[0]);
    List<Object> arguments = type.parameterList().stream().map(samples::get).toList();
    Class<?> spi = target instanceof Kernels ? Kernels.class : AparapiKernel.class;
    assertThatThrownBy(
            () ->
                MethodHandles.lookup()
                    .findVirtual(spi, method, type)
                    .bindTo(target)
                    .invokeWithArguments(arguments))
        .isInstanceOf(KilnException.class)
        .hasMessageContainingAll("format 1", "Rebuild");
  }
}
