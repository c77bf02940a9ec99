package dev.asobi.spring;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.util.StringUtils;

class ArchitectureTests {

    private static final List<String> LAYERS = List.of(
            "support",
            "protocol",
            "world",
            "navigation",
            "transport",
            "http",
            "auth",
            "connection",
            "recorder",
            "client",
            "routine",
            "extension",
            "ops",
            "security",
            "fleet",
            "listener",
            "load");

    private static final String[] BOOT_LAYER = packages(List.of("actuate", "autoconfigure", "service"));

    static final JavaClasses CLASSES = new ClassFileImporter().importPath("target/classes");

    @Test
    void eachPackageUsesOnlyThoseBeforeIt() {
        for (int i = 0; i < LAYERS.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(LAYERS.subList(i, i + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(StringUtils.concatenateStringArrays(
                            packages(LAYERS.subList(i + 1, LAYERS.size())), BOOT_LAYER))
                    .check(CLASSES);
        }
    }

    /** An application that sets {@code asobi.embedded.game} has no spring-test when it runs, though its tests do. */
    @Test
    void theDevelopmentServerNeedsNoTestFramework() {
        noClasses()
                .that()
                .haveSimpleNameStartingWith("DevelopmentServer")
                .should()
                .dependOnClassesThat(assignableTo(resideInAPackage("org.springframework.test..")))
                .check(new ClassFileImporter()
                        .withImportOption((file) -> file.contains("DevelopmentServer"))
                        .importPackages("dev.asobi.spring.test"));
    }

    @Test
    void everyPackageIsInALayer() {
        classes()
                .should()
                .resideInAnyPackage(StringUtils.concatenateStringArrays(packages(LAYERS), BOOT_LAYER))
                .check(CLASSES);
    }

    @Test
    void onlyTheLastLayerKnowsBootOrARegistry() {
        noClasses()
                .that()
                .resideOutsideOfPackages(BOOT_LAYER)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework.boot..", "io.micrometer.core..")
                .check(CLASSES);
    }

    @Test
    void theProtocolTheWorldAndNavigationDoNoIo() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of("protocol", "world", "navigation")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "java.nio.file..", "java.nio.channels..", "io.netty..")
                .check(CLASSES);
    }

    @Test
    void noClassesOfTheCoreDependOnEachOtherInACircle() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return type.getPackageName().matches("dev.asobi.spring.(client|connection).internal.*")
                                ? SliceIdentifier.of(type.getName().split("\\$")[0])
                                : SliceIdentifier.ignore();
                    }

                    @Override
                    public String getDescription() {
                        return "the top-level classes of client.internal and connection.internal";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void placementHasNoLockFutureClockOrSocket() {
        noClasses()
                .that()
                .resideInAPackage("..client.internal.placement")
                .should()
                .dependOnClassesThat(resideInAPackage("..connection..")
                        .or(assignableTo(Future.class))
                        .or(assignableTo(Scheduler.class))
                        .or(assignableTo(Lock.class)))
                .check(CLASSES);
    }

    @Test
    void noPublicSignatureNamesAnInternalType() {
        List<String> leaks = CLASSES.stream()
                .filter((type) -> type.getModifiers().contains(JavaModifier.PUBLIC) && !isInternal(type))
                .flatMap((type) -> type.getMembers().stream())
                .filter((member) -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .filter((member) -> member.getAllInvolvedRawTypes().stream().anyMatch(ArchitectureTests::isInternal))
                .map((member) -> member.getFullName())
                .toList();
        assertThat(leaks).isEmpty();
    }

    /** Nested, so that no second JVM has to import the classes, which takes seconds. */
    @Nested
    class EnvironmentRule extends EnvironmentRuleTests {}

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().contains(".internal");
    }

    private static String[] packages(List<String> layers) {
        return layers.stream()
                .map((layer) -> "dev.asobi.spring." + layer + "..")
                .toArray(String[]::new);
    }
}
