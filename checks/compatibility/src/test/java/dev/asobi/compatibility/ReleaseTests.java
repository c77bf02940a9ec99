package dev.asobi.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.util.ReflectionTestUtils.invokeMethod;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

/** Compares the build of each release with today's. */
class ReleaseTests {

    private static final String AUTOCONFIGURE = "asobi-spring-boot-autoconfigure";

    private final Path today = builds().resolve("today");

    @ParameterizedTest
    @MethodSource("releases")
    void whatTheManualShowedStillWorks(String release) throws Exception {
        Path released = builds().resolve(release);
        String manual = DocumentedNames.manualIn(released);
        List<String> breaks = new ArrayList<>();
        for (String module : List.of(AUTOCONFIGURE, "asobi-spring-boot-test")) {
            breaks.addAll(ApiBreaks.between(
                    Library.builtIn(released.resolve(module)), Library.builtIn(this.today.resolve(module)), manual));
        }
        breaks.addAll(removed("property", properties(released), properties(this.today)));
        breaks.addAll(removed("meter", meters(released), meters(this.today)));
        String accepted = Files.readString(Path.of("accepted-breaks"));
        String changelog = Files.readString(this.today.resolve("CHANGELOG.md"));
        assertThat(AcceptedBreaks.problems(breaks, release, accepted, changelog))
                .as("the breaks of " + release)
                .isEmpty();
    }

    static String[] releases() {
        return property("releases").split(",");
    }

    private static Path builds() {
        return Path.of(property("builds"));
    }

    private static String property(String name) {
        return Objects.requireNonNull(System.getProperty(name), name + " is not set. Use checks/compatibility/run");
    }

    private static List<String> removed(String kind, List<String> released, List<String> today) {
        assertThat(released).isNotEmpty();
        return released.stream()
                .filter((name) -> !today.contains(name))
                .map((name) -> kind + " " + name + ": REMOVED")
                .toList();
    }

    /** A property that is deprecated at the level "error" is listed, but no longer bound. */
    private static List<String> properties(Path build) {
        return JsonMapper.shared()
                .readTree(build.resolve(AUTOCONFIGURE + "/target/classes/META-INF/spring-configuration-metadata.json"))
                .path("properties")
                .valueStream()
                .filter((property) ->
                        !"error".equals(property.at("/deprecation/level").asString("")))
                .map((property) -> property.path("name").asString())
                .toList();
    }

    private static List<String> meters(Path build) throws IOException, ClassNotFoundException {
        List<URL> jars = new ArrayList<>();
        for (String jar : Library.builtIn(build.resolve(AUTOCONFIGURE)).classPath()) {
            jars.add(Path.of(jar).toUri().toURL());
        }
        List<String> meters = new ArrayList<>();
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            for (Object meter : loader.loadClass("dev.asobi.spring.actuate.internal.AsobiMeter")
                    .getEnumConstants()) {
                String name = invokeMethod(meter, "id");
                List<String> tags = invokeMethod(meter, "tagKeys");
                meters.add(name);
                tags.forEach((tag) -> meters.add(name + "{" + tag + "}"));
            }
        }
        return meters;
    }
}
