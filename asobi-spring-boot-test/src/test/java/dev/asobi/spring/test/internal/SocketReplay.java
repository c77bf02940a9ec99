package dev.asobi.spring.test.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.internal.net.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Sends what a recording sent, when it sent it, and compares what comes back. */
final class SocketReplay {

    /** The recorded server took 51 ms over each 50 ms tick. */
    private static final double PACE = 50.0 / 51;

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final ManualClockServer stage;

    private final String folder;

    private final Map<String, RawClient> peers = new LinkedHashMap<>();

    private final Map<String, List<JsonNode>> expected = new LinkedHashMap<>();

    /** Recorded ids and tokens, and what stands for each in this run. */
    private final Map<String, String> aliases = new HashMap<>();

    private final Map<Long, Runnable> cues = new HashMap<>();

    private final Map<String, String> latest = new HashMap<>();

    private final String otherToken;

    private Predicate<JsonNode> leftOut = frame -> false;

    private long latency;

    private long recordedAt;

    private long clockAt;

    SocketReplay(ManualClockServer stage, String folder) {
        this.folder = folder;
        this.stage = stage;
        this.otherToken = stage.newToken();
        List.of("ACCESS_1", "ACCESS_2", "ACCESS_3").forEach(name -> this.aliases.put(name, stage.newToken()));
    }

    /** Connects the player whose socket was not recorded. */
    RawClient other() {
        return this.stage.connect(this.otherToken);
    }

    /** Does something that the recording shows only by its effect, after the lines of that millisecond or before. */
    SocketReplay at(long ms, Runnable cue) {
        this.cues.put(ms, cue);
        return this;
    }

    SocketReplay leavingOut(Predicate<JsonNode> frames) {
        this.leftOut = frames;
        return this;
    }

    /** Decides the tick for input that the recording has arriving within a millisecond of one. */
    SocketReplay withLatency(long millis) {
        this.latency = millis;
        return this;
    }

    RawClient peer(String name) {
        return this.peers.computeIfAbsent(name, key -> this.stage.open());
    }

    String alias(String recorded) {
        return this.aliases.get(recorded);
    }

    /** The last value that came in a payload's id field. */
    String latest(String field) {
        return this.latest.get(field);
    }

    void verify(String name) {
        for (JsonNode line : ManualClockServer.recording(this.folder + "/" + name)) {
            long ms = line.path("ms").asLong();
            new TreeSet<>(this.cues.keySet()).headSet(ms).forEach(due -> {
                advanceTo(due);
                this.cues.remove(due).run();
                this.stage.settle();
            });
            play(line, ms, line.path("conn").asString(""));
        }
        assertThat(this.cues).isEmpty();
        assertThat(this.expected).isNotEmpty();
        this.expected.forEach((conn, frames) -> {
            List<JsonNode> wanted = frames.stream().map(this::translate).toList();
            // A recording can stop before the last frames that its last send drew.
            List<JsonNode> got = received(conn).subList(0, frames.size());
            assertThat(FrameNormaliser.normalise(got))
                    .as("socket %s", conn)
                    .containsExactlyElementsOf(FrameNormaliser.normalise(wanted));
        });
    }

    private void play(JsonNode line, long ms, String conn) {
        if (line.has("send")) {
            advanceTo(ms + this.latency);
            peer(conn).sendText(substitute(line.path("send").toString()));
            peer(conn).settle();
        } else if (line.has("cut")) {
            advanceTo(ms);
            this.stage.cut(peer(conn));
        } else if (line.has("closed")) {
            this.stage.advanceTo(this.clockAt + ms - this.recordedAt);
            expect(conn, ms, Json.object("closed", line.path("closed")));
        } else if (!line.has("note") && !this.leftOut.test(line.path("recv"))) {
            expect(conn, ms, line.has("recv") ? line.path("recv") : Json.object("binary", line.path("binary")));
        }
    }

    private void expect(String conn, long ms, JsonNode frame) {
        List<JsonNode> frames = this.expected.computeIfAbsent(conn, key -> new ArrayList<>());
        frames.add(frame);
        this.stage.settle();
        long deadline = this.stage.clock.now() + ms - this.recordedAt + 2000;
        while (received(conn).size() < frames.size()) {
            assertThat(this.stage.clock.now())
                    .as("waiting for %s after %s", frame, received(conn))
                    .isLessThan(deadline);
            this.stage.backend.loop.run(this.stage.clock::advanceToNextTask);
            this.stage.settle();
            this.recordedAt = ms;
            this.clockAt = this.stage.clock.now();
        }
        JsonNode actual = received(conn).get(frames.size() - 1).path("payload");
        for (String field : List.of("player_id", "world_id", "match_id", "ticket_id")) {
            if (frame.path("payload").has(field) && actual.has(field)) {
                this.aliases.putIfAbsent(
                        frame.path("payload").path(field).asString(),
                        actual.path(field).asString());
                this.latest.put(field, actual.path(field).asString());
            }
        }
        List<String> recorded =
                ids(frame).filter((id) -> !this.aliases.containsKey(id)).toList();
        List<String> fresh =
                ids(actual).filter((id) -> !this.aliases.containsValue(id)).toList();
        if (recorded.size() == 1 && fresh.size() == 1) {
            this.aliases.put(recorded.get(0), fresh.get(0));
        }
    }

    private static Stream<String> ids(JsonNode json) {
        return ID.matcher(json.toString()).results().map(MatchResult::group).distinct();
    }

    private void advanceTo(long ms) {
        this.stage.advanceTo(this.clockAt + (long) ((ms - this.recordedAt) * PACE));
    }

    private List<JsonNode> received(String conn) {
        return peer(conn).received().stream().filter(this.leftOut.negate()).toList();
    }

    private JsonNode translate(JsonNode frame) {
        if (!frame.has("binary")) {
            return RawClient.json(substitute(frame.toString()));
        }
        String bytes =
                new String(Base64.getDecoder().decode(frame.path("binary").asString()), StandardCharsets.ISO_8859_1);
        return Json.object(
                "binary", Base64.getEncoder().encodeToString(substitute(bytes).getBytes(StandardCharsets.ISO_8859_1)));
    }

    private String substitute(String text) {
        String other = this.stage.playerOf(this.otherToken);
        String withIds = ID.matcher(text).replaceAll(id -> this.aliases.getOrDefault(id.group(), other));
        return Pattern.compile("ACCESS_\\d").matcher(withIds).replaceAll(token -> alias(token.group()));
    }
}
