package dev.asobi.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.test.TestPlayer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;

class AsobiServerTests {

    @RegisterExtension
    final Clients clients =
            new Clients((builder) -> builder.addressLimits(false).opsSecret("ops-secret"));

    @Test
    void playsWithNoApplicationContext() {
        String url = this.clients.server().url();
        String password = Clients.PASSWORD;
        List<WorldTick> ticks = new CopyOnWriteArrayList<>();
        try (AsobiServer server = AsobiServer.builder(url)
                .credentials(AsobiCredentials.password("warden", password).orRegister())
                .property("asobi.join.world", "meadow")
                .build()) {
            server.client().on("world.tick", WorldTick.class, ticks::add);
            server.start();
            await().until(() -> !ticks.isEmpty());
        }
        await().until(() -> this.clients.server().state().connectedPlayers().isEmpty());
    }

    @Test
    void hasFleetsOpsAndMoreClientsAndClosesThemAll(@TempDir Path tokens) {
        List<AsobiFrameTap.Event> events = new CopyOnWriteArrayList<>();
        AsobiServer server = AsobiServer.builder(this.clients.server().url())
                .property("asobi.fleets.wolves.size", 2)
                .property("asobi.fleets.wolves.secret", "s3cret")
                .property("asobi.ops.secret", "ops-secret")
                .property("asobi.token-store.directory", tokens.toString())
                .property("asobi.request-timeout", Duration.ofSeconds(20))
                .property("asobi.limits.logins", "0")
                .bean(AsobiFrameTap.class, events::add)
                .build();
        try (server) {
            server.start();
            server.start();
            server.fleets().get("wolves").awaitReady(Duration.ofSeconds(30));
            TestPlayer ada = this.clients.server().newPlayer();
            Clients.result(server.clients()
                    .create(AsobiCredentials.token(ada.accessToken()))
                    .connect());
            assertThat(server.ops().player(ada.id()).username()).isEqualTo(ada.username());
            assertThatIllegalStateException().isThrownBy(server::client).withMessageContaining("asobi.auth");
        }
        assertThat(tokens).isNotEmptyDirectory();
        assertThat(events)
                .filteredOn((event) -> event.kind() == AsobiFrameTap.Kind.CLOSED)
                .hasSize(3);
        assertThatIllegalStateException().isThrownBy(server::start).withMessageContaining("closed");
    }

    @ParameterizedTest
    @CsvSource({
        "asobi.join.wrold, meadow, asobi.join.wrold",
        "join.world, meadow, must begin with 'asobi.'",
        "asobi.join.world, meadow, there is none",
        "asobi.request-timeout, soon, asobi.request-timeout",
        "asobi.enabled, false, asobi.enabled"
    })
    void refusesAPropertyThatCannotWork(String name, String value, String message) {
        assertThatThrownBy(() -> AsobiServer.builder(this.clients.server().url())
                        .property(name, value)
                        .build())
                .hasStackTraceContaining(message);
    }

    @Test
    void refusesABeanThatItWouldIgnore() {
        AsobiServer.Builder builder = AsobiServer.builder(this.clients.server().url());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.bean(String.class, "x"))
                .withMessageContaining("AsobiTokenStore");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.beans(Map.of("socket", "x")))
                .withMessageContaining("asobiWebSocketClient");
    }

    @Test
    void aContextHasOneThatHoldsItsBeans() {
        AsobiClient client = this.clients.client(List.of());
        ConfigurableApplicationContext context = this.clients.contextOf(client);
        AsobiServer server = context.getBean(AsobiServer.class);
        assertThat(server.url()).isEqualTo(this.clients.server().url());
        assertThat(server.client()).isSameAs(client);
        assertThat(server.clients()).isSameAs(context.getBean(AsobiClientFactory.class));
        assertThat(server.fleets()).isSameAs(context.getBean(AsobiFleets.class));
        assertThatIllegalStateException().isThrownBy(server::ops).withMessageContaining("asobi.ops.secret");
    }
}
