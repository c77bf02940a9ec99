package dev.asobi.spring.contract;

import static dev.asobi.spring.client.Clients.heard;
import static dev.asobi.spring.support.TestDefaults.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.http.economy.InventoryItem;
import dev.asobi.spring.http.economy.StoreListing;
import dev.asobi.spring.http.economy.Wallet;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.protocol.Matched;
import dev.asobi.spring.protocol.ModuleEvent;
import dev.asobi.spring.protocol.ScriptMessage;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.support.TestProxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpStatus;

/** What the client and every Asobi server must do together, through the public API alone and on both wires. */
abstract class ContractTests extends ContractFixture {

    /** The test that every Asobi SDK must pass. The two time limits are its own. */
    @Test
    void smoke() throws Exception {
        AsobiClient ada = player();
        AsobiClient bob = player();
        CompletableFuture<Matched> adaMatched = ada.next("match.matched", Matched.class);
        CompletableFuture<Matched> bobMatched = bob.next("match.matched", Matched.class);
        List<MatchState> states = heard(ada, "match.state", MatchState.class);
        result(ada.match().queue("demo"));
        result(bob.match().queue("demo"));
        CompletableFuture.allOf(adaMatched, bobMatched).get(10, TimeUnit.SECONDS);
        assertThat(adaMatched.join().matchId()).isEqualTo(bobMatched.join().matchId());

        eventually(() -> assertThat(latestX(states, ada)).isNotNaN());
        double start = latestX(states, ada);
        assertThat(ada.match().input(Map.of("move_x", 1, "move_y", 0))).isTrue();
        await().atMost(Duration.ofSeconds(3))
                .untilAsserted(() -> assertThat(latestX(states, ada)).isGreaterThan(start + 10));
    }

    @Test
    @Tag("slow")
    void botsBackfillAPersonsPartyAndLeaveAfterThePerson() {
        skipIfLacking(Feature.OPS, server().opsSecret() == null);
        String name = Application.uniqueName().substring(0, 24);
        AsobiFleet fleet = start(
                        "asobi.ops.secret=" + server().opsSecret(),
                        "asobi.fleets[" + name + "].size=3",
                        "asobi.fleets[" + name + "].secret=" + Application.PASSWORD,
                        "asobi.fleets[" + name + "].backfill.queue=party",
                        "asobi.fleets[" + name + "].backfill.after=500ms")
                .bean(AsobiFleet.class);
        fleet.awaitReady(PATIENCE);
        AsobiClient ada = player();
        CompletableFuture<Matched> matched = ada.next("match.matched", Matched.class);
        result(ada.match().queue("party"));
        assertThat(result(matched).players())
                .containsExactlyInAnyOrderElementsOf(Stream.concat(Stream.of(ada), fleet.bots().stream())
                        .map(AsobiClient::playerId)
                        .toList());

        eventually(() ->
                assertThat(fleet.bots()).allMatch((bot) -> bot.match().state().isPresent()));
        result(ada.match().leave());
        eventually(() -> assertThat(fleet.bots()).allMatch((bot) -> bot.status().place() == null));
    }

    @Test
    void goldThatIsDugInLuaBuysAnItemAndIsOnALeaderboard() {
        AsobiClient ada = player();
        List<StoreListing> affordable = ada.api().economy().store("gold").stream()
                .filter((listing) -> listing.price() > 0 && listing.price() <= 50)
                .toList();
        skipIfLacking(Feature.STORE, affordable.isEmpty());
        assertThat(affordable).isNotEmpty();
        StoreListing listing = affordable.get(0);
        assertThat(refusal(() -> ada.api().economy().purchase(listing.id())).code())
                .isEqualTo("economy.insufficient_funds");
        using(Feature.ARENA, () -> result(ada.match().findOrCreate("arena")));
        eventually(() -> assertThat(ada.match().state()).isPresent());

        ada.match().input(Map.of("dig", true));
        eventually(() -> assertThat(ada.api().leaderboards().around("gold", ada.playerId()))
                .anyMatch((entry) ->
                        entry.playerId().equals(ada.playerId()) && entry.score().intValue() == 50));
        InventoryItem item = ada.api().economy().purchase(listing.id());

        assertThat(item.itemDefId()).isEqualTo(listing.itemDefId());
        assertThat(ada.api().inventory().list()).containsExactly(item);
        assertThat(ada.api().economy().wallets()).containsExactly(new Wallet("gold", 50 - listing.price()));
    }

    @Test
    void aDroppedPlayerPlaysOnInItsMatch() {
        TestProxy proxy = proxy();
        AsobiClient ada = playerBehind(proxy);
        AsobiClient bob = player();
        CompletableFuture<Matched> matched = ada.next("match.matched", Matched.class);
        result(ada.match().queue("demo"));
        result(bob.match().queue("demo"));
        String match = result(matched).matchId();

        survive(ada, proxy::cutSockets);
        assertThat(ada.status().place().id()).isEqualTo(match);
        List<MatchState> states = heard(ada, "match.state", MatchState.class);
        eventually(() -> assertThat(latestX(states, ada)).isNotNaN());
        double start = latestX(states, ada);
        ada.match().input(Map.of("move_x", -1, "move_y", 0));
        eventually(() -> assertThat(latestX(states, ada)).isLessThan(start - 10));
    }

    @Test
    void aWalkAcrossZonesIsSeenFromBothSides() {
        AsobiClient walker = player();
        String world = enterNewWorld(walker, Feature.WORLD);
        AsobiClient watcher = player();
        result(watcher.world().join(world));
        awaitX(walker, watcher, 300);

        walk(walker, 500);
        awaitX(watcher, walker, 500);
        assertThat(watcher.world().view().entities()).extracting(GameEntity::id).containsOnlyOnce(walker.playerId());

        walk(walker, 700);
        eventually(() -> {
            assertThat(watcher.world().view().get(walker.playerId())).isEmpty();
            assertThat(walker.world().view().get(watcher.playerId())).isEmpty();
            assertThat(walker.world().view().zones()).contains(new Zone(4, 1)).doesNotContain(new Zone(1, 1));
        });

        walk(walker, 500);
        awaitX(watcher, walker, 500);
        awaitX(walker, watcher, 300);
    }

    @Test
    void fieldsKeepTheirValues() {
        AsobiClient ada = player();
        enterNewWorld(ada, Feature.WORLD);
        ada.world().input(Map.of("set", Map.of("name", "héllo 遊び", "hp", -7, "speed", 1.5, "alive", true)));
        eventually(() -> assertThat(self(ada).text("name")).isEqualTo("héllo 遊び"));
        assertThat(self(ada).number("hp")).isEqualTo(-7);
        assertThat(self(ada).number("speed")).isEqualTo(1.5);
        assertThat(self(ada).flag("alive")).isTrue();

        // The binary wire cannot carry a nested field, so it falls back to text.
        ada.world().input(Map.of("x", 310, "set", Map.of("bag", Map.of("item", "rope"))));
        awaitX(ada, ada, 310);
        assertThat(self(ada).fields())
                .containsEntry("bag", Map.of("item", "rope"))
                .containsEntry("name", "héllo 遊び");
    }

    @Test
    void inputIsAcknowledgedInOneWorldAfterAnother() {
        AsobiClient ada = player();
        List<WorldAck> acks = heard(ada, "world.ack", WorldAck.class);
        enterNewWorld(ada, Feature.WORLD);
        ada.world().input(Map.of("dx", 1));
        long first = ada.world().input(Map.of("dx", 1)).orElseThrow();
        eventually(() -> assertThat(acks).extracting(WorldAck::seq).contains(first));
        assertThat(ada.status().pendingInputs()).isZero();
        assertThat(ada.status().ackLag()).isPositive();

        result(ada.world().leave());
        enterNewWorld(ada, Feature.WORLD);
        long second = ada.world().input(Map.of("dx", 1)).orElseThrow();
        eventually(() -> assertThat(acks).extracting(WorldAck::seq).contains(second));
    }

    @Test
    void aBurstOverTheFrameLimitLosesNoInput() {
        AsobiClient ada = player();
        enterNewWorld(ada, Feature.WORLD);
        for (int i = 0; i < 70; i++) {
            ada.world().input(Map.of("dx", 1));
        }
        awaitX(ada, ada, 370);
    }

    @Test
    void aScriptsEventsAreHeardOnce() {
        AsobiClient ada = player();
        List<ScriptMessage> whispers = heard(ada, "game.message", ScriptMessage.class);
        List<Shout> shouts = heard(ada, "world.shout", Shout.class);
        enterNewWorld(ada, Feature.WORLD);
        ada.world().input(Map.of("whisper", "first"));
        eventually(() -> assertThat(whispers).isNotEmpty());
        ada.world().input(Map.of("shout", new Shout("wolf")));
        eventually(() -> assertThat(shouts).containsExactly(new Shout("wolf")));
        assertThat(whispers)
                .map((whisper) -> whisper.message().as(String.class))
                .containsExactly("first");
    }

    @Test
    void aLostTickIsRepaired() {
        TestProxy proxy = proxy();
        AsobiClient ada = playerBehind(proxy);
        enterNewWorld(ada, Feature.WORLD);
        proxy.loseNextFrameWith("crimson");
        ada.world().input(Map.of("set", Map.of("colour", "crimson")));
        eventually(() -> assertThat(proxy.hasAFrameToLose()).isFalse());
        assertThat(self(ada).text("colour")).isNull();

        walk(ada, 310);
        eventually(() -> assertThat(self(ada).text("colour")).isEqualTo("crimson"));
    }

    @Test
    void aDroppedPlayerReturnsToItsWorld() {
        TestProxy proxy = proxy();
        AsobiClient ada = playerBehind(proxy);
        String world = enterNewWorld(ada, Feature.WORLD);
        survive(ada, proxy::cutSockets);
        assertThat(ada.status().place().id()).isEqualTo(world);
        walk(ada, 320);
        eventually(() -> assertThat(ada.status().pendingInputs()).isZero());
    }

    @Test
    void aResumedPlayerIsNotRespawned() {
        TestProxy proxy = proxy();
        AsobiClient ada = playerBehind(proxy);
        enterNewWorld(ada, Feature.RESUMABLE_WORLD);
        walk(ada, 350);
        survive(ada, proxy::cutSockets);
        ada.world().input(Map.of("dx", 1));
        awaitX(ada, ada, 351);
    }

    @Test
    @Tag("slow")
    void aSilentSocketIsReplaced() {
        TestProxy proxy = proxy();
        AsobiClient ada = connected(
                start("asobi.url=" + proxy.url(), "asobi.heartbeat.interval=200ms", "asobi.heartbeat.timeout=1500ms")
                        .newPlayer());
        String world = enterNewWorld(ada, Feature.WORLD);
        survive(ada, proxy::blackHoleSockets);
        assertThat(ada.status().place().id()).isEqualTo(world);
        walk(ada, 320);
    }

    @Test
    void aStaleTokenIsRefreshedForARequestAndForASocket() {
        TestProxy proxy = proxy();
        Application application = start("asobi.url=" + proxy.url());
        AsobiClient ada = connected(application.newPlayer());
        int logins = proxy.requests("/api/v1/auth/login");

        String first = application.tokens(ada).accessToken();
        revokeAccessToken(first);
        assertThat(ada.api().players().get(ada.playerId()).id()).isEqualTo(ada.playerId());
        String second = application.tokens(ada).accessToken();
        assertThat(second).isNotEqualTo(first);

        revokeAccessToken(second);
        survive(ada, proxy::cutSockets);
        assertThat(application.tokens(ada).accessToken()).isNotIn(first, second);
        assertThat(proxy.requests("/api/v1/auth/refresh")).isGreaterThanOrEqualTo(2);
        assertThat(proxy.requests("/api/v1/auth/login")).isEqualTo(logins);
    }

    @Test
    void chatIsHeardAgainAfterADrop() {
        TestProxy proxy = proxy();
        AsobiClient ada = playerBehind(proxy);
        AsobiClient bob = player();
        List<ChatMessage> messages = heard(ada, "chat.message", ChatMessage.class);
        String channel = Stream.of(ada.playerId(), bob.playerId()).sorted().collect(Collectors.joining(":", "dm:", ""));
        result(ada.chat().join(channel));
        result(bob.chat().join(channel));
        result(bob.chat().send(channel, "héllo 遊び"));
        eventually(() -> assertThat(messages)
                .extracting(ChatMessage::senderId, ChatMessage::content)
                .containsExactly(tuple(bob.playerId(), "héllo 遊び")));

        survive(ada, proxy::cutSockets);
        // The server takes a socket's frames in turn, so by this reply the channel has been joined again.
        result(ada.presence("online"));
        result(bob.chat().send(channel, "again"));
        eventually(() -> assertThat(messages).extracting(ChatMessage::content).containsExactly("héllo 遊び", "again"));
    }

    @Test
    void nearbyChatFollowsThePlayerAcrossZonesAndDrops() {
        TestProxy proxy = proxy();
        String channels = "asobi.join.channels=prox:{id}:{zone}";
        AsobiClient ada = connected(start(
                        "asobi.url=" + proxy.url(),
                        channels,
                        "asobi.auth.username=a" + UUID.randomUUID().toString().substring(0, 8),
                        "asobi.auth.password=correct-horse-battery",
                        "asobi.auth.register=true")
                .bean(AsobiClient.class));
        String world = enterNewWorld(ada, Feature.RESUMABLE_WORLD);
        AsobiClient bob = player();
        result(bob.world().join(world));
        List<ChatMessage> messages = heard(ada, "chat.message", ChatMessage.class);
        result(ada.chat().nearby("here"));
        eventually(() -> assertThat(messages).hasSize(1));

        // The old zone can broadcast the new position before it hands the entity over.
        walk(ada, 700);
        eventually(() -> {
            result(ada.chat().nearby("where"));
            assertThat(messages).extracting(ChatMessage::channelId).contains("prox:" + world + ":3,1");
        });
        result(bob.chat().send("prox:" + world + ":1,1", "left behind"));
        result(bob.chat().send("prox:" + world + ":2,1", "next door"));
        result(bob.chat().send("prox:" + world + ":3,1", "there"));
        eventually(() -> assertThat(messages).extracting(ChatMessage::content).contains("there"));
        survive(ada, proxy::cutSockets);
        result(ada.chat().nearby("again"));
        eventually(() -> assertThat(messages)
                .filteredOn((message) -> !message.content().equals("where"))
                .extracting(ChatMessage::content, ChatMessage::channelId)
                .containsExactly(
                        tuple("here", "prox:" + world + ":1,1"),
                        tuple("there", "prox:" + world + ":3,1"),
                        tuple("again", "prox:" + world + ":3,1")));
    }

    @Test
    void aDirectMessageReachesItsRecipient() {
        AsobiClient ada = player();
        AsobiClient bob = player();
        CompletableFuture<DirectMessage> message = bob.next("dm.message", DirectMessage.class);
        result(ada.chat().direct(bob.playerId(), "psst"));
        assertThat(result(message))
                .extracting(DirectMessage::senderId, DirectMessage::content)
                .containsExactly(ada.playerId(), "psst");
    }

    @Test
    void refusalsCarryTheServersCodeAndLeaveTheSocketOpen() {
        AsobiClient ada = player();
        String nobody = UUID.randomUUID().toString();
        assertThat(refusal(() -> result(ada.world().join(nobody))).code()).isEqualTo("world.not_found");
        assertThat(refusal(() -> result(ada.match().join(nobody))).code()).isEqualTo("match.not_found");
        assertThat(refusal(() -> result(ada.match().queue("no_such_mode"))).code())
                .isEqualTo("matchmaker.unknown_mode");
        assertThat(refusal(() -> result(ada.chat().join("lobby"))).reason()).isEqualTo("invalid_channel_id");
        assertThat(refusal(() -> result(ada.chat().send("world:" + nobody, "hi")))
                        .reason())
                .isEqualTo("not_authorized");
        assertThat(refusal(() -> ada.api().players().get(nobody)))
                .extracting(AsobiException::code, AsobiException::status)
                .containsExactly("player.not_found", HttpStatus.NOT_FOUND);
        assertThat(result(ada.presence("away")).status()).isEqualTo("away");
    }

    @Test
    void refusedCredentialsEndTheAttempt() {
        AsobiClient stranger =
                application().client(AsobiCredentials.password(Application.uniqueName(), "wrong-password"));
        assertThat(refusal(() -> result(stranger.connect())).code()).isEqualTo("auth.invalid_credentials");
        AsobiClient forger = application().client(AsobiCredentials.token("not-a-token"));
        assertThat(refusal(() -> result(forger.connect())).code()).isEqualTo("auth.token_refused");
        eventually(() ->
                assertThat(List.of(stranger, forger)).map(AsobiClient::state).containsOnly(AsobiState.FAILED));
    }

    @Test
    void aGuestKeepsItsPlayerThroughAnUpgrade() {
        AsobiClient guest = using(
                Feature.GUESTS, () -> connected(application().client(AsobiCredentials.guest(GuestDevice.generate()))));
        String id = guest.playerId();
        String name = Application.uniqueName();
        guest.account().upgrade(name, Application.PASSWORD);
        assertThat(guest.api().players().get(id).username()).isEqualTo(name);
        assertThat(connected(application().client(AsobiCredentials.password(name, Application.PASSWORD)))
                        .playerId())
                .isEqualTo(id);
    }

    @Test
    void anExtensionAnswersEmitsAndRefuses() {
        AsobiClient ada = player();
        List<ModuleEvent> events = heard(ada, "module.event", ModuleEvent.class);
        Supplier<Reward> claim = () -> result(ada.rpc("quests.claim", Map.of("quest_key", "daily"), Reward.class));
        assertThat(using(Feature.QUESTS, claim)).isEqualTo(new Reward("daily", 100));
        eventually(() -> assertThat(events).extracting(ModuleEvent::event).containsExactly("quests.completed"));
        assertThat(refusal(claim::get))
                .isInstanceOf(AsobiRpcException.class)
                .extracting(AsobiException::code, AsobiException::details)
                .containsExactly("quests.already_claimed", Map.of("quest_key", "daily"));
    }

    @Test
    void anOperatorSeesTheServicesOwnPlayer() {
        skipIfLacking(Feature.OPS, server().opsSecret() == null);
        String name = Application.uniqueName();
        Application application = start(
                "asobi.ops.secret=" + server().opsSecret(),
                "asobi.auth.username=" + name,
                "asobi.auth.password=" + Application.PASSWORD,
                "asobi.auth.register=true",
                "asobi.startup=await");
        String id = application.bean(AsobiClient.class).playerId();
        assertThat(application.bean(AsobiOps.class).player(id).username()).isEqualTo(name);
    }

    private static void walk(AsobiClient player, int x) {
        assertThat(player.world().input(Map.of("x", x))).isPresent();
        awaitX(player, player, x);
    }

    private static GameEntity self(AsobiClient player) {
        return player.world().view().self().orElseThrow();
    }

    private static double latestX(List<MatchState> states, AsobiClient player) {
        return states.isEmpty()
                ? Double.NaN
                : states.get(states.size() - 1)
                        .get(player.playerId())
                        .map(GameEntity::x)
                        .orElse(Double.NaN);
    }

    record Shout(String word) {}

    record Reward(String questKey, int reward) {}
}
