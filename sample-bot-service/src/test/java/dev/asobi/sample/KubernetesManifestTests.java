package dev.asobi.sample;

import static dev.asobi.sample.RunningSample.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the sample with the environment and the probes that {@code kubernetes.yaml} gives its second pod. */
class KubernetesManifestTests {

    @AutoClose
    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().addressLimits(false).start();

    @Test
    void aPodRunsItsShardAndLosesOnlyReadinessWithTheServer(@TempDir Path volume) throws IOException {
        JsonNode statefulSet = statefulSet();
        JsonNode container = statefulSet.at("/spec/template/spec/containers/0");
        Map<String, Object> variables = new HashMap<>();
        container
                .path("env")
                .forEach((variable) -> variables.put(variable.path("name").asString(), valueOf(variable)));
        assertThat(variables)
                .containsEntry(
                        "ASOBI_SHARD_COUNT", statefulSet.at("/spec/replicas").asString())
                .containsEntry(
                        "MANAGEMENT_SERVER_PORT",
                        container.at("/ports/0/containerPort").asString());
        variables.replace("ASOBI_URL", this.server.url());
        variables.replace("ASOBI_TOKENSTORE_DIRECTORY", volume.resolve("tokens").toString());
        variables.replace("MANAGEMENT_SERVER_ADDRESS", "127.0.0.1");
        variables.replace("MANAGEMENT_SERVER_PORT", "0");

        try (RunningSample sample = new RunningSample(
                Map.of(
                        "asobi.fleets.sheep.size",
                        "3",
                        "sample.secrets-file",
                        volume.resolve("unused").toString()),
                (context) -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("pod-systemEnvironment", variables)))) {
            sample.awaitHealth();
            assertThat(sample.bean(AsobiFleets.class).all())
                    .flatExtracting(AsobiFleet::bots)
                    .extracting(AsobiClient::name)
                    .containsExactlyInAnyOrder("wolves-1", "sheep-1");
            assertThat(this.server.state().playerId("shepherd-1")).isPresent();
            assertThat(volume.resolve("tokens")).isNotEmptyDirectory();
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

    private static String valueOf(JsonNode variable) {
        if (variable.at("/valueFrom/fieldRef/fieldPath").asString().contains("pod-index")) {
            return "1";
        }
        return variable.path("value").asString("from-the-secret");
    }

    private static JsonNode statefulSet() throws IOException {
        return StreamSupport.stream(
                        new Yaml()
                                .loadAll(Files.readString(Path.of("kubernetes.yaml")))
                                .spliterator(),
                        false)
                .<JsonNode>map(JsonMapper.shared()::valueToTree)
                .filter((resource) -> resource.path("kind").asString().equals("StatefulSet"))
                .findFirst()
                .orElseThrow();
    }
}
