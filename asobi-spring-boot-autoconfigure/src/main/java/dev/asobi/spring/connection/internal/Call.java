package dev.asobi.spring.connection.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A frame that expects an answer. Its future completes under the client's lock, so it is never given to a user. */
public final class Call {

    private final CompletableFuture<Frame> reply;

    private final OutgoingFrame frame;

    private final @Nullable Object purpose;

    @Nullable
    Future<?> deadline;

    /** The frame's number on its socket, which is also its cid, or -1 until it is sent. */
    long number = -1;

    long sentAt;

    boolean answered;

    /** Once this is done the frame is no longer wanted, and is not sent. */
    private Future<?> cancellation;

    /**
     * Creates a call.
     *
     * @param purpose an attachment that the caller gets back with the answer, such as a placement intent
     */
    public Call(OutgoingFrame frame, @Nullable Object purpose, CompletableFuture<Frame> reply) {
        this.reply = reply;
        this.cancellation = reply;
        this.frame = frame;
        this.purpose = purpose;
    }

    /** Leaves the frame unsent if the given future is done before the outbox reaches it. */
    public void unless(Future<?> ended) {
        this.cancellation = ended;
    }

    boolean isCancelled() {
        return this.cancellation.isDone();
    }

    public boolean wasAnswered() {
        return this.answered;
    }

    CompletableFuture<Frame> reply() {
        return this.reply;
    }

    public OutgoingFrame frame() {
        return this.frame;
    }

    public @Nullable Object purpose() {
        return this.purpose;
    }

    /** Says whether only a refusal is answered, so that the answer to any later call means success. */
    boolean succeedsSilently() {
        return this.frame.type().equals("chat.send");
    }

    boolean wasSent() {
        return this.number >= 0;
    }

    void succeed(Frame answer) {
        cancelDeadline();
        this.reply.complete(answer);
    }

    void fail(AsobiException failure) {
        cancelDeadline();
        this.reply.completeExceptionally(failure);
    }

    private void cancelDeadline() {
        if (this.deadline != null) {
            this.deadline.cancel(false);
        }
    }
}
