package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.failure;
import static dev.asobi.spring.client.Clients.heard;
import static dev.asobi.spring.client.Clients.result;
import static dev.asobi.spring.client.Clients.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.protocol.MatchFinished;
import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.protocol.MatchmakerQueued;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ExtensionRefusal;
import dev.asobi.spring.test.TestPlayer;
import dev.asobi.spring.world.Prediction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.core.ParameterizedTypeReference;

class SocketCallsTests {

    @RegisterExtension
    final Clients clients = new Clients();

    private final EmbeddedAsobiServer server = this.clients.server();

    private final AsobiClient client = this.clients.ready();

    @Test
    void worlds() {
        WorldInfo world = result(this.client.world().create("meadow"));
        assertThat(world.players()).containsExactly(this.client.playerId());
        assertThat(result(this.client.world().list(ListFilter.mode("meadow").withCapacity())))
                .extracting(WorldInfo::worldId)
                .containsExactly(world.worldId());
        assertThat(result(this.client.world().list(ListFilter.mode("meadow_ttl"))))
                .isEmpty();
        assertThat(failure(this.client.world().create("meadow_ttl")).code()).isEqualTo("world.already_joined");
        assertThat(failure(this.client.world().join("nowhere")).code()).isEqualTo("world.not_found");
        result(this.client.world().leave());
        assertThat(result(this.client.world().findOrCreate("meadow_ttl")).mode())
                .isEqualTo("meadow_ttl");
        this.client.world().resync(new Zone(1, 1));
        assertThat(this.server
                        .traffic()
                        .awaitFrame(this.client.playerId(), "world.resync")
                        .payload())
                .hasToString("{\"zone\":[1,1]}");
    }

    @Test
    void matches() {
        assertThat(failure(this.client.match().findOrCreate("demo")).reason()).isEqualTo("quick_play_disabled");
        assertThat(this.client.match().input(Map.of("move_x", 1))).isFalse();
        MatchInfo match = result(this.client.match().findOrCreate("arena"));
        assertThat(result(this.client.match().list(ListFilter.any().joinable(true))))
                .extracting(MatchInfo::matchId)
                .containsExactly(match.matchId());
        assertThat(result(this.client.next("match.state", MatchState.class)).get(this.client.playerId()))
                .isPresent();
        CompletableFuture<MatchFinished> finished = this.client.next("match.finished", MatchFinished.class);
        this.client.match().input(Map.of("finish", true));
        assertThat(result(finished).result().json().path("winner").asString()).isEqualTo(this.client.playerId());
        assertThat(this.client.status().place()).isNull();
    }

    @Test
    void votes() {
        result(this.client.match().findOrCreate("arena"));
        assertThat(failure(this.client.match().vote("v", "north")).reason()).isEqualTo("vote_not_found");
        assertThat(failure(this.client.match().vote("v", List.of("north", "south")))
                        .reason())
                .isEqualTo("vote_not_found");
        assertThat(failure(this.client.match().veto("v")).reason()).isEqualTo("vote_not_found");
        assertThat(this.server.traffic().frames(this.client.playerId(), "vote.cast"))
                .extracting((frame) -> frame.payload().path("option_id").toString())
                .containsExactly("\"north\"", "[\"north\",\"south\"]");
    }

    @Test
    void aTicketCanBeCancelledBeforeItIsGranted() {
        CompletableFuture<MatchmakerQueued> ticket = this.client.match().queue("party");
        result(this.client.match().cancel());
        assertThat(result(ticket).ticketId()).isNotBlank();
        assertThat(this.server.state().queuedPlayers()).isEmpty();
        assertThat(this.client.status().place()).isNull();
    }

    @Test
    void chatConfirmsSuccessAndReportsRefusal() {
        List<ChatMessage> messages = heard(this.client, "chat.message", ChatMessage.class);
        String channel = "world:" + result(this.client.world().create("meadow")).worldId();
        result(this.client.chat().join(channel));
        result(this.client.chat().send(channel, "é".repeat(1000)));
        await().untilAsserted(() ->
                assertThat(messages).extracting(ChatMessage::content).containsExactly("é".repeat(1000)));
        assertThat(failure(this.client.chat().send("world:elsewhere", "hello")).code())
                .isEqualTo("forbidden");
        AsobiClient friend = this.clients.ready();
        CompletableFuture<DirectMessage> direct = friend.next("dm.message", DirectMessage.class);
        assertThat(result(this.client.chat().direct(friend.playerId(), "psst")).channelId())
                .startsWith("dm:");
        assertThat(result(direct).content()).isEqualTo("psst");
    }

    @Test
    void rpcBindsSnakeCaseBothWaysAndKeepsTheExtensionsCode() {
        this.server.rpc("quests.claim", (call) -> {
            if (call.params().path("quest_key").asString().equals("done")) {
                throw new ExtensionRefusal(409, "quests.already_claimed", "No.", Map.of("at", 3));
            }
            return Map.of("gold_coins", 5);
        });
        assertThat(result(this.client.rpc("quests.claim", new Claim("new"), Reward.class)))
                .isEqualTo(new Reward(5));
        assertThat(result(this.client.rpc(
                        "quests.claim", new Claim("new"), new ParameterizedTypeReference<Map<String, Integer>>() {})))
                .containsEntry("gold_coins", 5);
        AsobiException refusal = failure(this.client.rpc("quests.claim", new Claim("done"), Void.class));
        assertThat(refusal).isInstanceOf(AsobiRpcException.class);
        assertThat(refusal.code()).isEqualTo("quests.already_claimed");
        assertThat(refusal.details()).containsKey("at");
    }

    @Test
    void whatTheServerWouldRefuseIsThrownInTheCaller() {
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.client.chat().send("global:inn", "é".repeat(1001)))
                .withMessageContaining("2,000");
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.client.chat().direct("someone", "x".repeat(2001)))
                .withMessageContaining("2,000");
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.client.world().input(Map.of("pad", "x".repeat(65_536))))
                .withMessageContaining("65,536");
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.client.rpc("a.b", Map.of("pad", "x".repeat(65_536)), Void.class))
                .withMessageContaining("65,536");
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.client.rpc("a.b", "text", Void.class))
                .withMessageContaining("record, bean or map");
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> SendOptions.defaults().withSeq(1L << 53))
                .withMessageContaining("9007199254740991");
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.client.send("session.connect", Map.of()))
                .withMessageContaining("second session");
        assertThat(this.client.status().ready()).isTrue();
    }

    @Test
    void dedupeSkipsARepeatUntilThePayloadOrTheSocketChanges() {
        SendOptions dedupe = SendOptions.defaults().withDedupe();
        assertThat(Stream.of(1, 1, 2, 1).map((x) -> this.client.send("world.input", Map.of("x", x), dedupe)))
                .containsExactly(true, false, true, true);
        this.clients.cutAndAwaitReturn(this.client);
        assertThat(this.client.send("world.input", Map.of("x", 1), dedupe)).isTrue();
    }

    @Test
    void stampsOnlyRise() {
        result(this.client.world().create("meadow"));
        long first = this.client.world().input(Map.of()).orElseThrow();
        this.client.send("world.input", Map.of(), SendOptions.defaults().withSeq(first + 500));
        assertThat(this.client.world().input(Map.of())).hasValue(first + 501);
        CompletableFuture<WorldAck> ack = new CompletableFuture<>();
        this.client.on("world.ack", WorldAck.class, (heard) -> {
            if (heard.seq() == 9000) {
                ack.complete(heard);
            }
        });
        this.server.push(this.client.playerId(), "world.ack", Map.of("tick", 1, "seq", 9000));
        result(ack);
        result(this.client.world().leave());
        assertThat(this.client.world().input(Map.of())).isEmpty();
        result(this.client.world().create("meadow"));
        assertThat(this.client.world().input(Map.of())).hasValue(9001);
    }

    @Test
    void pendingStampsAreForgottenOnLeaveAndOnDrop() {
        this.server.faults().delayAcks(Duration.ofMinutes(1));
        result(this.client.world().create("meadow"));
        this.client.world().input(Map.of());
        assertThat(this.client.status().pendingInputs()).isEqualTo(1);
        this.clients.cutAndAwaitReturn(this.client);
        assertThat(this.client.status().pendingInputs()).isZero();
        this.client.world().input(Map.of());
        result(this.client.world().leave());
        assertThat(this.client.status().pendingInputs()).isZero();
    }

    @Test
    void predictionCountsEachInputOnce() {
        result(this.client.world().create("meadow"));
        step(this.client, Map.of("x", 300));
        try (Prediction prediction =
                this.client.world().predict(Walk.class, (self, walk) -> self.with("x", self.x() + walk.dx()))) {
            this.server.faults().delayAcks(Duration.ofMinutes(1));
            long first = this.client.world().input(new Walk(10)).orElseThrow();
            assertThat(prediction.self().orElseThrow().x()).isEqualTo(310);
            await().until(() -> this.client.world().view().self().orElseThrow().x() == 310);
            assertThat(prediction.self().orElseThrow().x())
                    .as("after the tick, before its ack")
                    .isEqualTo(310);
            this.server.faults().delayAcks(Duration.ZERO);
            this.server.push(this.client.playerId(), "world.ack", Map.of("tick", 1, "seq", first));
            await().until(() -> prediction.pending() == 0);
            this.client.world().input(new Walk(5));
            assertThat(prediction.self().orElseThrow().x()).isEqualTo(315);
        }
    }

    @Test
    void aLostTickIsHealedByAResync() {
        result(this.client.world().create("meadow"));
        step(this.client, Map.of("dx", 1));
        this.server.faults().loseNextTick(this.client.playerId());
        step(this.client, Map.of("set", Map.of("hat", "red")));
        step(this.client, Map.of("dx", 1));
        await().untilAsserted(() -> assertThat(
                        this.client.world().view().self().orElseThrow().text("hat"))
                .isEqualTo("red"));
        assertThat(this.clients.count(this.client, "asobi.world.gaps")).isEqualTo(1);
    }

    @Test
    void aClientWithoutASocketSaysSo() {
        TestPlayer player = this.server.newPlayer();
        AsobiClientFactory factory = this.clients.contextOf(this.client).getBean(AsobiClientFactory.class);
        try (AsobiClient http =
                factory.createHttpOnly(AsobiCredentials.password(player.username(), player.password()))) {
            assertThat(http.playerId()).isEqualTo(player.id());
            assertThatExceptionOfType(AsobiException.class)
                    .isThrownBy(() -> http.world().join("w"))
                    .withMessageContaining("has no socket");
            assertThat(this.server.state().openSockets()).isEqualTo(1);
        }
    }

    record Claim(String questKey) {}

    record Reward(int goldCoins) {}

    record Walk(int dx) {}
}
