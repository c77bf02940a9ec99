package dev.asobi.sample;

import static dev.asobi.sample.RunningSample.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.load.AsobiLoad;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the sample with the environment and the probes that each manifest gives a pod. */
class KubernetesManifestTests {

    @AutoClose
    private final EmbeddedAsobiServer server = EmbeddedAsobiServer.builder()
            .addressLimits(false)
            .opsSecret("from-the-secret")
            .start();

    @Test
    void aPodRunsTheFleetsAndLosesOnlyReadinessWithTheServer(@TempDir Path volume) throws IOException {
        JsonNode deployment = resource("kubernetes.yaml", "Deployment");
        JsonNode container = deployment.at("/spec/template/spec/containers/0");
        Map<String, Object> variables = variablesOf(container);
        assertThat(variables)
                .containsEntry(
                        "MANAGEMENT_SERVER_PORT",
                        container.at("/ports/0/containerPort").asString());
        variables.replace("ASOBI_URL", this.server.url());

        variables.replace("MANAGEMENT_SERVER_ADDRESS", "127.0.0.1");
        variables.replace("MANAGEMENT_SERVER_PORT", "0");

        try (RunningSample sample = new RunningSample(
                Map.of(
                        "asobi.fleets.sheep.size",
                        "1",
                        "asobi.fleets.wolves.size",
                        "1",
                        "sample.secrets-file",
                        volume.resolve("unused").toString()),
                inPod(variables))) {
            sample.awaitHealth();
            assertThat(sample.bean(AsobiFleets.class).all())
                    .flatExtracting(AsobiFleet::bots)
                    .extracting(AsobiClient::name)
                    .containsExactlyInAnyOrder("wolves-0", "sheep-0");
            assertThat(this.server.state().playerId("shepherd-0")).isPresent();
            assertThat(sample.bean(LifecycleProperties.class).getTimeoutPerShutdownPhase())
                    .isGreaterThan(Duration.ofMinutes(1))
                    .isLessThan(Duration.ofSeconds(deployment
                            .at("/spec/template/spec/terminationGracePeriodSeconds")
                            .longValue()));
            assertThat(volume.resolve("unused")).doesNotExist();
            assertThat(sample.manage("/scene").status()).isEqualTo(404);

            ToIntFunction<String> probe = (name) -> sample.manage(
                            container.path(name).at("/httpGet/path").asString())
                    .status();
            assertThat(probe.applyAsInt("readinessProbe")).isEqualTo(200);
            this.server.stop();
            await().atMost(PATIENCE).until(() -> probe.applyAsInt("readinessProbe") == 503);
            assertThat(probe.applyAsInt("livenessProbe")).isEqualTo(200);
            assertThat(probe.applyAsInt("startupProbe")).isEqualTo(200);
        }
    }

    @Test
    void aPodOfTheLoadJobRunsItsShardFromTheAgreedTime(@TempDir Path volume) throws IOException {
        JsonNode job = resource("load-job.yaml", "Job");
        Map<String, Object> variables = variablesOf(job.at("/spec/template/spec/containers/0"));
        assertThat(variables.get("ASOBI_SHARD_COUNT"))
                .isEqualTo(job.at("/spec/completions").asString())
                .isEqualTo(job.at("/spec/parallelism").asString());
        Instant startAt = Instant.now().plus(Duration.ofHours(1));
        variables.replace("ASOBI_URL", this.server.url());
        variables.replace("ASOBI_LOAD_STARTAT", startAt.toString());
        variables.replace("ASOBI_LOAD_REPORT", volume.toString());
        Map<String, String> properties = Map.of(
                "spring.profiles.active",
                (String) variables.get("SPRING_PROFILES_ACTIVE"),
                "asobi.load.auto-start",
                "false");

        try (RunningSample sample = new RunningSample(properties, inPod(variables))) {
            Thread.currentThread().interrupt();
            sample.bean(AsobiLoad.class).run();
            assertThat(Thread.interrupted()).isTrue();
        }

        JsonNode recording = JsonMapper.shared()
                .readTree(volume.resolve("shard-1/report.json"))
                .path("recording");
        assertThat(recording.at("/plan/fleet").asString()).isEqualTo("sheep");
        assertThat(recording.path("shardCount").intValue()).isEqualTo(3);
        assertThat(Instant.parse(recording.path("start").asString())).isEqualTo(startAt);
    }

    private static ApplicationContextInitializer<GenericApplicationContext> inPod(Map<String, Object> variables) {
        return (context) -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource("pod-systemEnvironment", variables));
    }

    private static Map<String, Object> variablesOf(JsonNode container) {
        Map<String, Object> variables = new HashMap<>();
        container
                .path("env")
                .forEach((variable) -> variables.put(variable.path("name").asString(), valueOf(variable)));
        return variables;
    }

    private static String valueOf(JsonNode variable) {
        if (variable.at("/valueFrom/fieldRef/fieldPath").asString().matches(".*job-completion-index.*")) {
            return "1";
        }
        return variable.path("value").asString("from-the-secret");
    }

    private static JsonNode resource(String file, String kind) throws IOException {
        return StreamSupport.stream(
                        new Yaml().loadAll(Files.readString(Path.of(file))).spliterator(), false)
                .<JsonNode>map(JsonMapper.shared()::valueToTree)
                .filter((resource) -> resource.path("kind").asString().equals(kind))
                .findFirst()
                .orElseThrow();
    }
}
