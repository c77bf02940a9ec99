package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.recorder.internal.Checkpoint;
import org.jspecify.annotations.Nullable;

/** Puts a client's place in the server's words, for the start of a tape. */
final class Checkpoints {

    private Checkpoints() {}

    /** A world with no id has no entry: the server resumed the player with keyframes alone, as a replay then will. */
    static Checkpoint.@Nullable Entry entryTo(@Nullable AsobiPlace place) {
        if (place == null || place.id() == null) {
            return null;
        }
        return switch (place.kind()) {
            case WORLD -> new Checkpoint.Entry("world.joined", "world_id", place.id(), place.mode());
            case MATCH -> new Checkpoint.Entry("match.joined", "match_id", place.id(), place.mode());
            case QUEUE -> new Checkpoint.Entry("matchmaker.queued", "ticket_id", place.id(), place.mode());
        };
    }
}
