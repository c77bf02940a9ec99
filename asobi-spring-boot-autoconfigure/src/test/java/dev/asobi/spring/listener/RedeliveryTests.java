package dev.asobi.spring.listener;

import static dev.asobi.spring.client.Clients.await;
import static dev.asobi.spring.client.Clients.failure;
import static dev.asobi.spring.client.Clients.result;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.PlayState;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.routine.Routine;
import io.micrometer.core.instrument.Gauge;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RedeliveryTests {

    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void aKeptEventReachesListenersButNoWaiter() {
        AsobiClient client = this.clients.ready(List.of(Rewards.class));
        Rewards rewards = this.clients.contextOf(client).getBean(Rewards.class);
        this.clients
                .server()
                .push(
                        client.playerId(),
                        "module.event",
                        Map.of("event", "quests.completed", "data", Map.of("gold", 25)));
        await().until(() -> !rewards.kept.isEmpty());
        AsobiFrame frame = rewards.kept.get(0);
        CompletableFuture<GameData> next = client.next("quests.completed", GameData.class);
        result(client.redeliver(frame.type(), frame.payload().json().toString()));
        assertThat(rewards.paid).containsExactly(25);
        assertThat(rewards.kept).hasSize(1);
        assertThat(next).isNotDone();
    }

    @Test
    void anEventThatNoListenerGetsFailsItsFuture() {
        AsobiClient client = this.clients.ready(List.of(Rewards.class), "asobi.lanes.capacity=4");
        assertThat(List.of("", "{", "{} {}", "{},\"type\":\"quests.completed\""))
                .allSatisfy((json) -> assertThat(failure(client.redeliver("quests.completed", json))
                                .code())
                        .isEqualTo("invalid_payload"));
        assertThat(failure(client.redeliver("quests.failed", "{}")).code()).isEqualTo("no_listener");
        PlayState play = ((DefaultAsobiClient) client).runner().play();
        play.setStandby(true);
        assertThat(failure(client.redeliver("quests.completed", "{}")).code()).isEqualTo("standby");
        play.setStandby(false);
        CompletableFuture<Void> release = holdLane(client);
        for (int i = 0; i < 4; i++) {
            client.redeliver("quests.slow", "{}");
        }
        assertThat(failure(client.redeliver("quests.slow", "{}")).code()).isEqualTo("lane_full");
        this.clients.contextOf(client).getBean(Rewards.class).database.complete(true);
        release.complete(null);
        await().until(() ->
                this.clients.meters(client).get("asobi.events.waiting").gauge().value() == 0);
        client.close();
        assertThat(failure(client.redeliver("quests.completed", "{}")).code()).isEqualTo("closed");
        assertThat(this.clients.contextOf(client).getBean(Rewards.class).kept).isEmpty();
    }

    @Test
    void aShutdownThatRunsOutOfTimeLeavesTheEventWithItsCaller() {
        AsobiClient client = this.clients.ready(List.of(Rewards.class));
        CompletableFuture<Void> release = holdLane(client);
        CompletableFuture<Void> redelivered = client.redeliver("quests.completed", "{}");
        ((DefaultAsobiClient) client).runner().cancel();
        release.complete(null);
        assertThat(failure(redelivered).code()).isEqualTo("closed");
        assertThat(this.clients.contextOf(client).getBean(Rewards.class).kept).isEmpty();
    }

    @Test
    void theGaugeCountsEventsOnTheLaneAndBehindARoutine() {
        AsobiClient client = this.clients.ready(List.of(Rewards.class));
        Gauge waiting = this.clients.meters(client).get("asobi.events.waiting").gauge();
        CompletableFuture<Void> release = holdLane(client);
        for (int i = 0; i < 5; i++) {
            this.clients.server().push(client.playerId(), "quests.slow", Map.of());
        }
        await().until(() -> waiting.value() == 5);
        release.complete(null);
        result(CompletableFuture.runAsync(() -> {}, client.lane()));
        assertThat(waiting.value()).isEqualTo(4);
        this.clients.contextOf(client).getBean(Rewards.class).database.complete(true);
        await().until(() -> waiting.value() == 0);
    }

    private static CompletableFuture<Void> holdLane(AsobiClient client) {
        CompletableFuture<Void> held = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        client.lane().execute(() -> {
            held.complete(null);
            result(release);
        });
        result(held);
        return release;
    }

    record Reward(int gold) {}

    static class Rewards implements AsobiErrorHandler.Detailed {

        final List<AsobiFrame> kept = new CopyOnWriteArrayList<>();

        final List<Integer> paid = new CopyOnWriteArrayList<>();

        final CompletableFuture<Boolean> database = new CompletableFuture<>();

        @AsobiListener("quests.completed")
        void pay(Reward reward) {
            if (this.kept.isEmpty()) {
                throw new IllegalStateException("The database is down");
            }
            this.paid.add(reward.gold());
        }

        @AsobiListener("quests.slow")
        void slow(Routine routine) {
            routine.await(this.database);
        }

        @Override
        public void handle(Failure failure) {
            this.kept.add(requireNonNull(failure.frame()));
        }
    }
}
