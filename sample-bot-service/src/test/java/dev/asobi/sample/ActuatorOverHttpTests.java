package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.fleet.AsobiFleets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What an operator sees of the starter through a real web server. */
class ActuatorOverHttpTests {

    private static final String RESIZE = "{\"size\": 3}";

    private static RunningSample start(Map<String, String> more) {
        Map<String, String> properties =
                new HashMap<>(Map.of("asobi.fleets.wolves.size", "1", "asobi.fleets.sheep.size", "0"));
        properties.putAll(more);
        return new RunningSample(properties);
    }

    @Test
    void byDefaultTheEndpointOnlyReadsAndEveryAlertHasItsSeries() throws IOException {
        try (RunningSample sample = start(Map.of())) {
            sample.awaitHealth();
            assertThat(sample.manage("/actuator/asobi/wolves")
                            .json()
                            .at("/bots/0/state")
                            .asString())
                    .isEqualTo("connected");
            assertThat(sample.post("/actuator/asobi/wolves", RESIZE).status()).isEqualTo(405);
            assertThat(sample.bean(AsobiFleets.class).get("wolves").size()).isEqualTo(1);
            String scrape = sample.manage("/actuator/prometheus").text();
            assertThat(Pattern.compile("asobi_\\w+")
                            .matcher(Files.readString(Path.of("../docs/prometheus/alerts.yml")))
                            .results())
                    .isNotEmpty()
                    .allSatisfy((series) -> assertThat(scrape).contains("\n" + series.group() + "{"));
        }
    }

    @Test
    void withAccessItResizesButStillShowsNoSecret() {
        try (RunningSample sample = start(Map.of(
                "management.endpoint.asobi.access",
                "unrestricted",
                "management.endpoints.web.exposure.include",
                "*",
                "management.endpoint.env.show-values",
                "always",
                "management.endpoint.configprops.show-values",
                "always",
                "asobi.fleets.wolves.secret",
                "not-for-actuator",
                "asobi.auth.password",
                "not-for-actuator"))) {
            assertThat(sample.post("/actuator/asobi/wolves", RESIZE)
                            .json()
                            .path("running")
                            .asInt())
                    .isEqualTo(3);
            assertThat(sample.post("/actuator/asobi/wolves", "{\"size\": -1}").status())
                    .isEqualTo(400);
            sample.awaitHealth();
            assertThat(List.of("env", "configprops", "health", "asobi"))
                    .allSatisfy((endpoint) -> assertThat(
                                    sample.manage("/actuator/" + endpoint).text())
                            .contains("wolves")
                            .doesNotContain("not-for-actuator"));
        }
    }
}
