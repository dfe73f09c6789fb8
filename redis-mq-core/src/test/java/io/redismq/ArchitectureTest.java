package io.redismq;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {

    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.redismq");

    @Test
    void theApiImportsNothingElseOfOurs() {
        noClasses()
                .that()
                .resideInAPackage("io.redismq")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.redismq.internal..", "io.redismq.setup..")
                .check(CORE);
    }

    @ParameterizedTest(name = "{0} uses only {1}")
    @CsvSource({
        "spi, spi",
        "engine, spi",
        "listener, spi",
        "codec, spi",
        "redis, spi",
        "jdbc, spi",
        "store, spi redis",
        "send, spi redis store codec"
    })
    void aLayerUsesOnlyThoseBeneathIt(String layer, String beneath) {
        String[] allowed = Arrays.stream((layer + " " + beneath).split(" "))
                .map(name -> "io.redismq.internal." + name + "..")
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage(allowed[0])
                .should()
                .dependOnClassesThat(resideInAPackage("io.redismq.internal..").and(not(resideInAnyPackage(allowed))))
                .check(CORE);
    }

    @Test
    void featuresKnowNeitherEachOtherNorTheEngine() {
        slices().matching("io.redismq.internal.feature.(*)..")
                .should()
                .notDependOnEachOther()
                .check(CORE);
        noClasses()
                .that()
                .resideInAPackage("io.redismq.internal.feature..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.redismq.internal.engine..")
                .check(CORE);
    }

    @Test
    void nothingDependsOnTheWiring() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.redismq.setup..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.redismq.setup..")
                .check(CORE);
    }

    @Test
    void onlyTheConnectionLayerUsesLettuce() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.redismq.internal.redis..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.lettuce..")
                .check(CORE);
    }

    @Test
    void nothingUsesSpringBoot() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework.boot..")
                .check(CORE);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(CORE.stream().map(JavaClass::getPackage).distinct())
                .filteredOn(each -> !each.isAnnotatedWith(NullMarked.class))
                .isEmpty();
    }
}
