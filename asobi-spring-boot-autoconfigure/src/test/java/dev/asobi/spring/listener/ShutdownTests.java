package dev.asobi.spring.listener;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Mono;

/** What becomes of listeners' work when the application stops. */
class ShutdownTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final EmbeddedAsobiServer server = this.clients.server();

    private ConfigurableApplicationContext context;

    private AsobiClient client;

    private Service service;

    private void start(String limit) {
        this.context = this.clients.start(
                (context) -> {
                    TestPropertyValues.of("spring.lifecycle.timeout-per-shutdown-phase=" + limit)
                            .applyTo(context);
                },
                List.of(Service.class),
                Clients.newPlayer());
        this.client = Clients.awaitReady(this.context.getBean(AsobiClient.class));
        this.service = this.context.getBean(Service.class);
    }

    private void push(String topic, int count) {
        IntStream.range(0, count)
                .forEach((number) -> this.server.push(this.client.playerId(), topic, Map.of("number", number)));
        this.server.advance(Duration.ofMillis(50));
    }

    private Duration timeOf(Runnable step) {
        Instant start = this.server.clock().instant();
        step.run();
        return Duration.between(start, this.server.clock().instant());
    }

    @Test
    void withNothingUnderWayItIsInstant() {
        start("30s");
        assertThat(timeOf(this.context::close)).isLessThan(Duration.ofMillis(100));
    }

    @ParameterizedTest
    @ValueSource(strings = {"world.blocking", "world.routine"})
    void everyEventThatWasReceivedIsHandled(String topic) {
        start("60s");
        push(topic, 200);
        assertThat(timeOf(this.context::close)).isLessThan(Duration.ofSeconds(21));
        assertThat(this.service.handled).hasSize(200).isSorted();
        assertThat(this.service.failures).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"world.blocking", "world.routine"})
    void atTheLimitEachEventIsEitherHandledOrReported(String topic) {
        start("10s");
        push(topic, 200);
        assertThat(timeOf(this.context::close)).isBetween(Duration.ofSeconds(8), Duration.ofMillis(9500));
        assertThat(this.service.handled).hasSizeBetween(75, 85);
        assertThat(Stream.concat(this.service.handled.stream(), reported().stream()))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 200).boxed().toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"world.future", "world.mono"})
    void aResultIsWaitedForAndNoNewEventIsTaken(String topic) {
        start("30s");
        push(topic, 1);
        String player = this.client.playerId();
        Scheduler scheduler = schedulerOf(this.client);
        scheduler.schedule(
                () -> this.server.push(player, "world.blocking", Map.of("number", 7)), Duration.ofSeconds(1));
        scheduler.schedule(() -> this.service.result.complete(null), Duration.ofSeconds(10));
        assertThat(timeOf(this.context::close)).isBetween(Duration.ofSeconds(10), Duration.ofSeconds(12));
        assertThat(this.service.result).isCompleted();
        assertThat(this.service.handled).isEmpty();
        assertThat(this.service.failures).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"world.future", "world.mono"})
    void atTheLimitAResultIsCancelledAndReported(String topic) {
        start("10s");
        push(topic, 1);
        this.context.close();
        assertThat(this.service.result).isCancelled();
        assertThat(reported()).containsExactly(0);
    }

    @Test
    void eventsBehindAListenerThatNeverReturnsAreReported() {
        start("10s");
        push("world.stuck", 3);
        assertThat(timeOf(this.context::close)).isLessThan(Duration.ofSeconds(10));
        assertThat(reported()).containsExactly(1, 2);
    }

    @Test
    void listenersWorkAgainAfterAStopThatRanOutOfTime() {
        start("1s");
        push("world.routine", 20);
        this.context.stop();
        assertThat(reported()).isNotEmpty();
        this.service.handled.clear();
        this.context.start();
        Clients.awaitReady(this.client);
        push("world.routine", 2);
        this.server.advance(Duration.ofSeconds(1));
        assertThat(this.service.handled).containsExactly(0, 1);
    }

    private List<Integer> reported() {
        assertThat(this.service.failures)
                .allSatisfy((failure) ->
                        assertThat(((AsobiException) failure.cause()).code()).isEqualTo("shutdown"));
        return this.service.failures.stream()
                .map((failure) -> failure.frame().payload().as(Numbered.class).number())
                .toList();
    }

    private static Scheduler schedulerOf(AsobiClient client) {
        return ((DefaultAsobiClient) client).environment().scheduler();
    }

    record Numbered(int number) {}

    static class Service implements AsobiErrorHandler.Detailed, DisposableBean {

        private static final Duration WORK = Duration.ofMillis(100);

        final List<Integer> handled = new CopyOnWriteArrayList<>();

        final List<Failure> failures = new CopyOnWriteArrayList<>();

        final CompletableFuture<Void> result = new CompletableFuture<>();

        private volatile boolean closed;

        @AsobiListener("world.blocking")
        void blocking(AsobiClient client, Numbered event) throws Exception {
            schedulerOf(client)
                    .newFuture()
                    .completeOnTimeout(null, WORK.toMillis(), TimeUnit.MILLISECONDS)
                    .get();
            this.handled.add(event.number());
        }

        @AsobiListener("world.routine")
        void routine(Routine routine, Numbered event) {
            routine.sleep(WORK);
            this.handled.add(event.number());
        }

        @AsobiListener("world.future")
        CompletableFuture<Void> future() {
            return this.result;
        }

        @AsobiListener("world.mono")
        Mono<Void> mono() {
            return Mono.fromFuture(this.result);
        }

        @AsobiListener("world.stuck")
        void stuck(AsobiClient client) {
            schedulerOf(client).newFuture().join();
        }

        @Override
        public void handle(Failure failure) {
            if (!this.closed) {
                this.failures.add(failure);
            }
        }

        @Override
        public void destroy() {
            this.closed = true;
        }
    }
}
