package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.protocol.AsobiException;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kinds of place, with the frames and rules of each. A player can hold one place of each kind. */
public enum PlaceType {
    WORLD(AsobiPlace.Kind.WORLD, "world.find_or_create", "world.leave", "ctx"),

    MATCH(AsobiPlace.Kind.MATCH, "match.find_or_create", "match.leave", "ctx"),

    QUEUE(AsobiPlace.Kind.QUEUE, "matchmaker.add", "matchmaker.remove", "properties");

    final AsobiPlace.Kind kind;

    final String joinByMode;

    private final String leave;

    final String extrasKey;

    PlaceType(AsobiPlace.Kind kind, String joinByMode, String leave, String extrasKey) {
        this.kind = kind;
        this.joinByMode = joinByMode;
        this.leave = leave;
        this.extrasKey = extrasKey;
    }

    /** Returns the frame that leaves a place of this kind, which for a queue names the ticket. */
    public Message leave(@Nullable String ticket) {
        return new Message(this.leave, (ticket != null) ? Map.of("ticket_id", ticket) : Map.of());
    }

    /**
     * Returns the frame that asks whether the player is in a place, and that no game or other player notices. A world
     * admits only its members to its zones' channels, and nobody talks in a zone that is off the grid. A match refuses the
     * veto of an unknown vote in one way for its players, and in another for anyone else.
     */
    Message probe(String id) {
        return (this == WORLD)
                ? new Message("chat.join", Map.of("channel_id", "zone:" + id + ":-1,-1"))
                : new Message("vote.veto", Map.of("vote_id", "none"));
    }

    /** Reads the answer to {@link #probe}. */
    Answer answer(@Nullable AsobiException refusal) {
        return switch ((refusal != null) ? refusal.reason() : "admitted") {
            case "admitted", "too_many_channels", "vote_not_found", "match_not_started", "match_paused" ->
                Answer.MEMBER;
            case "not_authorized", "not_in_match" -> Answer.NOT_MEMBER;
            default -> Answer.UNKNOWN;
        };
    }

    /** Reads the answer to a join that was sent as a probe. A match that had refused the player would have room. */
    static Answer answerToJoin(@Nullable AsobiException refusal) {
        return switch ((refusal != null) ? refusal.reason() : "admitted") {
            case "admitted", "match_full", "match_locked" -> Answer.MEMBER;
            case "join_refused", "match_not_found", "not_in_match" -> Answer.NOT_MEMBER;
            default -> Answer.UNKNOWN;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    enum Answer {
        MEMBER,
        NOT_MEMBER,
        UNKNOWN
    }
}
