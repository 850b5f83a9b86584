package dev.kiln.kernels;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importUrl(Blas.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void theFamiliesHaveNoCycles() {
    slices().matching("dev.kiln.kernels.(*)..").should().beFreeOfCycles().check(LIBRARY);
  }

  @Test
  void theFamiliesUseOnlyTheValueTypesOfTheApi() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.kiln.kernels")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.kiln.kernels")
                .and(
                    not(
                        belongToAnyOf(
                            AttentionShape.class,
                            Edge.class,
                            FftShape.class,
                            MatrixLayout.class,
                            VectorLayout.class))))
        .check(LIBRARY);
  }
}
