package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.protocol.AsobiException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the server has resumed the player in a world, before a join that would respawn it. Keyframes show
 * that it has, but a stalled link or server can hold them back for any time, so their absence only brings a probe.
 */
final class Resumption {

    /** The server passes a veto to the socket's world, and answers {@code not_in_match} if the socket has none. */
    private static final Message PROBE = new Message("vote.veto", Map.of("vote_id", "resumed"));

    private static final long PROBE_INTERVAL = TimeUnit.SECONDS.toNanos(1);

    /** A server that answers this often with neither yes nor no does not know the probe. */
    private static final int MAX_UNCLEAR_ANSWERS = 3;

    private final Consumer<Effect> effects;

    private long probeAt;

    private Intent.@Nullable ResumeProbe open;

    private int unclearAnswers;

    private boolean isSettled;

    Resumption(Consumer<Effect> effects) {
        this.effects = effects;
    }

    void socketOpened(long probeAt) {
        this.probeAt = probeAt;
        this.open = null;
        this.unclearAnswers = 0;
        this.isSettled = false;
    }

    /** Returns from when a join can be made, and sends the probe once that is due. */
    long prepareForJoin(long now) {
        if (this.isSettled) {
            return 0;
        }
        if (now < this.probeAt) {
            return this.probeAt;
        }
        if (this.open == null) {
            // The server's session answers only once it has tried to resume, but learns the outcome from a message that
            // can be queued behind the first probe. It is never behind the second.
            this.open = new Intent.ResumeProbe();
            this.effects.accept(new Effect.Send(PROBE, new Intent.ResumeProbe()));
            this.effects.accept(new Effect.Send(PROBE, this.open));
        }
        return Placement.NEVER;
    }

    /** Takes the outcome of a probe, and returns whether it shows that the socket has a world or match. */
    @SuppressWarnings("ReferenceEquality")
    boolean answered(Intent.ResumeProbe probe, @Nullable AsobiException failure, long now) {
        if (probe != this.open) {
            return false;
        }
        PlaceType.Answer answer = PlaceType.MATCH.answer(failure);
        // The server gives an internal error when its session is still busy with the resume after five seconds.
        boolean isStalled = failure != null
                && (JoinFailure.of(failure) == JoinFailure.NO_ANSWER
                        || failure.reason().equals("internal_error"));
        this.open = null;
        this.probeAt = now + PROBE_INTERVAL;
        this.isSettled =
                answer != PlaceType.Answer.UNKNOWN || (!isStalled && ++this.unclearAnswers >= MAX_UNCLEAR_ANSWERS);
        return answer == PlaceType.Answer.MEMBER;
    }
}
