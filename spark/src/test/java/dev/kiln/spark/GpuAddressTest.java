package dev.kiln.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.spark.GpuAddress.Gpu;
import java.util.List;
import org.junit.jupiter.api.Test;

class GpuAddressTest {
  private static final String TAIL = "-0000-1111-2222-333333333333";
  private static final Gpu INTEL = new Gpu("UHD", "Intel(R) OpenCL 23", "", 1);
  private static final Gpu AMD = new Gpu("gfx90a", "AMD APP 3602", "", GpuAddress.NO_BUS);

  /** In an order that is not the bus's, behind a GPU that CUDA does not count. */
  private static final List<Gpu> GPUS =
      List.of(INTEL, nvidia("cccccccc", 30), nvidia("aaaaaaaa", 10), nvidia("bbbbbbbb", 20));

  private static Gpu nvidia(String uuid, long bus) {
    return new Gpu("H100", "NVIDIA CUDA 580", uuid + TAIL, bus);
  }

  @Test
  void anIndexCountsNvidiaGpusAlongTheBus() {
    assertThat(List.of("0", "1", "2"))
        .map(a -> GpuAddress.find(a, GPUS, null))
        .containsExactly(2, 3, 1);
  }

  @Test
  void aUuidMayHaveAPrefixAndAnyCase() {
    for (String start : List.of("GPU-bbbbbbbb", "MIG-bbbbbbbb", "BBBBBBBB")) {
      assertThat(GpuAddress.isIndexOrUuid(start + TAIL)).isTrue();
      assertThat(GpuAddress.find(start + TAIL, GPUS, null)).isEqualTo(3);
    }
  }

  @Test
  void anIndexCountsTheEntriesOfCudaVisibleDevices() {
    assertThat(GpuAddress.find("0", GPUS, "7, 2,10")).isEqualTo(3);
    assertThat(GpuAddress.find("1", GPUS, "7, 2,10")).isEqualTo(2);
    assertThat(GpuAddress.find("1", GPUS, "GPU-aaaa,GPU-cccc,GPU-bbbb")).isEqualTo(1);
  }

  @Test
  void aLoneGpuNeedsNoBusAddress() {
    assertThat(GpuAddress.find("0", List.of(AMD), "5")).isZero();
  }

  @Test
  void anAddressThatIsMissingOrAmbiguousIsRefused() {
    refused("3", GPUS, null, "no GPU with that index");
    refused("0", List.of(), null, "on this executor: none");
    refused("GPU-dddddddd" + TAIL, GPUS, null, "H100 (aaaaaaaa" + TAIL);
    refused("3", GPUS, "1,2,3", "an index counts its entries");
    refused("0", GPUS, "1,2", "does not match");
    refused("0", List.of(INTEL, AMD), null, "several drivers");
    refused("1", List.of(AMD, AMD), null, "no PCI addresses");
  }

  @Test
  void anyOtherAddressIsASelector() {
    assertThat(Gpus.at("jtp")).isSameAs(Device.jtp());
    assertThat(Gpus.at("opencl")).isSameAs(Device.select("opencl"));
  }

  private static void refused(String address, List<Gpu> gpus, String visible, String reason) {
    assertThatThrownBy(() -> GpuAddress.find(address, gpus, visible))
        .isInstanceOf(KilnException.class)
        .hasMessageContainingAll("Spark assigned GPU " + address, reason);
  }
}
