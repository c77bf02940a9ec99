package dev.asobi.spring.listener;

import static dev.asobi.spring.client.Clients.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.routine.Routine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import reactor.core.publisher.Mono;

class RetryableListenerTests {

    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void onlyTheLastFailureReachesTheErrorHandler() {
        AsobiClient own = this.clients.ready(
                List.of(Enabled.class, Attempts.class, Own.class, Wolf.class),
                "asobi.fleets.wolves.size=1",
                "asobi.fleets.wolves.secret=pack");
        ConfigurableApplicationContext context = this.clients.contextOf(own);
        AsobiClient bot =
                Clients.awaitReady(context.getBean(AsobiFleet.class).bots().get(0));
        List<String> log = context.getBean(Attempts.class).log;
        Map.of("own.plain", own, "own.mono", own, "own.routine", own, "bot.plain", bot)
                .forEach((topic, client) -> {
                    log.clear();
                    this.clients.server().push(client.playerId(), topic, Map.of());
                    await().until(() -> log.stream().anyMatch((line) -> line.startsWith(topic)));
                    assertThat(log).containsExactly("attempt", "attempt", "attempt", topic + ": down");
                });
    }

    @Test
    void aRetryThatWouldNotWorkFailsStartUp() {
        assertThatThrownBy(() -> this.clients.client(List.of(Attempts.class, Own.class)))
                .hasMessageContaining("needs @EnableResilientMethods");
        assertThatThrownBy(() -> this.clients.client(List.of(Enabled.class, Stage.class)))
                .hasMessageContaining("does not see a future");
        assertThatThrownBy(() -> this.clients.client(List.of(Enabled.class, Uncancellable.class)))
                .hasMessageContaining("when it is cancelled");
    }

    @EnableResilientMethods
    static class Enabled {}

    static class Attempts implements AsobiErrorHandler {

        final List<String> log = new CopyOnWriteArrayList<>();

        void fail() {
            this.log.add("attempt");
            throw new IllegalStateException("down");
        }

        @Override
        public void handle(AsobiClient client, String topic, Throwable failure) {
            this.log.add(topic + ": "
                    + NestedExceptionUtils.getMostSpecificCause(failure).getMessage());
        }
    }

    static class Own {

        private final Attempts attempts;

        Own(Attempts attempts) {
            this.attempts = attempts;
        }

        @Retryable(maxRetries = 2, delay = 1)
        @AsobiListener("own.plain")
        void plain() {
            this.attempts.fail();
        }

        @Retryable(maxRetries = 2, delay = 1)
        @AsobiListener("own.mono")
        Mono<?> mono() {
            return Mono.fromRunnable(this.attempts::fail);
        }

        @Retryable(value = Exception.class, maxRetries = 2, delay = 1)
        @AsobiListener("own.routine")
        void routine(Routine routine) {
            this.attempts.fail();
        }
    }

    @AsobiBot("wolves")
    static class Wolf {

        private final Attempts attempts;

        Wolf(Attempts attempts) {
            this.attempts = attempts;
        }

        @Retryable(maxRetries = 2, delay = 1)
        @AsobiListener("bot.plain")
        void plain() {
            this.attempts.fail();
        }
    }

    static class Stage {

        @Retryable
        @AsobiListener("own.stage")
        CompletionStage<?> stage() {
            return CompletableFuture.completedFuture(true);
        }
    }

    @Retryable
    static class Uncancellable {

        @AsobiListener("own.routine")
        void routine(Routine routine) {}
    }
}
