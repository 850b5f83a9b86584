package dev.kiln.kernels;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.kiln.Device;
import dev.kiln.KilnProvider;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A user's kernel that has an enum or a record is stale once its members change in any way, even by
 * one more at the end. So a released line below never changes, and only a new type adds one.
 */
class MembersTest {
  private static final String RELEASED =
      """
      dev.kiln.Buffer$Kind: COPIED CONSTANT DEVICE_ONLY
      dev.kiln.CommandQueue$Option: PROFILING OUT_OF_ORDER
      dev.kiln.Device$Type: GPU ACCELERATOR CPU JTP
      dev.kiln.DeviceArray$Flag: SHARED VIEW MAPPED CLOSED
      dev.kiln.Event$Times: queued submitted started ended
      dev.kiln.Image2D$Format: RGBA8 RGBA16 RGBA_FLOAT GRAY8 GRAY16 GRAY_FLOAT
      dev.kiln.Mapping$Access: READ WRITE READ_WRITE
      dev.kiln.MathMode: EXACT FAST
      dev.kiln.NativeScope$Location: handle offset byteOffset
      dev.kiln.ProgramKernel$Space: GLOBAL CONSTANT LOCAL PRIVATE
      dev.kiln.Reduce$Op: SUM PRODUCT MIN MAX AND OR CUSTOM
      dev.kiln.Sampler$Addressing: CLAMP_TO_EDGE CLAMP_TO_BORDER REPEAT MIRRORED_REPEAT
      dev.kiln.Sampler$Filter: NEAREST LINEAR
      dev.kiln.Sampler: addressing filter normalized
      dev.kiln.kernels.AttentionShape: batch queries keys heads keyHeads headSize causal
      dev.kiln.kernels.Edge: ZERO CLAMP REFLECT MIRROR WRAP
      dev.kiln.kernels.Gemm$Batch: count aStep bStep cStep
      dev.kiln.math.Byte16: s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12 s13 s14 s15
      dev.kiln.math.Byte2: x y
      dev.kiln.math.Byte4: x y z w
      dev.kiln.math.Byte8: s0 s1 s2 s3 s4 s5 s6 s7
      dev.kiln.math.Double16: s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12 s13 s14 s15
      dev.kiln.math.Double2: x y
      dev.kiln.math.Double4: x y z w
      dev.kiln.math.Double8: s0 s1 s2 s3 s4 s5 s6 s7
      dev.kiln.math.Float16: s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12 s13 s14 s15
      dev.kiln.math.Float2: x y
      dev.kiln.math.Float4: x y z w
      dev.kiln.math.Float8: s0 s1 s2 s3 s4 s5 s6 s7
      dev.kiln.math.Int16: s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12 s13 s14 s15
      dev.kiln.math.Int2: x y
      dev.kiln.math.Int4: x y z w
      dev.kiln.math.Int8: s0 s1 s2 s3 s4 s5 s6 s7
      """;

  @Test
  void publicEnumsAndRecordsKeepTheirMembersInOrder() {
    List<String> actual =
        new ClassFileImporter()
            .importUrls(List.of(home(Device.class), home(Edge.class))).stream()
                .filter(type -> type.getPackageName().matches("dev\\.kiln(\\.\\w+)?"))
                .filter(
                    type ->
                        type.getModifiers().contains(JavaModifier.PUBLIC)
                            && (type.isEnum() || type.isRecord()))
                .<Class<?>>map(JavaClass::reflect)
                .filter(MembersTest::isPublic)
                .filter(type -> !type.getNestHost().equals(KilnProvider.class))
                .map(type -> type.getName() + members(type).collect(joining(" ", ": ", "")))
                .sorted()
                .toList();

    assertThat(actual).containsExactlyElementsOf(RELEASED.lines().toList());
  }

  private static URL home(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  private static boolean isPublic(Class<?> type) {
    return type == null
        || (Modifier.isPublic(type.getModifiers()) && isPublic(type.getEnclosingClass()));
  }

  private static Stream<String> members(Class<?> type) {
    return type.isEnum()
        ? Stream.of(type.getEnumConstants()).map(constant -> ((Enum<?>) constant).name())
        : Stream.of(type.getRecordComponents()).map(RecordComponent::getName);
  }
}
