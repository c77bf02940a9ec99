package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.test.internal.RawClient;
import java.net.ConnectException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class EmbeddedAsobiServerTests {

    @AutoClose
    private final EmbeddedAsobiServer server = EmbeddedAsobiServer.builder()
            .addressLimits(false)
            .opsSecret("sesame")
            .historySize(5)
            .matchDuration(Duration.ofMillis(300))
            .start();

    private final TestPlayer ada = this.server.newPlayer();

    @AutoClose
    private final RawClient peer = RawClient.connected(this.server.url(), this.ada.accessToken());

    @Test
    void aRestartKeepsThePortAndTokensAndLosesWorlds() {
        String url = this.server.url();
        String world = this.peer
                .request("world.create", Map.of("mode", "meadow_ttl"))
                .at("/payload/world_id")
                .asString();
        IntStream.range(0, 20).forEach(i -> this.server.restart());
        assertThat(this.peer.awaitClose()).isEqualTo(1006);
        try (RawClient again = RawClient.connected(url, this.ada.accessToken())) {
            assertThat(again.request("world.join", Map.of("world_id", world))
                            .at("/payload/reason")
                            .asString())
                    .isEqualTo("world_not_found");
        }
    }

    @Test
    void aStoppedServerRefusesConnectionsAndAClosedOneCannotStart() {
        this.server.stop();
        assertThatExceptionOfType(ConnectException.class)
                .isThrownBy(() -> new Socket("127.0.0.1", this.server.port()).close());
        assertThat(this.server.state().connectedPlayers()).isEmpty();
        this.server.close();
        assertThatIllegalStateException().isThrownBy(this.server::start).withMessageContaining("closed");
    }

    @Test
    void aSleepIsNotCutShortByAnEarlierUnpark() {
        Duration time = Duration.ofMillis(100);
        long start = System.nanoTime();
        LockSupport.unpark(Thread.currentThread());
        this.server.sleep(time);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(time);
    }

    @Test
    void aTakenPortIsNamed() {
        assertThatIllegalStateException()
                .isThrownBy(() ->
                        EmbeddedAsobiServer.builder().port(this.server.port()).start())
                .withMessageContaining(":" + this.server.port());
    }

    @Test
    void aThrowawayPlayerCanSignInAndHidesItsSecrets() {
        assertThat(RawClient.json(post(
                                        "/auth/login",
                                        Map.of("username", this.ada.username(), "password", this.ada.password()))
                                .body())
                        .path("player_id")
                        .asString())
                .isEqualTo(this.ada.id());
        assertThat(this.server.state().playerId(this.ada.username())).contains(this.ada.id());
        assertThat(this.server.state().signIns()).isOne();
        assertThat(this.ada.toString()
                        + this.server.traffic().frames(this.ada.id())
                        + this.server.traffic().requests())
                .doesNotContain(this.ada.password(), this.ada.accessToken());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.server.newPlayer(this.ada.username(), "long-enough"))
                .withMessageContaining("username_taken");
    }

    @Test
    void oauthKnowsAPlayerByItsToken() {
        JsonNode first = RawClient.json(
                post("/auth/oauth", Map.of("provider", "google", "token", "t1")).body());
        JsonNode second = RawClient.json(
                post("/auth/oauth", Map.of("provider", "google", "token", "t1")).body());
        assertThat(first.path("created").asBoolean()).isTrue();
        assertThat(second.has("created")).isFalse();
        assertThat(second.path("player_id")).isEqualTo(first.path("player_id"));
        assertThat(post("/auth/link", Map.of("provider", "google", "token", "t1"))
                        .statusCode())
                .isEqualTo(409);
        assertThat(post("/auth/oauth", Map.of("provider", "google", "token", "invalid"))
                        .statusCode())
                .isEqualTo(401);
    }

    @Test
    void pushesFramesTextFragmentsAndBytes() {
        String large = "{\"type\":\"big\",\"payload\":\"" + "遊".repeat(400_000) + "\"}";
        this.server.push(this.ada.id(), "world.caught", new Reward("daily"));
        this.server.pushText(this.ada.id(), "{");
        this.server.pushFragments(this.ada.id(), large, 1000);
        this.server.pushBytes(this.ada.id(), new byte[] {1, 2, 3});
        this.peer.settle();
        assertThat(this.peer.received().subList(1, 5))
                .isEqualTo(Stream.of(
                                "{\"type\":\"world.caught\",\"payload\":{\"quest_key\":\"daily\"}}",
                                "{\"text\":\"{\"}",
                                large,
                                "{\"binary\":\"AQID\"}")
                        .map(RawClient::json)
                        .toList());
        assertThatIllegalStateException()
                .isThrownBy(() -> this.server.pushText("nobody", ""))
                .withMessageContaining("nobody");
    }

    @Test
    void keepsTheLatestFramesOfAPlayer() {
        IntStream.rangeClosed(1, 8).forEach(seq -> this.peer.input(seq, Map.of("dx", seq)));
        Traffic traffic = this.server.traffic();
        traffic.awaitFrame(this.ada.id(), frame -> frame.payload().path("dx").asInt(0) == 8, Duration.ofSeconds(10));
        assertThat(traffic.frames(this.ada.id(), "world.input"))
                .extracting(frame -> frame.json().path("seq").asInt())
                .containsExactly(4, 5, 6, 7, 8);
        assertThatThrownBy(() -> traffic.awaitFrame(this.ada.id(), frame -> false, Duration.ofMillis(20)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("world.input");
    }

    @Test
    void anRpcHandlerAnswersEmitsAndRefuses() {
        this.server.rpc("quests.claim", call -> {
            if (call.params().isEmpty()) {
                throw new ExtensionRefusal(409, "quests.none", "Name a quest.", Map.of("player", call.playerId()));
            }
            call.emit("quests.completed", Map.of());
            return new Reward(call.params().path("key").asString());
        });
        assertThat(this.peer
                        .reply(call("quests.claim", Map.of("key", "daily")))
                        .at("/payload/result/quest_key")
                        .asString())
                .isEqualTo("daily");
        assertThat(this.peer.awaitPayload("module.event").path("module").asString())
                .isEqualTo("quests");
        HttpResponse<String> refused = post("/rpc/quests.claim", Map.of("params", Map.of()));
        assertThat(refused.statusCode()).isEqualTo(409);
        assertThat(RawClient.json(refused.body())
                        .at("/payload/error/details/player")
                        .asString())
                .isEqualTo(this.ada.id());
        assertThat(this.server.state().refusals()).isEqualTo(Map.of("quests.none", 1L));
    }

    @Test
    void aSlowHandlerHoldsBackOnlyItsOwnSocket() throws InterruptedException {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        this.server.rpc("quests.slow", call -> {
            entered.countDown();
            release.await();
            return null;
        });
        call("quests.slow", Map.of());
        String heartbeat = this.peer.send("session.heartbeat", Map.of());
        assertThat(entered.await(10, TimeUnit.SECONDS)).isTrue();
        try (RawClient other =
                RawClient.connected(this.server.url(), this.server.newPlayer().accessToken())) {
            other.request("dm.send", Map.of("recipient_id", this.ada.id(), "content", "hi"));
        }
        assertThat(this.peer.received()).hasSize(1);
        release.countDown();
        this.peer.reply(heartbeat);
        assertThat(this.peer.received())
                .extracting(frame -> frame.path("type").asString())
                .containsExactly("session.connected", "rpc.ok", "dm.message", "session.heartbeat");
    }

    @Test
    void anOpsActionNeedsTheSecret() {
        this.server.opsAction("post", "quests", "define", params -> params);
        HttpResponse<String> response =
                RawClient.post(this.server.url() + "/api/v1/ops/ext/quests/define", "sesame", Map.of("goal", 3));
        assertThat(response.statusCode()).isEqualTo(201);
        assertThat(response.body()).isEqualTo("{\"goal\":3}");
        assertThat(post("/ops/ext/quests/define", Map.of()).statusCode()).isEqualTo(403);
    }

    @Test
    void theNewestStubAnswersUntilItIsUsedUp() {
        this.server
                .stub(request -> request.path().endsWith("/logout"))
                .status(503)
                .always();
        this.server
                .stub("POST", "/api/v1/auth/logout")
                .status(429)
                .header("Retry-After", "2")
                .json(new Reward("k"))
                .times(2);
        List<HttpResponse<String>> responses = Stream.generate(() -> post("/auth/logout?why=a%20b", Map.of("n", 1)))
                .limit(4)
                .toList();
        assertThat(responses).extracting(HttpResponse::statusCode).containsExactly(429, 429, 503, 503);
        assertThat(responses.get(0).headers().firstValue("retry-after")).contains("2");
        assertThat(responses.get(0).body()).isEqualTo("{\"quest_key\":\"k\"}");
        ReceivedRequest request = this.server.traffic().awaitRequest("POST", "/api/v1/auth/logout");
        assertThat(request.query()).containsEntry("why", "a b");
        assertThat(request.headers().get("Content-Type")).isEqualTo("application/json");
        assertThat(request.json().path("n").asInt()).isOne();
        this.server.reset();
        assertThat(this.server.traffic().requests()).isEmpty();
        assertThat(post("/auth/logout", Map.of()).statusCode()).isEqualTo(200);
    }

    @Test
    void aDemoMatchEndsInItsTime() {
        try (RawClient other =
                RawClient.connected(this.server.url(), this.server.newPlayer().accessToken())) {
            this.peer.request("matchmaker.add", Map.of("mode", "demo"));
            assertThat(this.server.state().queuedPlayers()).containsExactly(this.ada.id());
            other.request("matchmaker.add", Map.of("mode", "demo"));
            assertThat(this.peer
                            .awaitPayload("match.finished")
                            .at("/result/duration_ms")
                            .asInt())
                    .isEqualTo(300);
        }
    }

    @Test
    void channelsAndPresenceCanBeInspected() {
        String channel = "world:"
                + this.peer
                        .request("world.create", Map.of("mode", "meadow"))
                        .at("/payload/world_id")
                        .asString();
        this.peer.request("chat.join", Map.of("channel_id", channel));
        this.peer.request("presence.update", Map.of("status", "away"));
        assertThat(this.server.state().channelsOf(this.ada.id())).containsExactly(channel);
        assertThat(this.server.state().presenceOf(this.ada.id())).contains("away");
        assertThat(this.server.state().joins()).isOne();
    }

    private String call(String method, Map<String, ?> params) {
        return this.peer.send("rpc.call", Map.of("protocol", 1, "method", method, "params", params));
    }

    private HttpResponse<String> post(String path, Object body) {
        return RawClient.post(this.server.url() + "/api/v1" + path, this.ada.accessToken(), body);
    }

    record Reward(String questKey) {}
}
