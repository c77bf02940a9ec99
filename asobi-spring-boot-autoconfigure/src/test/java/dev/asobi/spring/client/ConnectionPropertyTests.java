package dev.asobi.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class ConnectionPropertyTests {

    private Clients clients;

    private EmbeddedAsobiServer server;

    private AsobiClientFactory factory;

    @BeforeProperty
    void start() {
        this.clients = new Clients((builder) -> builder.limits(false));
        this.server = this.clients.server();
        this.factory = this.clients
                .start(
                        List.of(),
                        "asobi.request-timeout=400ms",
                        "asobi.heartbeat.interval=100ms",
                        "asobi.heartbeat.timeout=500ms",
                        "asobi.join.resume-wait=0",
                        "asobi.limits.joins=0",
                        "asobi.reconnect.max-delay=40ms")
                .getBean(AsobiClientFactory.class);
    }

    @AfterProperty
    void stop() throws Exception {
        this.clients.afterEach(null);
    }

    @Property(seed = "7", tries = 40, shrinking = ShrinkingMode.OFF)
    @Tag("slow")
    void survivesAnyOrderOfEvents(@ForAll @Size(min = 4, max = 16) List<Step> steps) {
        AsobiClient client = this.factory.create(
                AsobiCredentials.token(this.server.newPlayer().accessToken()));
        List<AsobiStateEvent> events = Clients.heard(client, "client.state", AsobiStateEvent.class);
        List<CompletableFuture<?>> futures = new ArrayList<>();
        steps.forEach((step) -> take(step, client, futures));

        this.server.faults().resume();
        if (!steps.contains(Step.CLOSE)) {
            Clients.result(client.connect());
            await().ignoreExceptions()
                    .until(() -> client.world().list().join() != null
                            && client.status().ready()
                            && this.server.state().openSockets() == 1);
        }
        client.close();

        await().until(() -> futures.stream().allMatch(CompletableFuture::isDone)
                && this.server.state().openSockets() == 0);
        futures.stream().filter(CompletableFuture::isCompletedExceptionally).forEach(Clients::failure);
        Clients.result(CompletableFuture.runAsync(() -> {}, client.lane()));
        AsobiState state = AsobiState.CLOSED;
        for (AsobiStateEvent event : events) {
            assertThat(event.previous()).isEqualTo(state);
            state = event.state();
        }
        assertThat(state).isEqualTo(AsobiState.CLOSED).isEqualTo(client.state());
    }

    private void take(Step step, AsobiClient client, List<CompletableFuture<?>> futures) {
        switch (step) {
            case CONNECT -> futures.add(client.connect());
            case CONNECT_FULLY -> {
                this.server.faults().resume();
                Clients.result(client.connect().exceptionally((closed) -> null));
            }
            case DISCONNECT -> client.disconnect();
            case CLOSE -> client.close();
            case DROP -> this.server.faults().cutAll();
            case STALL -> this.server.faults().goSilent();
            case TIME_OUT -> {
                this.server.faults().goSilent();
                Clients.failure(client.world().list());
            }
            case JOIN -> futures.add(client.world().findOrCreate("meadow"));
            case LEAVE -> futures.add(client.world().leave());
            case QUEUE ->
                futures.addAll(
                        List.of(client.match().queue("party"), client.match().cancel()));
            case WAIT_FOR_EVENT -> futures.add(client.next("world.never", AsobiFrame.class));
            case INPUT -> client.world().input(Map.of("dx", 1));
        }
    }

    enum Step {
        CONNECT,
        CONNECT_FULLY,
        DISCONNECT,
        CLOSE,
        DROP,
        STALL,
        TIME_OUT,
        JOIN,
        LEAVE,
        QUEUE,
        WAIT_FOR_EVENT,
        INPUT
    }
}
