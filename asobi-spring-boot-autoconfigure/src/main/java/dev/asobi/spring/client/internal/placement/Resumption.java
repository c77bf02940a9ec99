package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.protocol.AsobiException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the server has resumed the player in a world, before a join that would respawn it. Keyframes show
 * that it has, but a stalled link or server can hold them back for any time, so their absence only brings a question.
 */
final class Resumption {

    /** The server passes a veto to the socket's world, and answers {@code not_in_match} if the socket has none. */
    private static final Message QUESTION = new Message("vote.veto", Map.of("vote_id", "resumed"));

    private static final long ASK_AGAIN_AFTER = TimeUnit.SECONDS.toNanos(1);

    /** A server that answers this often with neither yes nor no does not know the question. */
    private static final int MAX_UNCLEAR_ANSWERS = 3;

    private final Consumer<Effect> effects;

    private long askAt;

    private Intent.@Nullable AskResumed open;

    private int unclearAnswers;

    private boolean isSettled;

    Resumption(Consumer<Effect> effects) {
        this.effects = effects;
    }

    void socketOpened(long askAt) {
        this.askAt = askAt;
        this.open = null;
        this.unclearAnswers = 0;
        this.isSettled = false;
    }

    /** Returns from when a join can be made, and asks the question once that is due. */
    long prepareForJoin(long now) {
        if (this.isSettled) {
            return 0;
        }
        if (now < this.askAt) {
            return this.askAt;
        }
        if (this.open == null) {
            // The server's session answers only once it has tried to resume, but learns the outcome from a message that
            // can be queued behind the first question. It is never behind the second.
            this.open = new Intent.AskResumed();
            this.effects.accept(new Effect.Send(QUESTION, new Intent.AskResumed()));
            this.effects.accept(new Effect.Send(QUESTION, this.open));
        }
        return Placement.NEVER;
    }

    /** Takes the outcome of a question, and returns whether it shows that the socket has a world or match. */
    @SuppressWarnings("ReferenceEquality")
    boolean answered(Intent.AskResumed question, @Nullable AsobiException failure, long now) {
        if (question != this.open) {
            return false;
        }
        PlaceType.Answer answer = PlaceType.MATCH.answer(failure);
        // The server gives an internal error when its session is still busy with the resume after five seconds.
        boolean isStalled = failure != null
                && (JoinFailure.of(failure) == JoinFailure.NO_ANSWER
                        || failure.reason().equals("internal_error"));
        this.open = null;
        this.askAt = now + ASK_AGAIN_AFTER;
        this.isSettled =
                answer != PlaceType.Answer.UNKNOWN || (!isStalled && ++this.unclearAnswers >= MAX_UNCLEAR_ANSWERS);
        return answer == PlaceType.Answer.MEMBER;
    }
}
