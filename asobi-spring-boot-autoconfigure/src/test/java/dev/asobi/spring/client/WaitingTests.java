package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.result;
import static dev.asobi.spring.client.Clients.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is waited for, or given up, while the lane or the socket is busy. */
class WaitingTests {

    @RegisterExtension
    final Clients clients = new Clients();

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
        assertThat(result(x)).isEqualTo(304);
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

    @Test
    void noObservationHandlerRunsUnderTheClientsLock() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow");
        List<Boolean> lockWasFree = new CopyOnWriteArrayList<>();
        this.clients
                .contextOf(client)
                .getBean(ObservationRegistry.class)
                .observationConfig()
                .observationHandler(new ObservationHandler<>() {
                    @Override
                    public void onStart(Observation.Context context) {
                        lockWasFree.add(CompletableFuture.supplyAsync(() -> client.status() != null)
                                .completeOnTimeout(false, 5, TimeUnit.SECONDS)
                                .join());
                    }

                    @Override
                    public boolean supportsContext(Observation.Context context) {
                        return context.getName().equals("asobi.request");
                    }
                });
        result(client.world().list());
        this.clients.cutAndAwaitReturn(client);
        await().untilAsserted(
                        () -> assertThat(lockWasFree).hasSizeGreaterThan(1).containsOnly(true));
    }

    static class Walker {

        @AsobiScheduled("50ms")
        void walk(AsobiClient me) {
            me.world().input(Map.of("dx", 1));
        }
    }
}
