package dev.asobi.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.protocol.AsobiException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.util.StringUtils;

/** A shutdown on real threads and sockets. */
class RealTimeShutdownTests {

    @RegisterExtension
    final Clients clients = new Clients();

    private final List<String> failures = new CopyOnWriteArrayList<>();

    private ConfigurableApplicationContext start(String limit, String... properties) {
        return this.clients.start(
                (context) -> {
                    TestPropertyValues.of("spring.lifecycle.timeout-per-shutdown-phase=" + limit)
                            .applyTo(context);
                    context.registerBean(
                            AsobiErrorHandler.class,
                            () -> (client, topic, failure) -> this.failures.add(((AsobiException) failure).code()
                                    + (Thread.currentThread().isInterrupted() ? " while interrupted" : "")));
                },
                List.of(),
                StringUtils.concatenateStringArrays(Clients.newPlayer(), properties));
    }

    @Test
    void aListenerThatBlocksIsInterruptedAtTheLimit() {
        ConfigurableApplicationContext context = start("2s");
        AsobiClient client = Clients.awaitReady(context.getBean(AsobiClient.class));
        CompletableFuture<Void> entered = new CompletableFuture<>();
        client.on("world.work", Map.class, (event) -> {
            entered.complete(null);
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException ex) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(ex);
            }
        });
        this.clients.server().push(client.playerId(), "world.work", Map.of());
        Clients.result(entered);
        context.close();
        assertThat(this.failures).containsExactly("shutdown");
    }

    @Test
    @Tag("slow")
    void springWaitsForTheDrainWhateverItsOwnDefault() {
        ConfigurableApplicationContext context = start("2s");
        // Without Boot's LifecycleAutoConfiguration it is 10 s, whatever the property says.
        context.getBean(DefaultLifecycleProcessor.class).setTimeoutPerShutdownPhase(1);
        AsobiClient client = Clients.awaitReady(context.getBean(AsobiClient.class));
        CompletableFuture<Void> entered = new CompletableFuture<>();
        client.on("world.work", Map.class, (event) -> {
            entered.complete(null);
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException ex) {
                throw new IllegalStateException(ex);
            }
        });
        this.clients.server().push(client.playerId(), "world.work", Map.of());
        Clients.result(entered);

        context.stop();

        assertThat(this.failures).containsExactly("shutdown");
    }

    @Test
    void severalServersDrainAtTheSameTime() {
        ConfigurableApplicationContext context = start(
                "20s",
                "asobi.servers.eu.url=" + this.clients.server().url(),
                "asobi.servers.eu.auth.username=european",
                "asobi.servers.eu.auth.password=" + Clients.PASSWORD,
                "asobi.servers.eu.auth.register=true");
        List<AsobiClient> both = context.getBeansOfType(AsobiServer.class).values().stream()
                .map((server) -> Clients.awaitReady(server.client()))
                .toList();
        assertThat(both).hasSize(2);
        CountDownLatch entered = new CountDownLatch(2);
        List<String> finished = new CopyOnWriteArrayList<>();
        for (AsobiClient client : both) {
            client.on("world.work", Map.class, (event) -> {
                entered.countDown();
                Clients.await()
                        .until(() -> both.stream()
                                .allMatch((each) ->
                                        ((DefaultAsobiClient) each).runner().isDraining()));
                finished.add(client.playerId());
            });
            this.clients.server().push(client.playerId(), "world.work", Map.of());
        }
        Clients.await().until(() -> entered.getCount() == 0);
        context.close();
        assertThat(finished).hasSize(2);
        assertThat(this.failures).isEmpty();
    }
}
