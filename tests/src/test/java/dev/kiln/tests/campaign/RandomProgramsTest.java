package dev.kiln.tests.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.tests.generator.Program;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class RandomProgramsTest {
  /** The first seed from which so few programs include every shape. */
  private static final long SEED = 23;

  private static final int COUNT = 21;

  @Test
  void doWhatJavaDoes() throws InterruptedException {
    List<Device> devices = List.of(Device.select("opencl"), Device.jtp());
    var plan =
        new Campaign.Plan(
            SEED,
            COUNT,
            Set.of(Program.Shape.values()),
            devices,
            2,
            Duration.ofDays(1),
            3,
            Plant.NONE);
    var failures = new ConcurrentLinkedQueue<Failure>();

    Tally tally = Campaign.run(plan, program -> {}, failures::add);

    System.out.println(tally);
    assertThat(failures).isEmpty();
    assertThat(tally.get(Tally.PROGRAMS)).isEqualTo(COUNT);
    for (Program.Shape shape : Program.Shape.values()) {
      assertThat(tally.get("programs of shape " + shape)).as("%s", shape).isPositive();
    }
    String launches = "launches, " + devices.get(0).type() + " variant ";
    assertThat(tally.get(launches + "proved: returns")).isPositive();
    assertThat(tally.get(launches + "checked: returns")).isPositive();
    assertThat(tally.get(launches + "checked: faults")).isPositive();
  }

  @Test
  void dependOnTheSeedAlone() {
    assertThat(Program.of(7)).isEqualTo(Program.of(7));
    assertThat(Program.of(7).inputs()).isNotEqualTo(Program.of(8).inputs());
  }
}
