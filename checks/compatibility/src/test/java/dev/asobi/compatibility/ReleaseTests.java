package dev.asobi.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.util.ReflectionTestUtils.invokeMethod;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Compares the build of a release with today's. */
class ReleaseTests {

    private static final String AUTOCONFIGURE = "asobi-spring-boot-autoconfigure";

    private final Path released = build("build.released");

    private final Path today = build("build.today");

    @ParameterizedTest
    @ValueSource(strings = {AUTOCONFIGURE, "asobi-spring-boot-test"})
    void thePublicApiStillWorks(String module) throws Exception {
        assertThat(ApiBreaks.between(
                        Library.builtIn(this.released.resolve(module)), Library.builtIn(this.today.resolve(module))))
                .isEmpty();
    }

    @Test
    void everyPropertyIsStillBound() {
        assertThat(properties(this.released)).isNotEmpty().isSubsetOf(properties(this.today));
    }

    @Test
    void everyMeterKeepsItsNameAndTags() throws Exception {
        assertThat(meters(this.released)).isNotEmpty().isSubsetOf(meters(this.today));
    }

    private static Path build(String property) {
        return Path.of(Objects.requireNonNull(
                System.getProperty(property), property + " is not set. Use checks/compatibility/run"));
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
