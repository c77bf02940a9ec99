package dev.asobi.spring.actuate;

import static dev.asobi.spring.client.Clients.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.autoconfigure.AsobiOpsAutoConfiguration;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.ops.AsobiOps;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpMethod;

class ServerHealthTests {

    @RegisterExtension
    final Clients clients =
            new Clients((builder) -> builder.addressLimits(false).opsSecret("right-secret"));

    @TempDir
    Path secrets;

    private static Health health(ConfigurableApplicationContext context) {
        return context.getBean("asobiHealthIndicator", HealthIndicator.class).health();
    }

    private static double up(ConfigurableApplicationContext context) {
        return context.getBean(MeterRegistry.class)
                .get("asobi.server.up")
                .gauge()
                .value();
    }

    private ConfigurableApplicationContext start(String setting) {
        return this.clients.start(
                List.of(WithOps.class), "spring.config.import=configtree:" + this.secrets + "/", setting);
    }

    @ParameterizedTest
    @CsvSource({"asobi.ops.secret, asobi.wire=json", "ops-secret, asobi.ops.secret=${ops-secret}"})
    void aRefusedSecretShowsUntilItsFileIsReplaced(String file, String setting) throws IOException {
        Files.writeString(this.secrets.resolve(file), "wrong-secret\n");
        ConfigurableApplicationContext context = start(setting);
        await().untilAsserted(() -> assertThat(health(context).toString())
                .contains("DOWN", "asobi.ops.secret is not")
                .doesNotContain("wrong-secret"));
        assertThat(up(context)).isZero();
        Files.writeString(this.secrets.resolve(file), "right-secret\r\n");
        assertThat(context.getBean(AsobiOps.class).stats()).isNotNull();
        await().until(() -> health(context).getStatus().equals(Status.UP));
        assertThat(up(context)).isOne();
    }

    @Test
    void aNewSecretWaitsUntilTheServerHasIt() throws IOException {
        Files.writeString(this.secrets.resolve("asobi.ops.secret"), "right-secret");
        AsobiOps ops = start("asobi.wire=json").getBean(AsobiOps.class);
        Files.writeString(this.secrets.resolve("asobi.ops.secret"), "next-secret");
        assertThat(ops.stats()).isNotNull();
        assertThatThrownBy(() -> ops.action(HttpMethod.POST, "quests", "undeclared", Map.of()))
                .hasMessageContaining("forbidden");
        assertThat(ops.stats()).isNotNull();
    }

    @Test
    void aRefusedSecretShowsBesideAReadyClient() {
        ConfigurableApplicationContext context =
                this.clients.contextOf(this.clients.ready("asobi.ops.secret=wrong-secret"));
        await().until(() -> health(context).getStatus().equals(Status.DOWN));
    }

    @Test
    void healthAnswersWhileTheServerDoesNot() throws IOException {
        try (ServerSocket frozen = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            ConfigurableApplicationContext context = this.clients.start(
                    List.of(),
                    "asobi.url=http://127.0.0.1:" + frozen.getLocalPort(),
                    "asobi.ops.secret=right-secret",
                    "asobi.request-timeout=30s");
            assertThat(health(context).toString()).contains("DOWN", "has not answered yet");
            assertThat(up(context)).isZero();
        }
    }

    @ImportAutoConfiguration(AsobiOpsAutoConfiguration.class)
    static class WithOps {}
}
