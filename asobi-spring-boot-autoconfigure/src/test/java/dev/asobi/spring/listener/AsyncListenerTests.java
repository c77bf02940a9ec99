package dev.asobi.spring.listener;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.protocol.AsobiException;
import io.micrometer.core.instrument.Timer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** Methods whose work goes on after they return, and the observation of a listener. */
class AsyncListenerTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private AsobiClient client;

    private Work work;

    private void start(Class<?> bean, String... properties) {
        this.client = this.clients.ready(List.of(Work.class, bean), properties);
        this.work = this.clients.contextOf(this.client).getBean(Work.class);
    }

    private void push(String type, int number) {
        this.clients.server().push(this.client.playerId(), type, Map.of("number", number));
        this.clients.pass(0);
    }

    private Timer timer(String name, String... tags) {
        return this.clients.meters(this.client).get(name).tags(tags).timer();
    }

    @ParameterizedTest
    @ValueSource(strings = {"world.stage", "world.mono"})
    void theLaneGoesOnAndALaterFailureReachesTheHandler(String topic) {
        start(Listeners.class);
        push(topic, 1);
        push(topic, 2);
        this.clients.pass(3);
        assertThat(this.work.begun).hasSize(2);
        assertThat(this.work.failures).isEmpty();

        IOException failure = new IOException();
        this.work.begun.get(1).completeExceptionally(failure);
        this.work.begun.get(0).complete("done");
        this.clients.pass(0);
        assertThat(this.work.failures).singleElement().satisfies((failed) -> {
            assertThat(failed.cause()).isSameAs(failure);
            assertThat(failed.topic()).isEqualTo(topic);
            assertThat(failed.frame().payload().as(Map.class)).isEqualTo(Map.of("number", 2));
            assertThat("world." + failed.method().getName()).isEqualTo(topic);
        });
        assertThat(timer("asobi.listener", "topic", topic, "outcome", "error").totalTime(TimeUnit.SECONDS))
                .isEqualTo(3);
        assertThat(timer("asobi.listener", "topic", topic, "outcome", "success").count())
                .isOne();
    }

    @Test
    void aThrowIsReportedAndANullIsDone() {
        start(Listeners.class);
        push("world.nothing", 1);
        push("world.thrown", 1);
        assertThat(this.work.failures)
                .extracting(AsobiErrorHandler.Failure::topic)
                .containsExactly("world.thrown");
    }

    @Test
    void unfinishedCallsAreBoundedAndTheDroppedEventIsHandedOver() {
        start(Listeners.class, "asobi.lanes.capacity=16");
        for (int i = 0; i <= 16; i++) {
            push("world.stage", i);
        }
        assertThat(this.work.begun).hasSize(16);
        assertThat(this.work.failures).singleElement().satisfies((failed) -> {
            assertThat(((AsobiException) failed.cause()).code()).isEqualTo("lane_full");
            assertThat(failed.frame().payload().as(Map.class)).isEqualTo(Map.of("number", 16));
        });
        this.work.begun.get(0).complete("done");
        push("world.stage", 17);
        assertThat(this.work.begun).hasSize(17);
    }

    @Test
    void aScheduleSkipsBeatsUntilItsResultIsComplete() {
        start(Schedule.class);
        this.clients.pass(5);
        assertThat(this.work.begun).hasSize(1);
        this.work.begun.get(0).completeExceptionally(new IOException());
        this.clients.pass(5);
        assertThat(this.work.begun).hasSize(2);
        assertThat(this.work.failures).singleElement().satisfies((failed) -> {
            assertThat(failed.topic()).isEqualTo("scheduled");
            assertThat(failed.frame()).isNull();
        });
    }

    @Test
    void onlyAListenerThatAsksIsObservedAndItsObservationLastsAsLongAsItsWork() {
        start(Observing.class);
        List<String> within = this.clients.contextOf(this.client).getBean(Observing.class).within;
        push("world.plain", 1);
        push("world.throwing", 1);
        push("world.later", 1);
        assertThat(within).containsExactly("none", "asobi.listener.call", "asobi.listener.call");
        assertThat(timer("asobi.listener.call", "topic", "world.throwing", "error", "IllegalStateException")
                        .getId()
                        .getTag("method"))
                .isEqualTo("Observing.throwing");
        assertThat(this.clients.meters(this.client).find("asobi.listener.call").timers())
                .hasSize(1);
        this.work.begun.get(0).completeExceptionally(new IOException());
        this.clients.pass(0);
        assertThat(timer("asobi.listener.call", "topic", "world.later", "client", "default", "error", "IOException")
                        .count())
                .isOne();
    }

    static class Work implements AsobiErrorHandler.Detailed {

        final List<CompletableFuture<String>> begun = new CopyOnWriteArrayList<>();

        final List<Failure> failures = new CopyOnWriteArrayList<>();

        /** Returns a dependent stage, which wraps its failure as most stages do. */
        CompletableFuture<String> begin() {
            CompletableFuture<String> future = new CompletableFuture<>();
            this.begun.add(future);
            return future.thenApply(String::strip);
        }

        @Override
        public void handle(Failure failure) {
            this.failures.add(failure);
        }
    }

    record Listeners(Work work) {

        @AsobiListener("world.stage")
        CompletionStage<String> stage() {
            return this.work.begin();
        }

        @AsobiListener("world.mono")
        Mono<String> mono() {
            return Mono.fromFuture(this.work::begin);
        }

        @AsobiListener("world.nothing")
        Mono<Void> nothing() {
            return null;
        }

        @AsobiListener("world.thrown")
        CompletionStage<Void> thrown() {
            throw new IllegalStateException();
        }
    }

    record Schedule(Work work) {

        @AsobiScheduled("1s")
        CompletableFuture<String> beat() {
            return this.work.begin();
        }
    }

    static class Observing {

        final List<String> within = new CopyOnWriteArrayList<>();

        private final Work work;

        private final ObservationRegistry registry;

        Observing(Work work, ObservationRegistry registry) {
            this.work = work;
            this.registry = registry;
        }

        @AsobiListener("world.plain")
        void plain() {
            Observation current = this.registry.getCurrentObservation();
            this.within.add((current != null) ? current.getContext().getName() : "none");
        }

        @AsobiListener(value = "world.throwing", observed = true)
        void throwing() {
            plain();
            throw new IllegalStateException();
        }

        @AsobiListener(value = "world.later", observed = true)
        CompletionStage<String> later() {
            plain();
            return this.work.begin();
        }
    }
}
