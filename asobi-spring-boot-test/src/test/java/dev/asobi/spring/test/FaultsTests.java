package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.test.internal.RawClient;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTests {

    @AutoClose
    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().addressLimits(false).start();

    private final Faults faults = this.server.faults();

    private final ServerState state = this.server.state();

    private final TestPlayer ada = this.server.newPlayer();

    @AutoClose
    private final RawClient peer = RawClient.connected(this.server.url(), this.ada.accessToken());

    @Test
    void cutDropsOnePlayerOrAll() {
        TestPlayer bo = this.server.newPlayer();
        try (RawClient other = RawClient.connected(this.server.url(), bo.accessToken())) {
            enterMeadow();
            this.faults.cut(this.ada.id());
            assertThat(this.state.connectedPlayers()).containsExactly(bo.id());
            assertThat(this.state.worldOf(this.ada.id())).isEmpty();
            assertThat(this.peer.awaitClose()).isEqualTo(1006);
            this.faults.cutAll();
            assertThat(this.state.openSockets()).isZero();
            assertThat(other.awaitClose()).isEqualTo(1006);
        }
    }

    @Test
    void aSilentSocketIsLeftHalfOpen() {
        enterMeadow();
        this.faults.goSilent(this.ada.id());
        this.peer.close();
        try (RawClient again = RawClient.connected(this.server.url(), this.ada.accessToken())) {
            again.settle();
            assertThat(this.state.openSockets()).isEqualTo(2);
            assertThat(this.state.worldOf(this.ada.id())).isPresent();
            this.faults.resume(this.ada.id());
            await().until(() -> this.state.openSockets() == 1
                    && this.state.worldOf(this.ada.id()).isEmpty());
        }
    }

    @Test
    void aSilentServerAnswersNothingUntilItResumes() {
        this.faults.goSilent();
        String heartbeat = this.peer.send("session.heartbeat", Map.of());
        this.server.push(this.ada.id(), "held", Map.of());
        CompletableFuture<HttpResponse<String>> probe =
                RawClient.http(HttpRequest.newBuilder(URI.create(this.server.url() + "/ready")));
        await().during(Duration.ofMillis(300))
                .until(() -> !probe.isDone() && this.peer.received().size() == 1);
        this.faults.resume();
        this.peer.reply(heartbeat);
        assertThat(this.peer.payloads("held")).hasSize(1);
        assertThat(probe.join().statusCode()).isEqualTo(200);
    }

    @Test
    void tokensExpireWhileTheSocketLives() {
        this.faults.expireAccessTokens(this.ada.id());
        try (RawClient again = new RawClient(this.server.url())) {
            assertThat(again.request("session.connect", Map.of("token", this.ada.accessToken()))
                            .at("/payload/reason")
                            .asString())
                    .isEqualTo("invalid_token");
        }
        String next = RawClient.json(refresh(this.ada.refreshToken()).body())
                .path("refresh_token")
                .asString();
        this.faults.expireAllTokens();
        assertThat(refresh(next).statusCode()).isEqualTo(401);
        assertThat(this.state.refreshes()).isOne();
        assertThat(this.peer.request("world.list", Map.of()).path("type").asString())
                .isEqualTo("world.list");
    }

    @Test
    void aLostTickLeavesAGapThatAResyncCloses() {
        enterMeadow();
        this.faults.loseNextTick(this.ada.id());
        step(1, Map.of("dx", 5));
        step(2, Map.of("dy", 5));
        assertThat(this.peer.payloads("world.tick"))
                .filteredOn(tick -> !tick.path("kf").asBoolean())
                .extracting(tick -> tick.path("frame_seq").asInt())
                .containsExactly(1, 3);
        assertThat(this.peer.view()).isNotEqualTo(this.state.visibleEntities(this.ada.id()));
        this.peer.send("world.resync", Map.of("zone", List.of(1, 1)));
        this.peer.settle();
        assertThat(this.peer.view()).isEqualTo(this.state.visibleEntities(this.ada.id()));
    }

    @Test
    void delayedAcksTrailTheirTicks() {
        enterMeadow();
        this.faults.delayAcks(this.ada.id(), Duration.ofSeconds(1));
        long sent = System.nanoTime();
        step(1, Map.of("dx", 5));
        assertThat(Duration.ofNanos(System.nanoTime() - sent)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void aFinishedWorldSaysSoAndLingers() {
        this.faults.finish(enterMeadow(), Map.of("winner", "wolves"));
        assertThat(this.peer.awaitPayload("world.finished").at("/result/winner").asString())
                .isEqualTo("wolves");
        assertThat(this.state.worldOf(this.ada.id())).isEmpty();
        assertThat(this.peer
                        .request("world.find_or_create", Map.of("mode", "meadow"))
                        .at("/payload/reason")
                        .asString())
                .isEqualTo("already_in_world");
    }

    @Test
    void aFinishedWorldGoesOnTickingToItsSockets() {
        this.faults.finish(enterMeadow(), Map.of());
        this.peer.awaitPayload("world.finished");
        this.peer.input(1, Map.of("dx", 5));
        assertThat(this.peer.awaitPayload("world.ack").path("seq").asLong()).isEqualTo(1);
    }

    @Test
    void aCrashedMatchIsReplacedByAnEmptyOne() {
        String match = this.peer
                .request("match.find_or_create", Map.of("mode", "arena"))
                .at("/payload/match_id")
                .asString();
        this.faults.crash(match);
        assertThat(this.peer.request("match.list", Map.of()).at("/payload/matches"))
                .singleElement()
                .satisfies((listed) -> {
                    assertThat(listed.path("match_id").asString()).isNotEqualTo(match);
                    assertThat(listed.path("player_count").asInt()).isZero();
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWorldCanBeLostInSilence(boolean crash) {
        String world = enterMeadow();
        if (crash) {
            this.faults.crash(world);
        } else {
            this.faults.putOut(this.ada.id());
        }
        this.peer.settle();
        int heard = this.peer.received().size();
        this.peer.input(1, Map.of("dx", 5));
        await().during(Duration.ofMillis(400)).until(() -> this.peer.received().size() == heard);
        assertThat(this.state.worldOf(this.ada.id())).isEmpty();
        assertThat(enterMeadow()).isEqualTo(world);
    }

    @Test
    void aPlayerPutOutOfAMatchLearnsItFromItsInput() {
        String match = this.peer
                .request("match.find_or_create", Map.of("mode", "arena"))
                .at("/payload/match_id")
                .asString();
        assertThat(this.state.matchOf(this.ada.id())).contains(match);
        this.faults.putOut(this.ada.id());
        this.peer.send("match.input", Map.of("move_x", 1));
        assertThat(this.peer.awaitPayload("error").path("reason").asString()).isEqualTo("not_in_match");
        assertThatIllegalStateException()
                .isThrownBy(() -> this.faults.crash(match))
                .withMessageContaining(match);
    }

    private String enterMeadow() {
        String world = this.peer
                .request("world.find_or_create", Map.of("mode", "meadow"))
                .at("/payload/world_id")
                .asString();
        await().until(() -> this.peer.view().containsKey(this.ada.id()));
        return world;
    }

    private void step(int seq, Map<String, Integer> input) {
        this.peer.input(seq, input);
        this.peer.awaitFrame(frame -> frame.at("/payload/seq").asInt(0) == seq);
    }

    private HttpResponse<String> refresh(String token) {
        return RawClient.post(this.server.url() + "/api/v1/auth/refresh", "", Map.of("refresh_token", token));
    }
}
