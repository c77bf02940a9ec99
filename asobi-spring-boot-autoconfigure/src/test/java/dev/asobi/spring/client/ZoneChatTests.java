package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.failure;
import static dev.asobi.spring.client.Clients.heard;
import static dev.asobi.spring.client.Clients.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Channels that are named after the player's zone. */
class ZoneChatTests {

    private static final String NEARBY = "asobi.join.channels=prox:{id}:{zone}";

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime((builder) -> builder.game(Path.of("../fixtures/other-games")));

    private final EmbeddedAsobiServer server = this.clients.server();

    @Test
    void theChannelFollowsCrossingsTeleportsAndRespawnsWhileTheClientStaysReady() {
        AsobiClient client = this.clients.ready("asobi.join.world=jumps", NEARBY);
        assertSpeaksOnlyIn(client, "0,0");
        this.server.faults().delayNetwork(Duration.ofMillis(40));
        for (int x : new int[] {300, 100, 900, 700}) {
            client.world().input(Map.of("x", x));
            for (int look = 0; look < 50; look++) {
                this.server.advance(Duration.ofMillis(20));
                assertThat(client.status().problem()).isNull();
            }
            assertSpeaksOnlyIn(client, x / 200 + ",0");
        }
        this.clients.cutAndAwaitReturn(client);
        assertSpeaksOnlyIn(Clients.awaitReady(client), "0,0");
    }

    @Test
    void aDeadPlayerKeepsItsChannel() {
        AsobiClient client = this.clients.ready("asobi.join.world=mortal", NEARBY);
        client.world().input(Map.of("die", true));
        Clients.await().until(() -> client.world().view().self().isEmpty());
        assertSpeaksOnlyIn(client, "0,0");
        Clients.await().until(() -> client.world().view().self().isPresent());
        assertSpeaksOnlyIn(client, "0,0");
    }

    @Test
    void aChannelThatTheUserJoinedOutlastsTheZone() {
        AsobiClient client = this.clients.ready("asobi.join.world=jumps", NEARBY);
        result(client.chat().join(channel(client, "0,0")));
        client.world().input(Map.of("x", 300));
        this.server.advance(Duration.ofSeconds(1));
        assertThat(this.server.state().channelsOf(client.playerId()))
                .containsExactlyInAnyOrder(channel(client, "0,0"), channel(client, "1,0"));
    }

    @Test
    void outsideAWorldThereIsNoChannelAndNobodyNearby() {
        AsobiClient client = this.clients.ready("asobi.join.world=jumps", NEARBY);
        result(client.world().leave());
        this.server.advance(Duration.ofSeconds(1));
        assertThat(this.server.state().channelsOf(client.playerId())).isEmpty();
        assertThat(failure(client.chat().nearby("hello"))).hasMessageContaining("not in a world");
    }

    @Test
    void theChannelMustBeConfigured() {
        AsobiClient client = this.clients.ready("asobi.join.world=jumps");
        assertThatThrownBy(() -> client.chat().nearby("hello")).hasMessageContaining("join.channels");
        assertThatThrownBy(() -> client.chat().join("prox:{id}:{zone}")).hasMessageContaining("only in join.channels");
    }

    @ParameterizedTest
    @CsvSource({
        "world=jumps, world:{id}:{zone}, admits no zone",
        "world=jumps, prox:{zone}, admits no zone",
        "match=pair, prox:{id}:{zone}, only a world has zones"
    })
    void aChannelThatCannotWorkFailsAtStartUp(String place, String channel, String problem) {
        assertThatThrownBy(() -> this.clients.ready("asobi.join." + place, "asobi.join.channels=" + channel))
                .hasStackTraceContaining(problem);
    }

    private void assertSpeaksOnlyIn(AsobiClient client, String zone) {
        List<ChatMessage> messages = heard(client, "chat.message", ChatMessage.class);
        result(client.chat().nearby("hello"));
        this.server.advance(Duration.ofSeconds(1));
        assertThat(messages).extracting(ChatMessage::channelId).containsExactly(channel(client, zone));
        assertThat(this.server.state().channelsOf(client.playerId())).containsExactly(channel(client, zone));
    }

    private static String channel(AsobiClient client, String zone) {
        return "prox:" + client.status().place().id() + ":" + zone;
    }
}
