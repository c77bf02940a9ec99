package com.example.keep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.fleet.AsobiFleets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestClient;

/** Holds docs/tutorial.md to the files of this package, and takes its last step. */
class TutorialTests {

    private static final Pattern FILE = Pattern.compile("`([^`\n]+)`:\n\n```\\w+\n(.*?)```", Pattern.DOTALL);

    @ParameterizedTest
    @CsvSource({
        "src/test/resources/game/config.lua, resources/game/config.lua",
        "src/test/resources/game/keep.lua, resources/game/keep.lua",
        "src/main/resources/application.yml, resources/tutorial/application.yml",
        "src/main/java/com/example/keep/KeepApplication.java, java/com/example/keep/KeepApplication.java",
        "src/main/java/com/example/keep/Guard.java, java/com/example/keep/Guard.java",
        "src/test/java/com/example/keep/GuardTests.java, java/com/example/keep/GuardTests.java"
    })
    void thePageShowsEachFileWhole(String onThePage, String here) throws IOException {
        assertThat(filesOnThePage().get(onThePage)).isEqualTo(Files.readString(Path.of("src/test", here)));
    }

    @Test
    void thePomUsesTheSpringBootOfThisBuild() throws IOException {
        assertThat(filesOnThePage().get("pom.xml")).contains("<version>" + SpringBootVersion.getVersion() + "<");
    }

    @Test
    void theInspectorHasTheGuardsToShow() {
        try (ConfigurableApplicationContext context =
                SpringApplication.run(KeepApplication.class, "--server.port=0", "--asobi.url=")) {
            context.getBean(AsobiFleets.class).get("guards").awaitReady(Duration.ofMinutes(1));
            RestClient http = RestClient.create(
                    context.getEnvironment().resolvePlaceholders("http://127.0.0.1:${local.server.port}/actuator"));

            assertThat(http.get().uri("/asobiui").retrieve().body(String.class)).contains("<html");
            assertThat(http.get().uri("/asobi/guards/1").retrieve().body(String.class))
                    .contains("guards-1", "\"keep\"", "world.joined");
        }
    }

    private static Map<String, String> filesOnThePage() throws IOException {
        return FILE.matcher(Files.readString(Path.of("../docs/tutorial.md")))
                .results()
                .collect(Collectors.toMap((file) -> file.group(1), (file) -> file.group(2)));
    }
}
