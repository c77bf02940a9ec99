package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.await;
import static dev.asobi.spring.client.Clients.awaitReturn;
import static dev.asobi.spring.client.Clients.failure;
import static dev.asobi.spring.client.Clients.heard;
import static dev.asobi.spring.client.Clients.result;
import static dev.asobi.spring.client.Clients.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.protocol.Matched;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ReceivedFrame;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.StringUtils;

/** What a client does after a dropped socket, and after losing its place on a live one. */
class GettingBackTests {

    private static final String QUICK_SILENCE = "asobi.heartbeat.interval=200ms";

    private static final String SILENT_AFTER = "asobi.heartbeat.timeout=1500ms";

    private static final String IMPATIENT = "asobi.health.max-ack-lag=400ms";

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final EmbeddedAsobiServer server = this.clients.server();

    @Test
    void joinsTheSameWorldByItsId() {
        AsobiClient client = this.clients.ready();
        String world = result(client.world().create("meadow")).worldId();
        this.clients.cutAndAwaitReturn(client);
        assertThat(sent(client, "world.join"))
                .singleElement()
                .satisfies((join) ->
                        assertThat(join.payload().path("world_id").asString()).isEqualTo(world));
        step(client, Map.of("dx", 1));
        assertThat(this.server.state().worldOf(client.playerId())).contains(world);
    }

    @Test
    void doesNotJoinAWorldThatResumesIt() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow_ttl", "asobi.join.resume-wait=2s");
        step(client, Map.of("x", 350));
        String world = client.status().place().id();
        this.clients.cutAndAwaitReturn(client);
        step(client, Map.of("dx", 1));
        assertThat(client.world().view().self().orElseThrow().x()).isEqualTo(351);
        assertThat(client.status().place().id()).isEqualTo(world);
        assertThat(this.server.state().joins()).isEqualTo(1);
    }

    @Test
    void aRestartedProcessIsResumedWithoutKnowingTheWorld() {
        String[] properties = StringUtils.concatenateStringArrays(
                Clients.newPlayer(), new String[] {"asobi.join.world=meadow_ttl", "asobi.join.resume-wait=2s"});
        AsobiClient before = this.clients.ready(properties);
        step(before, Map.of("x", 350));
        this.clients.contextOf(before).close();
        AsobiClient after = this.clients.ready(properties);
        step(after, Map.of("dx", 1));
        assertThat(after.world().view().self().orElseThrow().x()).isEqualTo(351);
        assertThat(after.status().place()).isEqualTo(new AsobiPlace(AsobiPlace.Kind.WORLD, null, null));
        Set<Zone> zones = after.world().view().zones();
        result(after.world().findOrCreate("meadow_ttl"));
        assertThat(after.world().view().zones())
                .as("zones that get no second keyframe")
                .containsAll(zones);
    }

    @ParameterizedTest
    @CsvSource({"meadow, 301", "meadow_ttl, 551"})
    void returnsWhileTheServerStillHoldsTheOldSocket(String mode, double expectedX) {
        AsobiClient client = this.clients.ready("asobi.join.world=" + mode, QUICK_SILENCE, SILENT_AFTER);
        step(client, Map.of("x", 550));
        awaitReturn(client, () -> this.server.faults().goSilent(client.playerId()));
        step(client, Map.of("dx", 1));
        await().untilAsserted(() ->
                assertThat(client.world().view().self().orElseThrow().x()).isEqualTo(expectedX));
        assertThat(this.clients.count(client, "asobi.reconnects", "cause", "silent"))
                .isEqualTo(1);
    }

    @Test
    void alwaysJoinsAMatchAgainWithItsContext() {
        AsobiClient other = this.clients.ready("asobi.join.match=arena");
        AsobiClient client = this.clients.ready();
        result(client.match().join(other.status().place().id(), Map.of("code", "open")));
        this.clients.cutAndAwaitReturn(client);
        assertThat(sent(client, "match.join"))
                .hasSize(2)
                .allSatisfy((join) ->
                        assertThat(join.payload().at("/ctx/code").asString()).isEqualTo("open"));
        assertThat(client.match().input(Map.of("move_x", 7))).isTrue();
        List<MatchState> states = heard(client, "match.state", MatchState.class);
        await().until(() -> states.stream()
                .anyMatch((state) -> state.get(client.playerId()).orElseThrow().x() == 7));
    }

    @Test
    void setsChannelsAndPresenceAgain() {
        String world =
                this.clients.ready("asobi.join.world=meadow").status().place().id();
        String planned = "world:" + world;
        String kept = "zone:" + world + ":1,1";
        String left = "prox:" + world + ":1,1";
        AsobiClient client = this.clients.ready("asobi.join.world-id=" + world, "asobi.join.channels=" + planned);
        result(client.chat().join(kept));
        result(client.chat().join(left));
        result(client.chat().leave(left));
        result(client.presence("grazing"));
        this.clients.cutAndAwaitReturn(client);
        await().untilAsserted(() -> {
            assertThat(this.server.state().channelsOf(client.playerId())).containsExactlyInAnyOrder(planned, kept);
            assertThat(this.server.state().presenceOf(client.playerId())).contains("grazing");
        });
    }

    @Test
    void queuesAgainAndThenPlays() {
        AsobiClient client = this.clients.ready();
        result(client.match().queue("demo", Map.of("skill", 3)));
        this.clients.cutAndAwaitReturn(client);
        assertThat(sent(client, "matchmaker.add"))
                .hasSize(2)
                .allSatisfy((add) -> assertThat(
                                add.payload().at("/properties/skill").asInt())
                        .isEqualTo(3));
        CompletableFuture<Matched> matched = client.next("match.matched", Matched.class);
        this.clients.ready("asobi.join.queue=demo");
        assertThat(result(matched).matchId()).isEqualTo(client.status().place().id());
    }

    @Test
    void findsANewWorldAfterARestartAndItsChannelFollows() {
        AsobiClient client = this.clients.ready();
        String before = result(client.world().findOrCreate("meadow")).worldId();
        result(client.chat().join("world:" + before));
        awaitReturn(client, this.server::restart);
        String after = client.status().place().id();
        assertThat(after).isNotEqualTo(before);
        await().untilAsserted(() ->
                assertThat(this.server.state().channelsOf(client.playerId())).containsExactly("world:" + after));
    }

    @Test
    void saysSoWhenAWorldJoinedByIdIsGone() {
        String world =
                this.clients.ready("asobi.join.world=meadow").status().place().id();
        AsobiClient client = this.clients.ready();
        result(client.world().join(world));
        List<AsobiStateEvent> events = heard(client, "client.state", AsobiStateEvent.class);
        awaitReturn(client, this.server::restart);
        assertThat(events)
                .extracting(AsobiStateEvent::state, AsobiStateEvent::inPlace)
                .containsExactly(
                        tuple(AsobiState.RECONNECTING, false),
                        tuple(AsobiState.CONNECTED, false),
                        tuple(AsobiState.CONNECTED, true));
        assertThat(events.get(2).cause().code()).isEqualTo("world.not_found");
        assertThat(client.status().place()).isNull();
    }

    @Test
    void refreshesAnExpiredTokenAndSignsInWhenThatIsRefusedToo() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow", "asobi.join.resume-wait=0");
        this.server.faults().expireAccessTokens();
        this.clients.cutAndAwaitReturn(client);
        assertThat(this.server.state().refreshes()).isEqualTo(1);
        assertThat(this.server.state().signIns()).isZero();
        this.server.faults().expireAllTokens();
        this.clients.cutAndAwaitReturn(client);
        assertThat(this.server.state().signIns()).isEqualTo(1);
    }

    @Test
    void entersAgainWhenTheMatchFinishes() {
        AsobiClient client = this.clients.ready("asobi.join.match=arena");
        String before = client.status().place().id();
        awaitReturn(client, () -> this.server.faults().finish(before, Map.of()));
        assertThat(client.status().place().id()).isNotEqualTo(before);
    }

    @Test
    void noticesACrashedWorldByItsAcks() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow", IMPATIENT);
        String before = client.status().place().id();
        awaitReturn(client, () -> {
            this.server.faults().crash(before);
            client.world().input(Map.of("dx", 1));
        });
        assertThat(this.server.state().worldOf(client.playerId()))
                .contains(client.status().place().id());
        step(client, Map.of("dx", 1));
    }

    @Test
    void anIdleClientAsksAboutAStillWorldUnseenAndNoticesItsCrash() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow", "asobi.health.max-ack-lag=200ms");
        List<AsobiFrame> frames = heard(client, "*", AsobiFrame.class);
        await().until(() -> sent(client, "chat.leave").size() >= 2);
        assertThat(this.server.state().joins()).isEqualTo(1);
        assertThat(frames).extracting(AsobiFrame::type).doesNotContain("chat.joined", "chat.left");
        assertThat(this.clients
                        .meters(client)
                        .find("asobi.request")
                        .tag("type", "chat.join")
                        .timers())
                .isEmpty();
        awaitReturn(
                client, () -> this.server.faults().crash(client.status().place().id()));
        assertThat(this.server.state().joins()).isEqualTo(2);
    }

    @Test
    void joinsAgainForAMissingEntityWhenToldTo() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow", "asobi.join.rejoin-when-missing=1ms");
        this.clients.ready("asobi.join.world=meadow");
        await().until(() -> client.world().view().self().isPresent());
        List<AsobiFrame> events = heard(client, "self.*", AsobiFrame.class);
        Map<String, ?> removal = Map.of("op", "r", "id", client.playerId());
        this.server.push(
                client.playerId(),
                "world.tick",
                Map.of("zone", List.of(1, 1), "kf", true, "frame_seq", 1, "tick", 0, "updates", List.of(removal)));
        await().untilAsserted(() ->
                assertThat(events).extracting(AsobiFrame::type).containsExactly("self.gone", "self.spawned"));
        assertThat(sent(client, "world.leave")).hasSize(1);
    }

    @Test
    void changesItsSocketAfterAFinishedWorldWithoutFailingWhatWaits() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow", "asobi.join.channels=world:{id}");
        CompletableFuture<WorldInfo> next = client.next("world.joined", WorldInfo.class);
        this.server.faults().finish(client.status().place().id(), Map.of());
        String world = result(next).worldId();
        Clients.awaitReady(client);
        assertThat(this.server.state().connects()).isEqualTo(2);
        assertThat(this.server.state().joins()).isEqualTo(2);
        assertThat(this.server.state().channelsOf(client.playerId())).containsExactly("world:" + world);
        assertThat(this.clients.count(client, "asobi.reconnects")).isZero();
    }

    @Test
    void aStalledSocketIsNotTakenForALostWorld() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow", IMPATIENT);
        step(client, Map.of("x", 350));
        this.server.faults().goSilent(client.playerId());
        client.world().input(Map.of("dx", 1));
        await().until(() -> client.status().oldestInput().toMillis() > 1500);

        this.server.faults().resume();
        Clients.awaitReady(client);
        step(client, Map.of("dx", 1));
        assertThat(client.world().view().self().orElseThrow().x()).isEqualTo(352);
        assertThat(sent(client, "world.leave")).isEmpty();
    }

    @Test
    void noticesAMatchWhoseStateStops() {
        AsobiClient client = this.clients.ready("asobi.join.match=arena", IMPATIENT);
        result(client.next("match.state", MatchState.class));
        String before = client.status().place().id();
        awaitReturn(client, () -> this.server.faults().crash(before));
        assertThat(client.status().place().id()).isNotEqualTo(before);
    }

    @Test
    void joinsAMatchAgainWhenItsInputGoesNowhere() {
        AsobiClient client = this.clients.ready("asobi.join.match=arena", "asobi.health.max-ack-lag=1h");
        awaitReturn(client, () -> this.server.push(client.playerId(), "error", Map.of("reason", "not_in_match")));
        assertThat(sent(client, "match.join")).hasSize(1);
    }

    @Test
    void leavingOnPurposeIsNotUndone() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow", "asobi.join.resume-wait=0");
        result(client.world().leave());
        this.clients.cutAndAwaitReturn(client);
        result(client.world().list());
        assertThat(this.server.state().joins()).isEqualTo(1);
        assertThat(client.world().view().entities()).isEmpty();
        String chosen = result(client.world().create("meadow")).worldId();
        awaitReturn(client, () -> this.server.faults().finish(chosen, Map.of()));
        assertThat(client.status().place().mode()).isEqualTo("meadow");
    }

    @Test
    void keepsWithinItsJoinLimit() {
        AsobiClient client =
                this.clients.ready("asobi.join.world=meadow", "asobi.join.resume-wait=0", "asobi.limits.joins=2");
        this.clients.cutAndAwaitReturn(client);
        this.server.faults().cut(client.playerId());
        await().until(() -> this.server.state().connects() == 3 && client.state() == AsobiState.CONNECTED);
        result(client.world().list());
        assertThat(this.server.state().joins()).isEqualTo(2);
        assertThat(client.status().problem()).startsWith("not yet in world");
    }

    @Test
    void saysWhyItCannotEnter() {
        AsobiClient client = this.clients.client(List.of(), "asobi.join.world=medow");
        await().untilAsserted(
                        () -> assertThat(client.status().problem()).contains("not yet in world medow", "not_found"));
        assertThat(failure(client.world().findOrCreate("medow")).reason()).isEqualTo("not_found");
    }

    private List<ReceivedFrame> sent(AsobiClient client, String type) {
        return this.server.traffic().frames(client.playerId(), type);
    }
}
