package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;

/**
 * Times a full-size fleet against stock limits, for the docs. It takes minutes, so only {@code benchmarks/run fleet}
 * runs it.
 */
class FleetFigures {

    private static final int BOTS = 100;

    private static final Duration PATIENCE = Duration.ofMinutes(4);

    @RegisterExtension
    final Clients clients = new Clients(UnaryOperator.identity());

    private final EmbeddedAsobiServer server = this.clients.server();

    private final Map<String, Duration> figures = new LinkedHashMap<>();

    @Test
    void measure(@TempDir Path store) {
        long start = System.nanoTime();
        ConfigurableApplicationContext first = start(store);
        first.getBean(AsobiFleet.class).awaitReady(PATIENCE);
        note("new bots ready", start);
        first.close();
        pass(Duration.ofSeconds(3));

        start = System.nanoTime();
        ConfigurableApplicationContext second = start(store);
        AsobiFleet fleet = second.getBean(AsobiFleet.class);
        fleet.awaitReady(PATIENCE);
        note("restarted with a token store", start);

        recover("every socket cut", fleet, this.server.faults()::cutAll);
        recover("server restarted", fleet, this.server::restart);
        recover("server away for a minute", fleet, () -> {
            this.server.stop();
            pass(Duration.ofMinutes(1));
            this.server.start();
        });

        Trouble trouble = second.getBean(Trouble.class);
        trouble.started = true;
        await().atMost(PATIENCE).until(() -> fleet.readyCount() < BOTS);
        pass(Duration.ofSeconds(10));
        int ready = fleet.readyCount();
        awaitAcks(fleet.bots().subList(1, BOTS));
        trouble.release.countDown();

        this.figures.forEach(
                (what, took) -> System.out.printf(Locale.ROOT, "%-30s %5.1f s%n", what, took.toMillis() / 1000.0));
        System.out.println("ready while one bot hangs and one throws: " + ready + "; refusals: "
                + this.server.state().refusals());
        assertThat(ready).isEqualTo(BOTS - 1);
        assertThat(this.server.state().refusals()).doesNotContainKeys("join_rate_limited", "rate_limited");
    }

    private ConfigurableApplicationContext start(Path store) {
        return this.clients.start(
                List.of(Trouble.class),
                "asobi.limits.connects=55",
                "asobi.limits.logins=4.5",
                "asobi.limits.registrations=2.7",
                "asobi.reconnect.initial-delay=250ms",
                "asobi.reconnect.max-delay=5s",
                "asobi.token-store.directory=" + store,
                "asobi.fleets.wolves.size=" + BOTS,
                "asobi.fleets.wolves.secret=pack-secret",
                "asobi.fleets.wolves.join.world=meadow");
    }

    private void recover(String what, AsobiFleet fleet, Runnable fault) {
        pass(Duration.ofSeconds(10));
        long connects = this.server.state().connects();
        fault.run();
        long start = System.nanoTime();
        await().atMost(PATIENCE).until(() -> this.server.state().connects() >= connects + BOTS);
        fleet.awaitReady(PATIENCE);
        awaitAcks(fleet.bots());
        note(what, start);
    }

    private static void awaitAcks(List<AsobiClient> bots) {
        List<CompletableFuture<WorldAck>> acks = bots.stream()
                .map((bot) -> bot.next("world.ack", WorldAck.class))
                .toList();
        acks.forEach(Clients::result);
    }

    private void note(String what, long start) {
        this.figures.put(what, Duration.ofNanos(System.nanoTime() - start));
    }

    /** Lets time pass: here it is part of what is measured. */
    private static void pass(Duration time) {
        new CompletableFuture<>()
                .completeOnTimeout(null, time.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    static class Trouble {

        final CountDownLatch release = new CountDownLatch(1);

        volatile boolean started;

        @AsobiScheduled(value = "250ms", fleet = "wolves")
        void walk(AsobiClient bot) throws InterruptedException {
            bot.world().input(Map.of("x", ThreadLocalRandom.current().nextInt(250, 350)));
            if (this.started && bot.name().equals("wolves-0")) {
                this.release.await();
            }
            Assert.state(!this.started || !bot.name().equals("wolves-1"), "This bot throws");
        }
    }
}
