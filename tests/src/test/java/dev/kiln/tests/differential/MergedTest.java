package dev.kiln.tests.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.tests.campaign.Campaign;
import dev.kiln.tests.campaign.Failure;
import dev.kiln.tests.campaign.Plant;
import dev.kiln.tests.campaign.Tally;
import dev.kiln.tests.generator.Program;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels do what Java does with each merge that a tuner could give them. */
class MergedTest {
  private static final String PROPERTY = "kiln.merge";

  private final Device device = Device.select("opencl");
  private final List<Runnable> cleanUp = new ArrayList<>();

  @AfterEach
  void mergeNoMore() {
    System.clearProperty(PROPERTY);
    cleanUp.forEach(Runnable::run);
  }

  @ParameterizedTest
  @ValueSource(strings = {"4x4u4", "2x1x3s2"})
  void casesDoWhatJavaDoes(String merge) {
    System.setProperty(PROPERTY, merge);
    for (Subject kernel : cases()) {
      assertThat(CaseFile.check(kernel, device)).as(kernel.name()).isEmpty();
      String variant = device.lastLaunch().flatMap(Event::variant).orElseThrow();
      assertThat(variant.startsWith("merged_"))
          .as("%s runs %s", kernel.name(), variant)
          .isNotEqualTo(kernel.name().endsWith("retries"));
    }
  }

  @Test
  void randomProgramsDoWhatJavaDoes() throws InterruptedException {
    System.setProperty(PROPERTY, "4x2u2");
    var plan =
        new Campaign.Plan(
            24,
            4,
            Set.of(Program.Shape.values()),
            List.of(device),
            2,
            Duration.ofDays(1),
            3,
            Plant.NONE);
    var failures = new ConcurrentLinkedQueue<Failure>();

    Tally tally = Campaign.run(plan, program -> {}, failures::add);

    assertThat(failures).isEmpty();
    assertThat(tally.toString()).contains("variant merged_4");
  }

  @Test
  void aShapeThatIsNoneIsRefused() {
    System.setProperty(PROPERTY, "4s3");
    assertThat(CaseFile.check(cases().get(0), device))
        .get()
        .asString()
        .contains("kiln.merge is '4s3', but must be like");
  }

  private List<Subject> cases() {
    return CaseFile.bundled().stream()
        .filter(file -> file.name().equals("Merging"))
        .findFirst()
        .orElseThrow()
        .compile(cleanUp::add);
  }
}
