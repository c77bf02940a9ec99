package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.await;
import static dev.asobi.spring.client.Clients.result;
import static dev.asobi.spring.client.Clients.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is waited for, or given up, while the lane or the socket is busy. */
class WaitingTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final EmbeddedAsobiServer server = this.clients.server();

    @Test
    void aListenerCanWaitForAnEntityToChange() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow");
        step(client, Map.of("x", 300));
        CompletableFuture<Double> x = CompletableFuture.supplyAsync(
                () -> {
                    CompletableFuture<GameEntity> changed = client.next("entity.changed", GameEntity.class);
                    client.world().input(Map.of("dx", 4));
                    return result(changed).x();
                },
                client.lane());
        await().until(x::isDone);
        assertThat(x.join()).isEqualTo(304);
    }

    @Test
    void whatIsAlreadyInViewDoesNotAppear() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow");
        step(client, Map.of("dx", 1));
        CompletableFuture<GameEntity> appeared = client.next("entity.appeared", GameEntity.class);
        step(client, Map.of("dx", 1));
        AsobiClient newcomer = this.clients.ready("asobi.join.world=meadow");
        assertThat(result(appeared).id()).isEqualTo(newcomer.playerId());
    }

    @Test
    void aCallCancelledWhileTheClientReconnectsIsNeverSent() {
        this.server.rpc("quests.claim", (call) -> Map.of());
        AsobiClient client = this.clients.ready("asobi.reconnect.initial-delay=1s", "asobi.reconnect.max-delay=1s");
        CompletableFuture<AsobiStateEvent> lost = client.next("client.state", AsobiStateEvent.class);
        this.server.faults().cut(client.playerId());
        result(lost);
        client.rpc("quests.claim", Map.of("which", "cancelled"), Void.class).cancel(false);
        client.world().create("meadow").cancel(false);
        result(client.rpc("quests.claim", Map.of("which", "wanted"), Void.class));
        assertThat(this.server.traffic().frames(client.playerId(), "rpc.call"))
                .extracting((frame) -> frame.payload().at("/params/which").asString())
                .containsExactly("wanted");
        assertThat(this.server.state().joins()).isZero();
    }

    @Test
    void anAnswerAfterItsTimeoutStillPlacesThePlayerAsItAsked() {
        AsobiClient client = this.clients.ready("asobi.request-timeout=2s");
        this.server.faults().goSilent(client.playerId());
        assertThat(Clients.failure(client.world().findOrCreate("meadow"))).isInstanceOf(AsobiTimeoutException.class);
        this.server.faults().resume();
        await().until(() -> client.status().place() != null);
        Clients.awaitReturn(client, this.server::restart);
        assertThat(client.status().place().mode()).as("found again by its mode").isEqualTo("meadow");
    }

    @Test
    void schedulesRunOnWhileAcksAreLate() {
        AsobiClient client =
                this.clients.ready(List.of(Walker.class), "asobi.join.world=meadow", "asobi.health.max-ack-lag=600ms");
        this.server.faults().delayAcks(Duration.ofSeconds(3));
        await().until(() -> client.status().pendingInputs() > 30);
        assertThat(client.status().problem()).contains("unacknowledged");
        this.server.faults().delayAcks(Duration.ZERO);
        Clients.awaitReady(client);
        assertThat(this.server.state().joins()).isEqualTo(1);
    }

    static class Walker {

        @AsobiScheduled("50ms")
        void walk(AsobiClient me) {
            me.world().input(Map.of("dx", 1));
        }
    }
}
