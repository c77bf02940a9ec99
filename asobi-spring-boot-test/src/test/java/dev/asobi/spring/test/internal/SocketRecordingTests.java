package dev.asobi.spring.test.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.internal.net.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * Holds the server to the socket recordings, up to {@link FrameNormaliser}. The two crowd recordings cannot be replayed,
 * since they hold only one player's input.
 */
class SocketRecordingTests {

    @AutoClose
    private final ManualClockServer stage = new ManualClockServer(true);

    private final SocketReplay replay = new SocketReplay(this.stage, "socket");

    @ParameterizedTest
    @ValueSource(strings = {"idle", "rpc", "world-rejoin-seq", "world-restart-ttl"})
    void onePlayer(String recording) {
        this.replay.verify(recording);
    }

    @ParameterizedTest
    @ValueSource(strings = {"chat", "join-limit"})
    void withoutTicks(String recording) {
        this.replay.leavingOut(frame -> is(frame, "world.tick")).verify(recording);
    }

    @ParameterizedTest
    @ValueSource(strings = {"world-reconnect", "world-reconnect-ttl"})
    void reconnect(String recording) {
        this.replay.at(60, () -> joinWorld(this.replay.other())).verify(recording);
    }

    @Test
    void worldHalfOpen() {
        this.replay
                .at(60, () -> joinWorld(this.replay.other()))
                .at(2145, () -> this.stage.cut(this.replay.peer("a")))
                .verify("world-half-open");
    }

    @ParameterizedTest
    @CsvSource({"world-walk, 0, 6108", "world-walk-binary, 2, 6061"})
    void walk(String recording, long latency, long otherLeavesAt) {
        RawClient other = this.replay.other();
        this.replay
                .withLatency(latency)
                .at(450, () -> joinWorld(other))
                .at(otherLeavesAt, () -> other.request("world.leave", Map.of()))
                .verify(recording);
    }

    @Test
    void match() {
        this.replay
                .leavingOut(frame ->
                        is(frame, "match.state") && frame.at("/payload/tick").asInt() > 2)
                .verify("match");
    }

    @Test
    void matchmaker() {
        this.replay
                .at(30, () -> this.replay.other().request("matchmaker.add", Map.of("mode", "demo")))
                .verify("matchmaker");
    }

    @Test
    void matchHalfOpen() {
        RawClient other = this.replay.other();
        this.replay
                .at(90, () -> other.request("match.join", Map.of("match_id", this.replay.latest("match_id"))))
                .at(887, () -> this.stage.cut(this.replay.peer("a")))
                .at(
                        1188,
                        () -> other.request(
                                "dm.send",
                                Map.of("recipient_id", this.replay.latest("player_id"), "content", "still there?")))
                .verify("match-half-open");
    }

    @Test
    void session() {
        String api = this.stage.backend.url() + "/api/v1";
        this.replay
                .leavingOut(frame -> is(frame, "session.heartbeat")
                        && frame.path("cid").asString().startsWith("p"))
                .at(465, () -> {
                    RawClient peer = this.replay.peer("a");
                    peer.sendText("{");
                    peer.sendText("[]");
                    peer.sendBytes(new byte[] {1});
                    peer.send("world.list", Map.of("mode", "x".repeat(70_000)));
                })
                .at(
                        1670,
                        () -> IntStream.range(0, 63)
                                .forEach(i -> this.replay.peer("a").send("session.heartbeat", Map.of())))
                .at(2878, () -> RawClient.post(api + "/auth/logout", this.replay.alias("ACCESS_1"), Map.of()))
                .at(
                        13_220,
                        () -> RawClient.post(
                                api + "/players/me/erase",
                                this.replay.alias("ACCESS_2"),
                                Map.of("password", ManualClockServer.PASSWORD)))
                .verify("session");
        assertThat(this.replay.peer("a").payloads("session.heartbeat")).hasSize(1 + 60);
    }

    @Test
    void connectLimit() {
        List<RawClient> admitted = Stream.generate(this.stage::open).limit(60).toList();
        RawClient refused = this.stage.open();
        this.stage.settle();
        assertThat(admitted).allSatisfy(peer -> assertThat(peer.received()).isEmpty());
        assertThat(refused.received())
                .containsExactly(Json.object(
                        "closed",
                        ManualClockServer.recording("socket/connect-limit")
                                .get(1)
                                .path("closed")));
    }

    private void joinWorld(RawClient peer) {
        peer.request("world.join", Map.of("world_id", this.replay.latest("world_id")));
    }

    private static boolean is(JsonNode frame, String type) {
        return frame.path("type").asString("").equals(type);
    }
}
