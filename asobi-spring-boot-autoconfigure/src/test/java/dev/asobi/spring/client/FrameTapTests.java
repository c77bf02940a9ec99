package dev.asobi.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiFrameTap.Event;
import dev.asobi.spring.client.AsobiFrameTap.Kind;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.TestPlayer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.Order;

class FrameTapTests {

    @RegisterExtension
    final Clients clients = new Clients();

    private final EmbeddedAsobiServer server = this.clients.server();

    @Test
    void seesASocketsWholeLifeButNotItsToken() {
        TestPlayer ada = this.server.newPlayer();
        ConfigurableApplicationContext context =
                this.clients.start(List.of(Thrower.class, Notes.class), "asobi.auth.token=" + ada.accessToken());
        AsobiClient client = Clients.awaitReady(context.getBean(AsobiClient.class));
        List<Event> events = context.getBean(Notes.class).events;
        this.server.pushText(ada.id(), "not json é");
        this.server.pushBytes(ada.id(), new byte[] {9, 8});
        await().until(() -> events.size() >= 5);
        context.close();
        assertThat(events)
                .filteredOn((event) -> !"session.heartbeat".equals(event.type()))
                .extracting(Event::kind, Event::type)
                .containsExactly(
                        tuple(Kind.OPENED, null),
                        tuple(Kind.SENT, "session.connect"),
                        tuple(Kind.RECEIVED, "session.connected"),
                        tuple(Kind.RECEIVED, null),
                        tuple(Kind.RECEIVED, null),
                        tuple(Kind.CLOSED, null));
        assertThat(events.get(1).text()).contains("\"token\":\"***\"").doesNotContain(ada.accessToken());
        assertThat(events.get(3).text()).isEqualTo("not json é");
        assertThat(events.get(4).bytes()).isEqualTo(ByteBuffer.wrap(new byte[] {9, 8}));
        assertThat(events).allMatch((event) -> event.client() == client);
        assertThat(events)
                .extracting(Event::number)
                .isEqualTo(LongStream.range(0, events.size()).boxed().toList());
    }

    @Test
    void seesWhatAFullLaneSheds() {
        AsobiClient client = this.clients.ready(List.of(Notes.class), "asobi.lanes.capacity=2");
        CompletableFuture<Void> gate = new CompletableFuture<>();
        client.on("match.state", AsobiFrame.class, (frame) -> gate.join());
        for (int i = 0; i < 20; i++) {
            this.server.push(client.playerId(), "match.state", Map.of("n", i));
        }
        List<Event> events = this.clients.contextOf(client).getBean(Notes.class).events;
        await().untilAsserted(() -> assertThat(events)
                .filteredOn((event) -> "match.state".equals(event.type()))
                .hasSize(20));
        assertThat(this.clients.count(client, "asobi.frames.dropped", "reason", "shed"))
                .isPositive();
        gate.complete(null);
    }

    @Test
    void aTapThatBlocksHoldsUpNoClientAndLeavesAGap() {
        AsobiClient client = this.clients.ready(List.of(Blocker.class, Notes.class));
        for (int i = 0; i < 6; i++) {
            this.server.pushBytes(client.playerId(), new byte[7 << 20]);
        }
        assertThat(Clients.result(client.world().list())).isEmpty();
        this.clients.contextOf(client).getBean(Blocker.class).gate.complete(null);
        List<Event> events = this.clients.contextOf(client).getBean(Notes.class).events;
        await().until(() -> events.stream()
                .anyMatch((event) -> event.kind() == Kind.RECEIVED && "world.list".equals(event.type())));
        List<Event> seen = List.copyOf(events);
        assertThat(seen).filteredOn((event) -> event.bytes() != null).hasSize(4);
        assertThat(seen.get(seen.size() - 1).number()).isEqualTo(seen.size() + 1);
    }

    /** Depends on the client that it taps. */
    static class Notes implements AsobiFrameTap {

        final List<Event> events = new CopyOnWriteArrayList<>();

        Notes(AsobiClient client) {}

        @Override
        public void tap(Event event) {
            this.events.add(event);
        }
    }

    @Order(0)
    static class Thrower implements AsobiFrameTap {

        @Override
        public void tap(Event event) {
            throw new AssertionError("a broken tap");
        }
    }

    static class Blocker implements AsobiFrameTap {

        final CompletableFuture<Void> gate = new CompletableFuture<>();

        @Override
        public void tap(Event event) {
            this.gate.join();
        }
    }
}
