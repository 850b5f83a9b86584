package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.UserEvent;
import dev.kiln.WorkItem;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Objects as arguments, and the changes that come back to them. The cases cover reading. */
@SuppressWarnings("NullAway") // Objects may hold nulls.
class HostObjectsTest {
  private static final int COUNT = 256;
  private static final Range ALL = Range.of(COUNT);

  record Point(int x, int y) {}

  enum State {
    CALM,
    HIT
  }

  static class Settings {
    int step = 1;
    long total;
    int[] table = {1, 2};

    int offset() {
      return step;
    }
  }

  static final class Finer extends Settings {}

  @Kernel
  static void narrow(@Index int i, Settings settings, int[] x) {
    x[i] = ((Finer) settings).step;
  }

  static class Particle {
    int x;
    private float v;
    Point home;
    State state = State.CALM;
    Particle partner;
    int[] trail = new int[2];
    int waited;
    Settings settings = new Settings();

    Particle(int x) {
      this.x = x;
      v = x % 7;
    }

    @Override
    public String toString() {
      return x
          + " "
          + v
          + " "
          + home
          + " "
          + state
          + " "
          + (partner == null ? "" : partner.x)
          + Arrays.toString(trail);
    }
  }

  @Kernel
  static void shift(@Index int i, Settings settings, int[] x) {
    x[i] += settings.offset() + settings.table[0];
  }

  @Kernel
  static void move(@Index int i, Particle[] particles) {
    Particle p = particles[i];
    p.v += 0.5f;
    p.x += (int) p.v;
    p.home = i % 3 == 0 ? null : new Point(p.x, i);
    p.state = p.x % 2 == 0 ? State.HIT : p.state;
    p.partner = i % 4 == 0 ? null : particles[particles.length - 1 - i];
    p.trail[i & 1] = p.x;
  }

  @Kernel
  static void bump(@Index int i, List<Particle> particles, Settings settings) {
    particles.get(i).x += i;
    particles.get(i).v = (particles.get(i).v * 3 + 1) % 1000;
    particles.get(i).trail[0]++;
    settings.total += i;
  }

  @Kernel
  static void pull(@Index int i, Particle[] particles) {
    particles[i].partner.x += i;
  }

  @Kernel
  static void chase(@Index int i, int every, Particle[] particles) {
    if (i % every == 0) {
      particles[i].x += i < 0 ? particles[i].partner.partner.x : particles[i].partner.x;
    }
  }

  @Kernel
  static void reverse(@Index int i, Particle[] in, Particle[] out) {
    out[i] = in[in.length - 1 - i];
  }

  @Kernel(group = 16)
  static void mirror(WorkItem item, @Local(16) int[] shared, Particle[] particles, IntBuffer out) {
    Particle p = particles[item.globalId(0)];
    shared[item.localId(0)] = p.x;
    item.barrier();
    p.x = shared[15 - item.localId(0)];
    out.put(item.globalId(0), p.x);
  }

  @Kernel
  static void smooth(@Index int i, int by, Particle[] particles) {
    particles[i].x += particles[Math.max(i - by, 0)].x;
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static long walk(@Index int i, Particle first) {
    long sum = 0;
    for (Particle p = first; p != null; p = p.partner) {
      sum += p.x;
    }
    return sum;
  }

  @Kernel
  static void complain(@Index int i, String who, List<Point> points, List<?> about) {
    if (points.get(i).x() < 0) {
      throw new IllegalStateException(
          who.toUpperCase(Locale.ROOT) + " saw " + points.get(i) + about.get(i) + about);
    }
  }

  @Kernel
  static void scale(@Index int i, FloatBuffer in, FloatBuffer out) {
    out.put(i, 2 * in.get(i) + 1);
  }

  @Kernel
  static void tally(@Index int i, ByteBuffer counts) {
    int at = 4 * (i * i % 5);
    counts.putInt(at, counts.getInt(at) + 1);
  }

  @Kernel
  static void pack(@Index int i, ByteBuffer records) {
    records.put(11 * i, (byte) i).putShort(11 * i + 1, (short) -i).putDouble(11 * i + 3, i / 3.0);
  }

  @Kernel
  static void gravitate(@Index int i, List<Particle> particles) {
    for (Particle other : particles) {
      particles.get(i).x += other.x;
    }
  }

  @Kernel
  static void follow(@Index int i, List<Particle> in, Particle[] out) {
    out[i].x = in.get((i + 1) % in.size()).x + 1;
  }

  @Kernel
  static void centre(@Index int i, Particle[] particles, Particle origin) {
    particles[i].x -= origin.x;
  }

  @Kernel
  static void transpose(@Index int i, List<Point> in, Point[] out) {
    out[i] = new Point(in.get(i).y(), in.get(i).x());
  }

  record Named(String name, Particle particle) {}

  @Kernel
  static void crash(@Index int i, List<Named> all) {
    Particle p = all.get(i).particle();
    p.x += 10;
    p.trail[1] = 20;
    p.partner.x += 30;
    throw new IllegalStateException("at " + all.get(i));
  }

  static class Stray extends RuntimeException {
    private static final long serialVersionUID = 1;

    Stray(Named named) {
      super(named.particle().partner.settings.step + " steps");
    }
  }

  @Kernel
  static void stray(@Index int i, Named named) {
    named.particle().partner.settings.step += 6;
    throw new Stray(named);
  }

  @Kernel
  static void queue(@Index int i, Particle[] particles) {
    Particle p = particles[i];
    p.waited += p.x;
    p.x++;
  }

  @Kernel
  static void accrue(@Index int i, Particle[] particles) {
    int[] trail = particles[i].trail;
    trail[0] += trail[1];
    trail[1]++;
  }

  static List<Device> devices() {
    return List.of(TestDevices.openCl(), Device.jtp(), Device.select("check"));
  }

  private static Particle[] particles(int distinct) {
    Particle[] own = IntStream.range(0, distinct).mapToObj(Particle::new).toArray(Particle[]::new);
    return IntStream.range(0, COUNT).mapToObj(i -> own[i % distinct]).toArray(Particle[]::new);
  }

  /** Runs a launch and a plain loop on equal objects, and compares what they leave. */
  private static <T> void compare(
      Supplier<T> make, Consumer<T> launch, ObjIntConsumer<T> item, Function<T, ?> state) {
    T actual = make.get();
    T expected = make.get();
    launch.accept(actual);
    IntStream.range(0, COUNT).forEach(i -> item.accept(expected, i));
    assertThat(state.apply(actual)).isEqualTo(state.apply(expected));
  }

  @ParameterizedTest
  @MethodSource("devices")
  void anObjectIsReadAtEachLaunch(Device device) {
    var launcher = new HostObjectsTestLauncher(device);
    var settings = new Settings();
    int[] x = new int[2];
    launcher.shift(Range.of(2), settings, x);
    settings.step = 10;
    settings.table[0] = 100;
    launcher.shift(Range.of(2), settings, x);
    assertThat(x).containsOnly(112);

    settings.table = null;
    assertThatNullPointerException()
        .isThrownBy(() -> launcher.shift(Range.of(2), settings, x))
        .withMessageContaining("settings.table is null");
    assertThatNullPointerException()
        .isThrownBy(() -> launcher.shift(Range.of(2), null, x))
        .withMessageContaining("settings is null");
  }

  @Test
  void aFailedCastDoesNotTakeTheDeclaredClassForTheObjectsOwn() {
    var launcher = new HostObjectsTestLauncher(Device.select("check"));
    assertThatThrownBy(() -> launcher.narrow(Range.of(1), new Settings() {}, new int[1]))
        .isInstanceOf(ClassCastException.class)
        .hasMessageStartingWith("an instance of " + Settings.class.getName() + " cannot be cast");
  }

  @ParameterizedTest
  @MethodSource("devices")
  void changedFieldsComeBack(Device device) {
    compare(
        () -> particles(COUNT),
        all -> new HostObjectsTestLauncher(device).move(ALL, all),
        (all, i) -> move(i, all),
        Arrays::toString);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void anObjectThatIsReachedTwiceGetsEveryUpdate(Device device) {
    for (int distinct : new int[] {COUNT, 3, COUNT}) {
      var settings = new Settings();
      compare(
          () -> List.of(particles(distinct)),
          all -> new HostObjectsTestLauncher(device).bump(ALL, all, settings),
          (all, i) -> bump(i, all, new Settings()),
          List::toString);
      assertThat(settings.total).isEqualTo(IntStream.range(0, COUNT).sum());
    }
    Supplier<Particle[]> linked =
        () -> {
          Particle[] all = particles(COUNT);
          IntStream.range(0, COUNT).forEach(i -> all[i].partner = all[i % 5]);
          return all;
        };
    compare(
        linked,
        all -> new HostObjectsTestLauncher(device).pull(ALL, all),
        (all, i) -> pull(i, all),
        Arrays::toString);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void anArrayTakesTheVeryObjects(Device device) {
    Particle[] in = {new Particle(1), null, new Particle(2)};
    Particle[] out = {null, in[0], null};
    new HostObjectsTestLauncher(device).reverse(Range.of(3), in, out);
    assertThat(out).containsExactly(in[2], null, in[0]);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aKernelWithBarriersChangesThemToo(Device device) {
    Particle[] all = particles(COUNT);
    IntBuffer out = ByteBuffer.allocateDirect(4 * COUNT).asIntBuffer();
    new HostObjectsTestLauncher(device).mirror(ALL, all, out);
    IntStream.range(0, COUNT)
        .forEach(i -> assertThat(all[i].x).isEqualTo(i ^ 15).isEqualTo(out.get(i)));
  }

  @ParameterizedTest
  @MethodSource("devices")
  void itemsThatDependOnEachOtherAreRefused(Device device) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new HostObjectsTestLauncher(device).smooth(ALL, 1, particles(COUNT)))
        .withMessageContaining("KILN043");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new HostObjectsTestLauncher(device).move(ALL, particles(3)))
        .withMessageContainingAll("Particle.", "particles holds one twice");
  }

  @Test
  void aReadThroughALinkGivesTheLoopsResult() {
    Supplier<Particle[]> ring =
        () -> {
          Particle[] all = particles(COUNT);
          IntStream.range(0, COUNT).forEach(i -> all[i].partner = all[(i + 1) % COUNT]);
          return all;
        };
    var launcher = new HostObjectsTestLauncher(TestDevices.openCl());
    compare(
        ring, all -> launcher.chase(ALL, 2, all), (all, i) -> chase(i, 2, all), Arrays::toString);
    assertThat(Meetings.ranAsJava(TestDevices.openCl())).isFalse();
    compare(
        ring, all -> launcher.chase(ALL, 1, all), (all, i) -> chase(i, 1, all), Arrays::toString);
    compare(
        ring,
        all -> new HostObjectsTestLauncher(Device.jtp()).chase(ALL, 1, all),
        (all, i) -> chase(i, 1, all),
        Arrays::toString);
  }

  @Test
  void itemsOfListsThatShareObjectsAreRefused() {
    var launcher = new HostObjectsTestLauncher(Device.select("check"));
    Particle[] all = particles(COUNT);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.gravitate(ALL, List.of(all)))
        .withMessageContaining("KILN043");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.follow(ALL, List.of(all), all))
        .withMessageContaining("out and in hold the same objects");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.centre(ALL, all, all[7]))
        .withMessageContaining("origin is one of particles");

    launcher.follow(ALL, List.of(particles(COUNT)), all);
    launcher.centre(Range.of(7), all, all[7]);
    assertThat(all[0].x).isEqualTo(2 - 9);
  }

  @Test
  void aViewOfAnArrayThatIsWrittenOrKeptIsRefused() {
    Device device = Device.select("check");
    var launcher = new HostObjectsTestLauncher(device);
    Point[] points = {new Point(1, 2)};
    List<Point> view = Collections.unmodifiableList(Arrays.asList(points));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.transpose(Range.of(1), view, points))
        .withMessageContaining("different views of the same memory");
    launcher.transpose(Range.of(1), Arrays.asList(points.clone()), points);
    assertThat(points).containsExactly(new Point(2, 1));

    byte[] bytes = new byte[20];
    float[] floats = new float[1];
    try (Kept unused = device.keep(bytes, floats, points)) {
      for (ThrowingCallable launch :
          List.<ThrowingCallable>of(
              () -> launcher.tally(ALL, ByteBuffer.wrap(bytes)),
              () -> launcher.transpose(Range.of(1), view, new Point[1]),
              () ->
                  launcher.scale(
                      Range.of(1),
                      FloatBuffer.wrap(floats).asReadOnlyBuffer(),
                      FloatBuffer.allocate(1)))) {
        assertThatIllegalArgumentException()
            .isThrownBy(launch)
            .withMessageContaining("a view of an array that a device keeps");
      }
      launcher.scale(
          Range.of(1), FloatBuffer.allocate(1).asReadOnlyBuffer(), FloatBuffer.wrap(floats));
    }
    assertThat(floats).containsExactly(1);
  }

  @Test
  void aViewThatKilnCannotSeeBehindNeverGoesOutOfDateUnnoticed() {
    Device device = Device.select("check");
    var launcher = new HostObjectsTestLauncher(device);
    Point[] points = {new Point(1, 2)};
    List<Point> view = Arrays.asList(points).subList(0, 1);
    Point[] out = new Point[1];
    launcher.transpose(Range.of(1), view, out);
    assertThat(out).containsExactly(new Point(2, 1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.transpose(Range.of(1), view, points))
        .withMessageContaining("it changed what in is a view of");
    try (Kept unused = device.keep((Object) points)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> launcher.transpose(Range.of(1), view, out))
          .withMessageContaining("in may be a view");
      launcher.transpose(Range.of(1), Collections.unmodifiableList(new ArrayList<>(view)), out);
    }
    assertThat(out).containsExactly(new Point(1, 2));
  }

  @Test
  void anExceptionsConstructorSeesTheChanges() {
    var p = new Particle(1);
    p.partner = new Particle(2);
    var launcher = new HostObjectsTestLauncher(Device.select("check"));
    assertThatThrownBy(() -> launcher.stray(Range.of(1), new Named("a", p)))
        .isInstanceOf(Stray.class)
        .hasMessageStartingWith("7 steps");
  }

  @Test
  void itemsTakeTurnsAtAnObjectThatRepeats() {
    compare(
        () -> particles(3),
        all -> new HostObjectsTestLauncher(Device.select("check")).queue(ALL, all),
        (all, i) -> queue(i, all),
        all -> Arrays.stream(all).map(p -> List.of(p.x, p.waited)).toList());
  }

  @Test
  void itemsThatDependOnEachOtherThroughASharedArrayAreRefused() {
    var launcher = new HostObjectsTestLauncher(Device.select("check"));
    Particle[] all = particles(COUNT);
    launcher.accrue(ALL, all);
    assertThat(all[9].trail).containsExactly(0, 1);
    all[9].trail = all[8].trail;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.accrue(ALL, all))
        .withMessageContaining("Particle.trail has the same one twice");
  }

  @Test
  void aListThatOverridesGetIsRefused() {
    List<Point> ring =
        new ArrayList<>(List.of(new Point(1, 2))) {
          @Override
          public Point get(int index) {
            return super.get(index % size());
          }
        };
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> new HostObjectsTestLauncher(Device.jtp()).transpose(ALL, ring, new Point[COUNT]))
        .withMessageContaining("overrides get()");
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aMessageShowsChangesInWhatAnObjectRefersTo(Device device) {
    var p = new Particle(1);
    p.partner = new Particle(2);
    assertThatThrownBy(
            () ->
                new HostObjectsTestLauncher(device).crash(Range.of(1), List.of(new Named("a", p))))
        .hasMessageStartingWith("at Named[name=a, particle=11 1.0 null CALM 32[0, 20]]");
  }

  @Kernel
  static void place(@Index int i, Object[][] rows, Object[] things, int[] outcomes) {
    try {
      rows[i][i < 4 ? 0 : 1] = things[i];
    } catch (ArrayStoreException e) {
      outcomes[i] = 1;
    } catch (ArrayIndexOutOfBoundsException e) {
      outcomes[i] = 2;
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void anArrayOfANarrowerClassRefusesAnObjectAtTheStore(Device device) {
    Object[][] rows = {
      new CharSequence[1], new Settings[1], new String[] {"a"}, new Object[1], new String[1]
    };
    Object[] things = {"b", "c", null, new Settings(), new Settings()};
    int[] outcomes = new int[5];
    new HostObjectsTestLauncher(device).place(Range.of(5), rows, things, outcomes);
    assertThat(outcomes).containsExactly(0, 1, 0, 0, 2);
    assertThat(rows).isDeepEqualTo(new Object[][] {{"b"}, {null}, {null}, {things[3]}, {null}});
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aLongChainNeedsNoStack(Device device) {
    Particle first = null;
    for (int i = 0; i < 100_000; i++) {
      var p = new Particle(i);
      p.partner = first;
      first = p;
    }
    assertThat(new HostObjectsTestLauncher(device).walk(Range.of(1), first))
        .isEqualTo(walk(0, first));
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aSubclassThatWasNotCompiledInIsRefusedByName(Device device) {
    var launcher = new HostObjectsTestLauncher(device);
    int[] x = {0};
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.shift(Range.of(1), new OtherSettings.Overriding(), x))
        .withMessageContainingAll("OtherSettings$Overriding", "offset()", "settings");
    launcher.shift(Range.of(1), new OtherSettings(), x);
    assertThat(x).containsExactly(2);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aFaultLeavesEachFieldOldOrRight(Device device) {
    Particle[] all = particles(COUNT);
    Particle[] targets = particles(COUNT);
    IntStream.range(0, COUNT).forEach(i -> all[i].partner = i == 9 ? null : targets[i]);
    assertThatNullPointerException()
        .isThrownBy(() -> new HostObjectsTestLauncher(device).pull(ALL, all));
    IntStream.range(0, COUNT).forEach(i -> assertThat(targets[i].x).isIn(i, i == 9 ? i : 2 * i));
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aMessageCanShowThem(Device device) {
    List<Point> points = List.of(new Point(1, 2), new Point(-3, 4));
    assertThatThrownBy(
            () ->
                new HostObjectsTestLauncher(device)
                    .complain(Range.of(2), "kiln", points, List.of(1, "b")))
        .hasMessageStartingWith("KILN saw Point[x=-3, y=4]b[1, b]");
  }

  @ParameterizedTest
  @MethodSource("devices")
  void anArrayInAnObjectCanBeKept(Device device) {
    Particle[] all = particles(COUNT);
    try (Kept unused = device.keep(all[5].trail)) {
      new HostObjectsTestLauncher(device).bump(ALL, List.of(all), new Settings());
      new HostObjectsTestLauncher(device).bump(ALL, List.of(all), new Settings());
    }
    assertThat(all).allMatch(p -> p.trail[0] == 2);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void anAsynchronousLaunchReadsAtTheCallAndWaitsOnlyToWrite(Device device) {
    var launcher = new HostObjectsTestLauncher(device);
    compare(
        () -> particles(COUNT),
        all -> launcher.moveAsync(ALL, all),
        (all, i) -> move(i, all),
        Arrays::toString);

    var settings = new Settings();
    try (DeviceArray<int[]> x = device.upload(new int[1])) {
      UserEvent gate = device.newUserEvent();
      Event held = launcher.shiftAsync(Range.of(1), settings, x, gate);
      settings.step = 50;
      gate.complete();
      if (device.equals(Device.jtp())) {
        assertThatThrownBy(held::await).hasMessageContaining("settings.step changed");
      } else {
        assertThat(x.download()).containsExactly(2);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void buffersOfEveryKindAreWritten(Device device) {
    var launcher = new HostObjectsTestLauncher(device);
    List<Supplier<FloatBuffer>> kinds =
        List.of(
            () -> FloatBuffer.allocate(COUNT + 9).slice(5, COUNT),
            () -> ByteBuffer.allocate(4 * COUNT).asFloatBuffer(),
            () ->
                ByteBuffer.allocateDirect(4 * COUNT)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asFloatBuffer());
    for (Supplier<FloatBuffer> kind : kinds) {
      FloatBuffer in = kind.get();
      IntStream.range(0, COUNT).forEach(i -> in.put(i, i));
      compare(
          kind,
          out -> launcher.scale(ALL, in.asReadOnlyBuffer(), out),
          (out, i) -> scale(i, in, out),
          out -> out);
      launcher.scale(ALL, in, in.position(7));
      assertThat(in.get(3)).isEqualTo(7);
      assertThat(in.position()).isEqualTo(7);
    }
    for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
      compare(
          () -> ByteBuffer.allocate(22).order(order),
          b -> launcher.tally(ALL, b),
          (b, i) -> tally(i, b),
          b -> b);
      compare(
          () -> ByteBuffer.allocateDirect(11 * COUNT).order(order),
          b -> launcher.pack(ALL, b),
          (b, i) -> pack(i, b),
          b -> b);
    }
  }

  /** Each method looks like a getter with a cache, and only the first three are. */
  static final class Account {
    int balance;
    Integer opening;
    String grade;
    Integer debt = 9;
    boolean asked;
    int turn;
    int step = 1;
    boolean tried;
    int share;

    int opening() {
      if (opening == null) {
        opening = balance;
      }
      return opening;
    }

    String grade() {
      if (grade == null) {
        grade = balance > 0 ? "good" : "bad";
      }
      return grade;
    }

    Integer debt() {
      if (!asked) {
        debt = balance > 0 ? null : Integer.valueOf(1);
        asked = true;
      }
      return debt;
    }

    int turn() {
      if (++turn > 2) {
        turn = 0;
      }
      return turn;
    }

    int step() {
      for (int k = 2; k >= 0; k--) {
        if (step == k) {
          step = k + 1;
        }
      }
      return step;
    }

    int share() {
      if (!tried) {
        tried = true;
        share = 6 / balance;
      }
      return share;
    }
  }

  @Kernel
  static void audit(@Index int i, Account[] accounts, int[] out) {
    Account a = accounts[i];
    out[i] = a.opening() + a.grade().length() + (a.debt() == null ? 10 : 0);
    for (int k = 0; k < 2; k++) {
      out[i] = 31 * out[i] + a.turn() + 5 * a.step();
      try {
        out[i] += a.share();
      } catch (ArithmeticException e) {
        out[i] += 100;
      }
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void gettersLeaveWhatTheyLeaveInJava(Device device) {
    Account[] got = {new Account(), new Account()};
    Account[] wanted = {new Account(), new Account()};
    got[1].balance = 3;
    wanted[1].balance = 3;
    int[] out = new int[2];
    int[] plain = new int[2];
    new HostObjectsTestLauncher(device).audit(Range.of(2), got, out);
    audit(0, wanted, plain);
    audit(1, wanted, plain);
    assertThat(out).isEqualTo(plain);
    assertThat(got).usingRecursiveComparison().isEqualTo(wanted);
  }

  @Kernel
  static void open(@Index int i, Account account, int[] out) {
    out[i] = account.opening();
  }

  @Test
  void itemsThatFillOneCacheDoNotRace() {
    var account = new Account();
    new HostObjectsTestLauncher(Device.select("check")).open(Range.of(2), account, new int[2]);
    assertThat(account.opening).isZero();
  }

  @SuppressWarnings("serial")
  static final class First extends Number {
    final int[] all = {1};
    int cached;

    int cached() {
      if (cached == 0) {
        cached = all[0];
      }
      return cached;
    }

    @Override
    public int intValue() {
      return all[0];
    }

    @Override
    public long longValue() {
      return intValue();
    }

    @Override
    public float floatValue() {
      return intValue();
    }

    @Override
    public double doubleValue() {
      return intValue();
    }
  }

  @Kernel
  static void addCached(@Index int i, First first, int[] out) {
    out[i] += first.cached();
  }

  @Kernel
  static void addNumber(@Index int i, Number number, int[] out) {
    out[i] += number.intValue();
  }

  @Kernel
  static void addNumbers(@Index int i, Number[] numbers, int[] out) {
    out[i] += numbers[i].intValue();
  }

  static final class Noisy {
    final int[] fills = {0};
    int cached;

    int cached() {
      if (cached == 0) {
        fills[0]++;
        cached = fills.length;
      }
      return cached;
    }
  }

  @Kernel
  static void addNoisy(@Index int i, Noisy noisy, int[] out) {
    out[i] += noisy.cached();
  }

  @Test
  void aGetterWithAnotherEffectIsNoCache() {
    var launcher = new HostObjectsTestLauncher(TestDevices.openCl());
    var noisy = new Noisy();
    Meetings.assertMeet(() -> launcher.addNoisy(Range.of(3), noisy, new int[3]));
    assertThat(noisy.fills).containsExactly(1);
  }

  @Test
  void whatIsWorkedOutAheadMustNotChange() {
    var launcher = new HostObjectsTestLauncher(Device.select("check"));
    var first = new First();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.addCached(Range.of(1), first, first.all))
        .withMessageContaining("may fill a cache from first.all");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.addNumber(Range.of(1), first, first.all))
        .withMessageContaining("as a Number");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.addNumbers(Range.of(1), new Number[] {first}, first.all))
        .withMessageContaining("as a Number");
    @SuppressWarnings("serial")
    Number failing =
        new BigDecimal(1) {
          @Override
          public int intValue() {
            throw new ArithmeticException();
          }
        };
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.addNumbers(Range.of(1), new Number[] {1, failing}, first.all))
        .withMessageContaining("as a Number");
  }

  static final class Pair {
    Settings left = new Settings();
    Settings right = new Settings();
  }

  @Kernel
  static void swapSides(@Index int i, Pair[] pairs) {
    Pair pair = pairs[i];
    Settings other = i == 2 ? new Settings() : pair.right;
    pair.left.step += other.step;
    Settings left = pair.left;
    pair.left = pair.right;
    pair.right = left;
  }

  @Test
  void fieldsAreSwappedAfterTheirObjectsChange() {
    Pair[] pairs = {new Pair()};
    new HostObjectsTestLauncher(TestDevices.openCl()).swapSides(Range.of(1), pairs);
    assertThat(List.of(pairs[0].left.step, pairs[0].right.step)).containsExactly(1, 2);
  }

  @Kernel
  static void findLongs(@Index int i, List<Integer> numbers, boolean[] found) {
    try {
      Object number = numbers.get(i);
      found[i] = number instanceof Long;
    } catch (RuntimeException e) {
      found[i] = false;
    }
  }

  @Kernel
  static void findEqual(@Index int i, List<List<Object>> rows, Object wanted, boolean[] found) {
    found[i] = rows.get(i).get(0).equals(wanted);
  }

  @Test
  @SuppressWarnings("unchecked")
  void anObjectThatHasNoCodeIsRefusedOnlyWhereItIsUsed() {
    var launcher = new HostObjectsTestLauncher(Device.select("check"));
    var found = new boolean[2];
    List<List<Object>> rows = List.of(List.of("a"), List.of(1), List.of(List.of()));
    launcher.findEqual(Range.of(2), rows, 1, found);
    assertThat(found).containsExactly(false, true);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.findEqual(Range.of(3), rows, 1, new boolean[3]))
        .withMessageContaining("no code for the equals()");
    var polluted = (List<Integer>) (List<?>) List.of(1, 2L);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.findLongs(Range.of(2), polluted, found))
        .withMessageContaining("unchecked cast");
  }

  @Kernel
  static void replaceRow(@Index int i, Object[] rows, int[][] matrix, int[] out) {
    rows[i] = null;
    out[i] = matrix[i][0];
  }

  @Test
  void theRowsOfAMatrixCannotBeReplacedUnderAnotherName() {
    int[][] matrix = {{1}};
    var launcher = new HostObjectsTestLauncher(Device.select("check"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.replaceRow(Range.of(1), matrix, matrix, new int[1]))
        .withMessageContaining("different views of the same memory");
  }

  static final class Ring extends AbstractList<Integer> {
    int size = 2;

    @Override
    public Integer get(int index) {
      return index % size;
    }

    @Override
    public int size() {
      return size;
    }
  }

  @Kernel
  static void useList(@Index int i, List<Integer> list, int at, int[] out) {
    out[i] = at < 0 ? list.indexOf(1) : list.get(at);
  }

  @Kernel
  static void growRing(@Index int i, Ring ring, List<Integer> list) {
    ring.size += list.size();
  }

  @Test
  void aListWithRulesOfItsOwnGivesOnlyItsElements() {
    var launcher = new HostObjectsTestLauncher(Device.select("check"));
    var ring = new Ring();
    int[] out = {0};
    launcher.useList(Range.of(1), ring, 1, out);
    assertThat(out).containsExactly(1);
    for (int at : new int[] {-1, 2}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> launcher.useList(Range.of(1), ring, at, out))
          .withMessageContaining("whose class is not the JDK's");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.growRing(Range.of(1), ring, ring))
        .withMessageContaining("changes a field");
    List<Integer> uneven =
        new AbstractList<>() {
          @Override
          public Integer get(int index) {
            return index;
          }

          @Override
          public int size() {
            return 2;
          }

          @Override
          public Iterator<Integer> iterator() {
            return List.of(1, 0).iterator();
          }
        };
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.useList(Range.of(1), uneven, 1, out))
        .withMessageContaining("other elements by another method");
  }

  static final class Gauge {
    int level;
    final int[] marks = {0};

    @Override
    public String toString() {
      return "level " + level + marks[0];
    }
  }

  @SuppressWarnings({"serial", "OverrideThrowableToString"})
  static final class Overflow extends RuntimeException {
    final Settings settings;

    Overflow(Settings settings) {
      this.settings = settings;
    }

    @Override
    public String getMessage() {
      return "table " + settings.table[0];
    }
  }

  @Kernel
  static void showOther(@Index int i, Gauge[] gauges, int[] x, Optional<Gauge> shown) {
    gauges[i].level = 7;
    x[i] = 8;
    throw new IllegalStateException("" + shown);
  }

  @Kernel
  static void overflow(@Index int i, Settings[] all) {
    all[i].table[0] = 9;
    throw new Overflow(all[i]);
  }

  @Test
  void aMessageNeverShowsOldValues() {
    var launcher = new HostObjectsTestLauncher(Device.select("check"));
    Range one = Range.of(1);
    var other = new Gauge();
    Gauge[] gauges = {new Gauge()};
    assertThatThrownBy(() -> launcher.showOther(one, gauges, new int[1], Optional.of(other)))
        .hasMessageContaining("level 00");
    assertThatThrownBy(() -> launcher.showOther(one, gauges, other.marks, Optional.of(other)))
        .hasMessageContaining("under another name");
    assertThatThrownBy(() -> launcher.showOther(one, gauges, new int[1], Optional.of(gauges[0])))
        .hasMessageContaining("under another name");
    assertThatThrownBy(() -> launcher.overflow(one, new Settings[] {new Settings()}))
        .hasMessageContaining("table 9");
  }

  @Test
  void twoViewsOfWrittenMemoryAreRefused() {
    var launcher = new HostObjectsTestLauncher(TestDevices.openCl());
    for (FloatBuffer all :
        List.of(
            ByteBuffer.allocateDirect(32).asFloatBuffer(),
            ByteBuffer.allocate(32).asFloatBuffer(),
            FloatBuffer.allocate(8))) {
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  launcher.scale(Range.of(4), all.slice(0, 4).asReadOnlyBuffer(), all.slice(3, 4)))
          .withMessageContaining("different views of the same memory");
    }
    FloatBuffer all = ByteBuffer.allocateDirect(32).asFloatBuffer();
    launcher.scale(Range.of(4), all.slice(0, 4), all.slice(4, 4));
    assertThat(all.get(4)).isEqualTo(1);
  }
}
