package dev.kiln.tests.runtime;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.KilnException;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** A library changes, and its user is not rebuilt. */
class StaleCodeTest {
  private static final List<String> USES =
      List.of(
          "new Square(1).sides()",
          "step()",
          "super.step()",
          "twice(1)",
          "Inner.of(1)",
          "Imports.of(1)",
          "lib.Mid.count",
          "size");
  private static final Compiled LIBRARY = library("", "");
  private static final Compiled USER = user();

  @AfterAll
  static void deleteTheClasses() {
    USER.close();
    LIBRARY.close();
  }

  @Test
  void aMemberThatIsNowOverriddenOrHiddenMakesItsUsersStale() {
    try (Compiled changed =
        library(
            "default int sides() { return 4; }",
            """
            public int step() { return 2; }
            public static int twice(int x) { return -x; }
            public static int count = 7;
            public int size = 8;
            """)) {
      for (int use = 0; use < USES.size(); use++) {
        int number = use;
        assertThatThrownBy(() -> launch(changed, number), USES.get(use))
            .isInstanceOf(KilnException.class)
            .hasMessageContaining("stale");
      }
    }
  }

  @Test
  void aMemberOfAnotherNameDoesNot() throws Exception {
    try (Compiled changed = library("default int corners() { return 4; }", "public int other;")) {
      for (int use = 0; use < USES.size(); use++) {
        assertThat(launch(changed, use)).as(USES.get(use)).isEqualTo(2);
      }
    }
  }

  @Test
  void aClassThatWasCompiledAgainWithoutTheProcessorIsStale() throws Exception {
    Source source =
        Source.of(
            "lib.Base",
            "package lib; public class Base { public static int twice(int x) { return 3 * x; } }");
    try (Compiled library = library("", "");
        Compiled plain = Javac.withKiln().compile(source).orThrow()) {
      String file = "lib/Base.class";
      Files.copy(plain.folder().resolve(file), library.folder().resolve(file), REPLACE_EXISTING);
      assertThatThrownBy(() -> launch(library, USES.indexOf("twice(1)")))
          .hasMessageContaining("lib.Base has since been compiled without");
    }
  }

  @Test
  void otherSupertypesMakeATypeTestStale() throws Exception {
    String user =
        """
        import dev.kiln.*;
        public class User implements java.util.function.IntUnaryOperator {
          @Kernel static void tests(@Index int i, int[] out) {
            Object made = new lib.Lib.Plain();
            out[i] = made instanceof Cloneable ? 1 : 2;
          }
          @Kernel static void catches(@Index int i, int[] out) {
            try {
              if (i == 0) throw new lib.Lib.Failure();
            } catch (IllegalStateException e) {
              out[i] = 1;
            } catch (RuntimeException e) {
              out[i] = 2;
            }
          }
          public int applyAsInt(int use) {
            int[] out = {0};
            var launcher = new UserLauncher(Device.select("jtp"));
            if (use == 0) launcher.tests(Range.of(1), out); else launcher.catches(Range.of(1), out);
            return out[0];
          }
        }
        """;
    try (Compiled old = supertypes("", "RuntimeException");
        Compiled changed = supertypes("implements Cloneable", "IllegalStateException");
        Compiled built =
            Javac.withKiln().library(old.folder()).compile(Source.of("User", user)).orThrow()) {
      for (int use : new int[] {0, 1}) {
        assertThat(launch(built, old, use)).isEqualTo(2);
        assertThatThrownBy(() -> launch(built, changed, use))
            .hasMessageContaining(use == 0 ? "now a subtype" : "stale");
      }
    }
  }

  @Test
  void aChangeOutsideTheCalledCodeCanMakeItStale() throws Exception {
    List<String> uses =
        List.of(
            "new Plain().equals(null) ? 1 : 2",
            "new Pair(i).equals(null) ? 1 : 2",
            "new Order().reversed().compare(0, 2)",
            "Kind.values()[i].size()",
            "new Sheep().copy() == null ? 1 : 2",
            "Order.version(i + 1) - '0'",
            "Failure.caught()",
            "new Child().shown()",
            "Closed.ONE.size()",
            "Named.A.equals(Named.B) ? 2 : 1",
            "new Dice().nextInt(2, 3)");
    String library =
        """
        package lib;
        public class Lib {
          public static class Plain { [|public boolean equals(Object other) { return true; }] }
          public record Pair(int a) { [|public boolean equals(Object other) { return true; }] }
          public enum Kind { A [|{ public int size() { return 1; } }]; public int size() { return 2; } }
          public static class Order implements java.util.Comparator<Integer> {
            public int compare(Integer a, Integer b) { return a - b; }
            [|public java.util.Comparator<Integer> reversed() { return this; }]
            public static int version(int at) { return "[v2.0|v3.0]".charAt(at); }
          }
          public static class Parent { [private|] int hidden() { return 2; } public int shown() { return hidden(); } }
          public static class Child extends Parent { int hidden() { return 1; } }
          public static [final|] class Closed { public static Closed ONE = new Closed() [|{}]; public int size() { return 2; } }
          public record Named(String name [|, int age]) { public static Named A = new Named("a" [|, 1]), B = new Named("a" [|, 2]); }
          public static class Dice extends java.util.Random { public Dice() { super(1); } [|protected int next(int bits) { return 1; }] }
          public static class Failure extends RuntimeException {
            Failure() { [|throw new ArithmeticException();] }
            public static int caught() { try { throw new Failure(); } catch (ArithmeticException e) { return 1; } catch (Failure e) { return 2; } }
          }
          public static class Sheep [implements Cloneable|] {
            public Object copy() { try { return clone(); } catch (CloneNotSupportedException e) { return null; } }
          }
        }
        """;
    var user =
        new StringBuilder(
            "import dev.kiln.*; import lib.Lib.*; public class User implements java.util.function.IntUnaryOperator {");
    var launches = new StringBuilder();
    for (int use = 0; use < uses.size(); use++) {
      user.append(
          "static class K%s { @Kernel static void k(@Index int i, int[] out) { out[i] = %s; } }"
              .formatted(use, uses.get(use)));
      launches.append(
          "if (use == %1$s) new User_K%1$sLauncher(Device.jtp()).k(Range.of(1), out);"
              .formatted(use));
    }
    user.append(
        "public int applyAsInt(int use) { int[] out = {0}; %s return out[0]; } }"
            .formatted(launches));
    String choice = "\\[(.*?)\\|(.*?)]";
    try (Compiled old =
            Javac.withKiln()
                .compile(Source.of("lib.Lib", library.replaceAll(choice, "$1")))
                .orThrow();
        Compiled changed =
            Javac.withKiln()
                .compile(Source.of("lib.Lib", library.replaceAll(choice, "$2")))
                .orThrow();
        Compiled built =
            Javac.withKiln()
                .library(old.folder())
                .compile(Source.of("User", user.toString()))
                .orThrow()) {
      for (int use = 0; use < uses.size(); use++) {
        int number = use;
        assertThat(launch(built, old, use)).as(uses.get(use)).isEqualTo(2);
        assertThatThrownBy(() -> launch(built, changed, number), uses.get(use))
            .hasMessageContaining("stale");
      }
    }
  }

  private static Compiled supertypes(String ofPlain, String ofFailure) {
    String text =
        """
        package lib;
        public class Lib {
          public static class Plain %s {}
          public static class Failure extends %s {}
        }
        """;
    return Javac.withKiln()
        .compile(Source.of("lib.Lib", text.formatted(ofPlain, ofFailure)))
        .orThrow();
  }

  private static Compiled library(String inQuad, String inMid) {
    String start = "package lib; @dev.kiln.KernelCode public ";
    return Javac.withKiln()
        .compile(
            Source.of("lib.Shape", start + "interface Shape { default int sides() { return 2; } }"),
            Source.of("lib.Quad", start + "interface Quad extends Shape {" + inQuad + "}"),
            Source.of(
                "lib.Base",
                start
                    + """
                    class Base {
                      public static int count = 2;
                      public int size = 2;
                      public int step() { return 2; }
                      public static int twice(int x) { return 2 * x; }
                    }
                    """),
            Source.of("lib.Mid", start + "class Mid extends Base {" + inMid + "}"))
        .orThrow();
  }

  private static Compiled user() {
    var kernels = new StringBuilder();
    var launches = new StringBuilder();
    for (int use = 0; use < USES.size(); use++) {
      kernels.append(
          "@Kernel void k%s(@Index int i, int[] out) { out[i] = %s; }"
              .formatted(use, USES.get(use)));
      launches.append("if (use == %1$s) launcher.k%1$s(Range.of(1), out);".formatted(use));
    }
    String text =
        """
        import dev.kiln.*;
        import static lib.Mid.twice;
        public class User extends lib.Mid implements java.util.function.IntUnaryOperator {
          record Square(int a) implements lib.Quad {}

          static class Inner { static int of(int x) { return twice(x); } }
          %s
          public int applyAsInt(int use) {
            int[] out = {0};
            var launcher = new UserLauncher(Device.select("jtp"), this);
            %s
            return out[0];
          }
        }
        class Imports { @KernelCode static int of(int x) { return twice(x); } }
        """;
    return Javac.withKiln()
        .library(LIBRARY.folder())
        .compile(Source.of("User", text.formatted(kernels, launches)))
        .orThrow();
  }

  private int launch(Compiled library, int use) throws Exception {
    return launch(USER, library, use);
  }

  private int launch(Compiled user, Compiled library, int use) throws Exception {
    URL[] path = {user.folder().toUri().toURL(), library.folder().toUri().toURL()};
    try (var loader = new URLClassLoader(path, getClass().getClassLoader())) {
      return ((IntUnaryOperator) loader.loadClass("User").getConstructor().newInstance())
          .applyAsInt(use);
    }
  }
}
