package dev.asobi.spring.connection.internal;

import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.support.internal.ClientEvents.DropReason;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.support.internal.ratelimit.RateWindow;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Paces what a client sends: calls first, then input. Calls wait for a socket until their timeout; input never does.
 *
 * <p>The server counts a frame when it handles it, and handles frames in turn. Whatever is sent behind a slow call is
 * therefore counted all at once, so no more than one window's worth follows an unanswered call.
 */
final class Outbox {

    private static final int MAX_CALLS = 1024;

    private static final int MAX_INPUTS = 64;

    private static final long INPUT_STALE_AFTER = TimeUnit.SECONDS.toNanos(2);

    /** Longer than the server's second, because the network can bunch frames up. */
    private static final Duration WINDOW = Duration.ofMillis(1100);

    private final Deque<Call> calls = new ArrayDeque<>(2);

    private final Deque<Input> inputs = new ArrayDeque<>(2);

    private final ConnectionSupport client;

    private final ConnectionListener listener;

    private Replies replies = new Replies();

    private RateWindow window = new RateWindow(0, WINDOW);

    private @Nullable Socket socket;

    private boolean wakeScheduled;

    /** Whether a heartbeat has been sent to find out if the server is past an unanswered call. */
    private boolean probeSent;

    Outbox(ConnectionSupport client, ConnectionListener listener) {
        this.client = client;
        this.listener = listener;
    }

    /** Starts on an authenticated socket, with the calls that {@code first} makes ahead of those already waiting. */
    void open(Socket socket, Runnable first) {
        List<Call> waiting = List.copyOf(this.calls);
        this.calls.clear();
        first.run();
        this.calls.addAll(waiting);
        this.socket = socket;
        this.window = new RateWindow(this.client.settings().framesPerSecond(), WINDOW);
        this.window.record(this.client.now());
        this.probeSent = false;
        flush();
    }

    /** Fails every call and drops all input. */
    void close(AsobiException cause) {
        this.socket = null;
        List<Call> ended = new ArrayList<>(this.replies.takeAll((call) -> true));
        ended.addAll(this.calls);
        this.calls.clear();
        this.replies = new Replies();
        while (this.inputs.poll() != null) {
            this.client.dropped(DropReason.DISCONNECTED);
        }
        for (Call call : ended) {
            call.fail(new AsobiConnectionException(
                    "No answer to %s: %s".formatted(LogText.of(call.frame().type()), cause.getMessage()),
                    call.wasSent(),
                    cause));
        }
    }

    void add(Call call) {
        if (this.calls.size() + this.replies.size() >= MAX_CALLS) {
            call.fail(new AsobiException(
                    "too_many_requests",
                    "%s already has %d requests waiting, which is the limit".formatted(this.client.name(), MAX_CALLS)));
            return;
        }
        setDeadline(call, this.client.settings().requestTimeout());
        this.calls.add(call);
        flush();
    }

    void add(Input input) {
        if (this.inputs.size() >= MAX_INPUTS) {
            this.inputs.poll();
            this.client.dropped(DropReason.OVER_LIMIT);
        }
        this.inputs.add(input);
        flush();
    }

    /** Sends a heartbeat ahead of everything else. */
    void sendHeartbeat() {
        this.calls.addFirst(heartbeat());
        flush();
    }

    private Call heartbeat() {
        Call heartbeat = new Call(
                new OutgoingFrame("session.heartbeat", Map.of(), this.client.json()), null, new CompletableFuture<>());
        setDeadline(heartbeat, this.client.settings().heartbeatTimeout());
        heartbeat.reply().thenRun(() -> this.client.meters().heartbeatAnswered(this.client.now() - heartbeat.sentAt));
        return heartbeat;
    }

    private void setDeadline(Call call, Duration timeout) {
        call.deadline = this.client.schedule(timeout.toNanos(), () -> {
            this.calls.remove(call);
            this.replies.timedOut(call);
            String what = call.wasSent() ? "No answer to %s within %d ms" : "Could not send %s within %d ms";
            call.fail(new AsobiTimeoutException(
                    what.formatted(LogText.of(call.frame().type()), timeout.toMillis()) + " (asobi.request-timeout)",
                    call.wasSent(),
                    null));
            flush();
        });
    }

    /** Drops the queued input of one type, whose place has gone. */
    void discard(String type) {
        for (Iterator<Input> queued = this.inputs.iterator(); queued.hasNext(); ) {
            if (queued.next().frame().type().equals(type)) {
                queued.remove();
                this.client.dropped(DropReason.NOT_JOINED);
            }
        }
    }

    @Nullable
    Call answeredBy(Frame frame) {
        String cid = frame.cid();
        return (cid != null) ? this.replies.take(cid) : null;
    }

    void complete(Call call, Frame answer, @Nullable AsobiException refusal) {
        this.window.moveTo(this.client.now(), call.number + 1);
        this.probeSent = false;
        this.replies
                .takeAll((earlier) -> earlier.succeedsSilently() && earlier.number < call.number)
                .forEach((earlier) -> earlier.succeed(answer));
        if (refusal != null) {
            call.fail(refusal);
        } else {
            call.succeed(answer);
        }
        flush();
    }

    /** The server discarded a frame without saying which, so silence no longer means success. */
    void frameDiscarded(AsobiException refusal) {
        this.replies.takeAll(Call::succeedsSilently).forEach((call) -> call.fail(refusal));
    }

    boolean isIdle() {
        return this.calls.isEmpty() && this.inputs.isEmpty() && this.replies.size() == 0;
    }

    private void flush() {
        while (this.socket != null) {
            // The server answers chat.send only to refuse it, so a heartbeat follows, whose answer confirms it.
            boolean needsConfirmation = this.calls.isEmpty() && this.replies.newestSucceedsSilently();
            if (this.calls.isEmpty() && this.inputs.isEmpty() && !needsConfirmation) {
                return;
            }
            long now = this.client.now();
            long delay = this.window.delay(now);
            if (delay > 0) {
                wakeIn(delay);
                return;
            }
            long slowCall = this.replies.oldestUnhandled();
            if (slowCall >= 0 && this.window.isFilledSince(slowCall)) {
                // The call may be one that is never answered. The answer to a later one would show that.
                if (!this.probeSent) {
                    this.probeSent = true;
                    send(this.socket, heartbeat(), now);
                }
                return;
            }
            if (needsConfirmation || !this.calls.isEmpty()) {
                send(this.socket, needsConfirmation ? heartbeat() : this.calls.remove(), now);
            } else {
                send(this.socket, this.inputs.remove(), now);
            }
        }
    }

    private void send(Socket socket, Call call, long now) {
        if (call.isCancelled()) {
            call.fail(new AsobiConnectionException("Cancelled before it was sent", false, null));
            return;
        }
        call.number = this.window.record(now);
        call.sentAt = now;
        this.replies.add(call);
        this.client.monitor().called(call.frame().type(), call.reply());
        socket.send(call.frame().type(), call.frame().withCid(Long.toString(call.number)));
    }

    private void send(Socket socket, Input input, long now) {
        if (now - input.offered() > INPUT_STALE_AFTER) {
            this.client.dropped(DropReason.OVER_LIMIT);
            return;
        }
        this.window.record(now);
        this.listener.sent(input, now);
        socket.send(input.frame().type(), input.text());
    }

    private void wakeIn(long delay) {
        if (!this.wakeScheduled) {
            this.wakeScheduled = true;
            this.client.schedule(delay, () -> {
                this.wakeScheduled = false;
                flush();
            });
        }
    }
}
