package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.await;
import static dev.asobi.spring.client.Clients.awaitReady;
import static dev.asobi.spring.client.Clients.heard;
import static dev.asobi.spring.client.Clients.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.util.StringUtils;

/** The client, with default settings, in games that each differ from the meadow in one ordinary rule. */
@ExtendWith(OutputCaptureExtension.class)
class OtherGamesTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime((builder) -> builder.game(Path.of("../fixtures/other-games")));

    private final EmbeddedAsobiServer server = this.clients.server();

    @Test
    void roundAfterRoundShowsTheNewWorld() {
        AsobiClient client = this.clients.ready("asobi.join.world=rounds");
        List<AsobiFrame> frames = heard(client, "world.finished", AsobiFrame.class);
        for (int round = 1; round <= 6; round++) {
            int finished = round;
            await().until(() -> frames.size() == finished);
            this.server.advanceUntil(() -> client.status().ready(), Duration.ofSeconds(7));
            this.server.advance(Duration.ofSeconds(1));
            assertThat(client.world().view().get("npc").orElseThrow().number("age"))
                    .isBetween(10.0, 25.0);
        }
        assertThat(this.server.state().refusals()).doesNotContainKeys("already_in_world", "join_rate_limited");
    }

    @ParameterizedTest(name = "view_radius = {0}, to {1}, {2} ms after joining")
    @CsvSource({"1, 900, 0", "1, 900, 1000", "0, 250, 0", "0, 250, 1000"})
    void leavingItsRingLeavesItReadyWhereItLanded(int radius, int to, int after, @TempDir Path game)
            throws IOException {
        String script = Files.readString(Path.of("../fixtures/other-games/jumps.lua"));
        Files.writeString(game.resolve("config.lua"), "return { jumps = 'jumps.lua' }");
        Files.writeString(game.resolve("jumps.lua"), script.replace("view_radius = 1", "view_radius = " + radius));
        try (Clients own = Clients.inVirtualTime((builder) -> builder.game(game))) {
            AsobiClient client = own.ready("asobi.join.world=jumps");
            own.server().advance(Duration.ofMillis(after));
            client.world().input(Map.of("x", to, "y", to));
            assertStaysReady(own.server(), client, 60);
            assertThat(client.world().view().self().orElseThrow().x()).isEqualTo(to);
            assertThat(own.server().state().joins()).isEqualTo(1);
        }
    }

    @Test
    void theDeadStayInPlaceUntilTheGameRaisesThem() {
        AsobiClient client = this.clients.ready("asobi.join.world=mortal");
        this.server.advance(Duration.ofSeconds(1));
        List<AsobiFrame> events = heard(client, "self.*", AsobiFrame.class);
        client.world().input(Map.of("die", true));
        assertStaysReady(this.server, client, 19);
        assertThat(events).extracting(AsobiFrame::type).containsExactly("self.gone");
        assertStaysReady(this.server, client, 2);
        assertThat(events).extracting(AsobiFrame::type).containsExactly("self.gone", "self.spawned");
        assertThat(this.server.state().joins()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGamesOwnAcksAreMeasuredOnlyUnderItsOwnNumbers(boolean given, CapturedOutput output) {
        AsobiClient client = this.clients.ready("asobi.join.world=steps");
        for (int input = 0; input < 300; input++) {
            Map<String, Integer> step = Map.of("step", input / 2);
            assertThat(
                            given
                                    ? client.world().input(step, input / 2)
                                    : client.world().input(step))
                    .isPresent();
            this.server.advance(Duration.ofMillis(100));
            assertThat(client.status().problem()).isNull();
        }
        Timer lag = this.clients.meters(client).get("asobi.ack.lag").timer();
        assertThat(lag.count() > 0).isEqualTo(given);
        assertThat(lag.max(TimeUnit.MILLISECONDS)).isLessThan(250);
        assertThat(StringUtils.countOccurrencesOf(output.getOut(), "input(payload, seq)"))
                .isEqualTo(given ? 0 : 1);
    }

    @Test
    void anIdleClientRejoinsAWorldThatRestartedUnderItsId() {
        AsobiClient client = this.clients.ready("asobi.join.world=crashy");
        String world = client.status().place().id();
        this.server.expectScriptError("join");
        Clients.awaitReturn(
                client, () -> Clients.failure(this.clients.ready().world().join(world, Map.of("bug", true))));
        assertThat(this.server.state().worldOf(client.playerId())).contains(world);
    }

    @Test
    void aSeatHeldForEverMakesNoEmptyWorlds() {
        AsobiClient client = this.clients.ready("asobi.join.world=keep");
        this.server.faults().cut(client.playerId());
        this.server.advance(Duration.ofMinutes(5));
        assertThat(client.status().problem()).contains("player_ttl_ms = -1");
        assertThat(result(client.world().list(ListFilter.mode("keep")))).hasSize(1);
        assertThat(this.server.state().refusals("join_rate_limited")).isZero();
    }

    @Test
    void aRefusedMatchIsJoinedWithTheContextOrElseReported() {
        AsobiClient with = this.clients.ready("asobi.join.queue=gated", "asobi.join.ctx.code=ok");
        await().until(() -> this.server.state().matchOf(with.playerId()).isPresent());
        assertThat(awaitReady(with).status().place().mode()).isEqualTo("gated");
        AsobiClient without = this.clients.ready("asobi.join.queue=gated");
        this.server.advance(Duration.ofSeconds(3));
        for (int second = 0; second < 90; second++) {
            assertThat(without.status().problem()).contains("wrong_code");
            this.server.advance(Duration.ofSeconds(1));
        }
    }

    @Test
    void aChannelJoinedTwiceIsHeardOnceAndLeftAtOnce() {
        AsobiClient client = this.clients.ready("asobi.join.world=jumps", "asobi.join.channels=world:{id}");
        String channel = "world:" + client.status().place().id();
        List<ChatMessage> messages = heard(client, "chat.message", ChatMessage.class);
        result(client.chat().join(channel));
        result(client.chat().send(channel, "once"));
        result(client.chat().leave(channel));
        result(client.chat().send(channel, "unheard"));
        this.server.advance(Duration.ofSeconds(1));
        assertThat(messages).extracting(ChatMessage::content).containsExactly("once");
    }

    @Test
    void aRefusedChannelIsNotReadyUntilItAdmits() {
        AsobiClient client = this.clients.client(List.of(), "asobi.join.channels=global:inn");
        this.server.advance(Duration.ofMinutes(1));
        assertThat(client.status().problem()).contains("global:inn", "not_authorized");
        this.server.allowChannel("global:inn");
        awaitReady(client);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jumps", "held"})
    void twoProcessesOfOnePlayerDoNotFight(String mode) {
        String[] player = StringUtils.addStringToArray(Clients.newPlayer(), "asobi.join.world=" + mode);
        AsobiClient older = this.clients.ready(List.of(Fidget.class), player);
        AsobiClient newer = this.clients.ready(List.of(Fidget.class), player);
        long joins = this.server.state().joins();
        this.server.advance(Duration.ofSeconds(20));
        for (int second = 0; second < 60; second++) {
            assertThat(older.status().problem()).contains("another process");
            assertStaysReady(this.server, newer, 1);
        }
        assertThat(this.server.state().joins()).isEqualTo(joins);
        newer.close();
        awaitReady(older);
    }

    private static void assertStaysReady(EmbeddedAsobiServer server, AsobiClient client, int seconds) {
        for (int tenth = 0; tenth < 10 * seconds; tenth++) {
            server.advance(Duration.ofMillis(100));
            assertThat(client.status().problem()).isNull();
        }
    }

    static class Fidget {

        @AsobiScheduled("200ms")
        void fidget(AsobiClient me) {
            me.world().input(Map.of("x", 101));
        }
    }
}
