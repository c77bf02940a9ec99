package dev.asobi.spring.client.internal.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a frame was sent. It is kept until its socket ends, so that an answer that comes after its timeout is still
 * understood. A {@code caller} is present if a user waits for the outcome.
 */
public sealed interface Intent {

    /**
     * To enter a place.
     *
     * @param leaveCount how often the user had left this kind of place by then: a later leave overrules the join
     * @param retries how often a user's join has been repeated
     */
    record Join(
            JoinRequest request,
            int leaveCount,
            int retries,
            @Nullable Caller caller) implements Intent {}

    /** To leave a place that the client has already given up. */
    record Leave(@Nullable Caller caller) implements Intent {}

    /**
     * To learn whether the player is in a place.
     *
     * @param id the place asked about, or {@code null} while the worlds that it could be are listed
     * @param others the worlds to ask about next
     */
    record Probe(PlaceType type, @Nullable String id, List<String> others) implements Intent {}

    /** To learn whether the server has resumed the player in a world. Probes are told apart by identity. */
    record ResumeProbe() implements Intent {}

    /** To join a chat channel. */
    record JoinChannel(String channel, boolean forUser) implements Intent {}

    /** To learn that the server has dealt with a join that timed out: it answers a socket's frames in turn. */
    record JoinBarrier() implements Intent {}

    /**
     * To leave the channel that a probe has joined, undo a join that listeners never saw succeed, or signal to the player's
     * other processes. These are told apart by identity.
     */
    record Housekeeping() implements Intent {}

    /** Says whether the exchange is the client's own business, which listeners and request meters do not see. */
    default boolean isHidden() {
        return this instanceof Probe
                || this instanceof ResumeProbe
                || this instanceof JoinBarrier
                || this instanceof Housekeeping;
    }

    /** Says whether it is a join or leave that no call of the user's stands for. */
    default boolean isClientsOwn() {
        return (this instanceof Join join && join.caller() == null)
                || (this instanceof Leave leave && leave.caller() == null)
                || (this instanceof JoinChannel channel && !channel.forUser());
    }
}
