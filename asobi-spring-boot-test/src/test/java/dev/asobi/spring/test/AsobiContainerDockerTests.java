package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.Container;
import com.github.dockerjava.api.model.Network;
import dev.asobi.spring.test.internal.RawClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.ContainerLaunchException;

@EnabledIf(
        value = "imagesArePulled",
        disabledReason = "Needs Docker, with ghcr.io/widgrensit/asobi and postgres:16 pulled")
class AsobiContainerDockerTests {

    static boolean imagesArePulled() {
        return new AsobiContainer().isAvailable();
    }

    @Test
    void servesPlayersTheMomentItHasStartedAndLeavesNothingBehind() {
        List<String> before = containersAndNetworks();
        try (AsobiContainer asobi = AsobiContainer.demo()) {
            asobi.start();
            assertThat(register(asobi)).isEqualTo(200);
            assertThat(containersAndNetworks()).hasSize(before.size() + 3);
        }
        assertThat(containersAndNetworks()).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void startsAgainWithAnEmptyDatabase() {
        try (AsobiContainer asobi = AsobiContainer.demo()) {
            asobi.start();
            assertThat(register(asobi)).isEqualTo(200);
            asobi.stop();
            asobi.start();
            assertThat(register(asobi)).isEqualTo(200);
        }
    }

    @Test
    void aBrokenGameFailsWithTheServersLogAndLeavesNothingBehind(@TempDir Path game) throws IOException {
        Files.writeString(game.resolve("config.lua"), "return {{{");
        List<String> before = containersAndNetworks();
        try (AsobiContainer asobi = new AsobiContainer().withGame(game)) {
            assertThatExceptionOfType(ContainerLaunchException.class)
                    .isThrownBy(asobi::start)
                    .withMessageContainingAll(
                            "Asobi did not start: The server exited", "game_config_failed", "syntax error");
            assertThat(containersAndNetworks()).containsExactlyInAnyOrderElementsOf(before);
        }
    }

    @Test
    void isNotAvailableWithoutEitherImage() {
        assertThat(new AsobiContainer("localhost/never-pulled:1").isAvailable()).isFalse();
        assertThat(new AsobiContainer()
                        .withPostgresImage("localhost/never-pulled:1")
                        .isAvailable())
                .isFalse();
    }

    private static int register(AsobiContainer asobi) {
        return RawClient.post(
                        asobi.getUrl() + "/api/v1/auth/register",
                        "",
                        Map.of("username", "ada", "password", "correct horse"))
                .statusCode();
    }

    private static List<String> containersAndNetworks() {
        DockerClient docker = DockerClientFactory.instance().client();
        Map<String, String> ours =
                Map.of(DockerClientFactory.TESTCONTAINERS_SESSION_ID_LABEL, DockerClientFactory.SESSION_ID);
        return Stream.concat(
                        docker.listContainersCmd().withShowAll(true).withLabelFilter(ours).exec().stream()
                                .map(Container::getId),
                        docker.listNetworksCmd().exec().stream()
                                .filter(network -> network.getLabels() != null
                                        && network.getLabels().entrySet().containsAll(ours.entrySet()))
                                .map(Network::getId))
                .toList();
    }
}
