package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.OpenClException;
import dev.kiln.Range;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileTest {
  @TempDir Path folder;

  /** Launches five times on two devices, and exits without waiting for the last three. */
  static final class Child {
    public static void main(String[] args) {
      for (Device device : List.of(Device.select("opencl"), Device.jtp())) {
        var basic = new BasicLauncher(device);
        basic.add(Range.of(1000), 1, new int[1000], new int[1000]);
        basic.add(Range.of(1000), 1, new int[1000], new int[1000]);
        DeviceArray<int[]> in = device.upload(new int[1000]);
        DeviceArray<int[]> out = device.allocate(int[].class, 1000);
        for (int i = 0; i < 3; i++) {
          basic.on(device.newQueue()).addAsync(Range.of(1000), 1, in, out);
        }
      }
    }
  }

  @Test
  void propertiesGiveATableAndATraceEvenWithoutFlightRecorder() throws Exception {
    Path trace = folder.resolve("trace.json");
    String output =
        NewJvm.run(
            Child.class,
            folder,
            Map.of(),
            "--limit-modules=java.logging",
            "-Duser.language=de",
            "-Dkiln.profile=true",
            "-Dkiln.trace=" + trace);
    String time = " +\\d+\\.\\d+";
    assertThat(output)
        .contains("Kiln on " + TestDevices.openCl().name(), "Kiln on Java thread pool")
        .containsPattern("Basic.add +5" + time + time + " +4 +16000" + time + time)
        .containsPattern("Basic.add +5" + time + time + " +- +-")
        .containsPattern("upload +- +- +- +1 +4000");
    assertThat(Files.readString(trace)).startsWith("{\"traceEvents\":[\n{").endsWith("}\n]}\n");
    String launch =
        "\\{\"ph\":\"X\",\"name\":\"Basic.add\",\"pid\":\\d+,\"tid\":\\d+,\"ts\":\\d+\\.\\d{3},\"dur\":\\d+\\.\\d{3},.*";
    assertThat(Files.readAllLines(trace)).filteredOn(line -> line.matches(launch)).hasSize(10);
  }

  @Test
  void aTraceThatCannotBeWrittenIsRefusedAtTheStart() throws Exception {
    assertThat(
            NewJvm.run(Child.class, folder, Map.of(), "-Dkiln.trace=" + folder.resolve("no/trace")))
        .contains("KilnException: kiln.trace is", "cannot be written");
  }

  @Test
  void flightRecorderSeesABuildEvenIfItFails() throws IOException {
    Path file = folder.resolve("recording.jfr");
    Device device = TestDevices.openCl();
    try (var recording = new Recording()) {
      recording.start();
      assertThatThrownBy(() -> device.compile("not C")).isInstanceOf(OpenClException.class);
      recording.dump(file);
    }
    assertThat(RecordingFile.readAllEvents(file))
        .filteredOn(event -> event.getEventType().getName().equals("dev.kiln.Build"))
        .extracting(event -> event.getString("device"))
        .containsExactly(device.name());
  }

  @OnEveryDevice
  void flightRecorderSeesLaunchesCopiesAndDeviceTimes(Device device) throws IOException {
    Path file = folder.resolve("recording.jfr");
    try (var recording = new Recording();
        CommandQueue queue = device.newQueue(CommandQueue.Option.PROFILING)) {
      recording.start();
      try (var array = device.upload(new int[1000])) {
        new BasicLauncher(device).on(queue).addAsync(Range.of(1000), 1, array, array).await();
      }
      recording.dump(file);
    }
    Map<String, RecordedEvent> events =
        RecordingFile.readAllEvents(file).stream()
            .filter(event -> event.getEventType().getName().startsWith("dev.kiln."))
            .collect(Collectors.toMap(event -> event.getEventType().getName(), event -> event));
    assertThat(events)
        .extractingByKey("dev.kiln.Launch")
        .returns("Basic.add", event -> event.getString("kernel"));
    assertThat(events)
        .extractingByKey("dev.kiln.Copy")
        .returns(4000L, event -> event.getLong("bytes"));
    assertThat(events)
        .extractingByKey("dev.kiln.Execution")
        .matches(event -> event.getLong("deviceTime") > 0);
  }
}
