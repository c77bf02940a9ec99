package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.game.Game;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Plays {@code fixtures/other-games/}, and holds the server to what the real one did with them, up to {@link FrameNormaliser}. */
class OtherGamesRecordingTests {

    @AutoClose
    private final ManualClockServer stage =
            new ManualClockServer(true, Game.load(Path.of("..", "fixtures", "other-games")));

    private final SocketReplay replay = new SocketReplay(this.stage, "other-games");

    @ParameterizedTest
    @ValueSource(strings = {"crashy", "gated", "held", "jumps", "keep", "mortal", "nest", "steps"})
    void everyFrame(String recording) {
        this.replay.verify(recording);
    }

    @ParameterizedTest
    @CsvSource({"ballot, match.state", "chat, world.tick"})
    void allButWhatWasNotRecorded(String recording, String type) {
        this.replay.leavingOut((frame) -> is(frame, type)).verify(recording);
    }

    /** When a phase is repeated depends on the time of day. */
    @Test
    void rounds() {
        this.replay
                .leavingOut((frame) -> is(frame, "world.phase_changed")
                        && !frame.path("payload").has("world_id"))
                .verify("rounds");
    }

    @Test
    void asking() {
        RawClient other = this.replay.other();
        this.replay
                .at(
                        2300,
                        () -> other.request(
                                "world.join",
                                Map.of("world_id", this.replay.latest("world_id"), "ctx", Map.of("bug", true))))
                .verify("asking");
    }

    @Test
    void pair() {
        RawClient other = this.replay.other();
        this.replay
                .at(663, () -> other.request("match.join", Map.of("match_id", this.replay.latest("match_id"))))
                .at(1167, () -> other.request("match.leave", Map.of()))
                .verify("pair");
    }

    private static boolean is(JsonNode frame, String type) {
        return frame.path("type").asString("").equals(type);
    }
}
