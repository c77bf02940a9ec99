package dev.asobi.spring.listener;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.routine.Routine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Events that have left the lane, and wait for a routine or a future, count towards the limit of all lanes. */
class SharedLaneLimitTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    @ParameterizedTest
    @ValueSource(strings = {"game.routine", "game.future"})
    void eventsPastTheLimitAreDroppedUntilTheOthersAreDone(String topic) {
        AsobiClient client = this.clients.ready(List.of(Slow.class), "asobi.lanes.max-total-size=100KB");
        Slow slow = this.clients.contextOf(client).getBean(Slow.class);

        push(client, topic, 20);
        assertThat(slow.failures)
                .hasSizeBetween(12, 13)
                .allMatch((text) -> text.contains("asobi.lanes.max-total-size"));

        slow.failures.clear();
        slow.gate.complete(null);
        this.clients.server().advance(Duration.ofSeconds(1));
        slow.gate = new CompletableFuture<>();
        push(client, topic, 7);
        assertThat(slow.failures).isEmpty();
        slow.gate.complete(null);
    }

    private void push(AsobiClient client, String topic, int events) {
        for (int event = 0; event < events; event++) {
            this.clients.server().push(client.playerId(), topic, Map.of("text", "x".repeat(10_000)));
            this.clients.server().advance(Duration.ofMillis(10));
        }
    }

    static class Slow implements AsobiErrorHandler {

        final List<String> failures = new CopyOnWriteArrayList<>();

        volatile CompletableFuture<Void> gate = new CompletableFuture<>();

        @AsobiListener("game.routine")
        void routine(Routine r) {
            r.await(this.gate);
        }

        @AsobiListener("game.future")
        CompletableFuture<?> future() {
            return this.gate;
        }

        @Override
        public void handle(AsobiClient client, String topic, Throwable failure) {
            this.failures.add(failure.toString());
        }
    }
}
