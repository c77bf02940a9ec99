package dev.asobi.spring.connection.internal;

import dev.asobi.spring.auth.internal.AuthFailures;
import dev.asobi.spring.auth.internal.TokenSession;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.Refusals;
import dev.asobi.spring.support.internal.ClientEvents;
import dev.asobi.spring.support.internal.ClientEvents.DropReason;
import dev.asobi.spring.support.internal.ClientEvents.ReconnectCause;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.support.internal.logging.ThrottledLog;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One client's link to the server, over as many sockets as it takes. Callers hold the lock that it was given.
 *
 * <p>The methods follow a connection's life in order: {@link #start}, {@link #attempt} gets a token, {@link #awaitPermit}
 * keeps to the server's limit on connects from one address, {@link #openSocket}, and {@link #authenticated}. A socket that
 * is {@link #lost}, like an attempt that fails, leads through {@link #retry} to the next attempt.
 */
public final class Connection extends ConnectionSupport implements Socket.Listener {

    private static final long IDLE_CHECK = TimeUnit.MILLISECONDS.toNanos(10);

    /** A socket that ends sooner than this does not reset the backoff, or a flapping server would be hammered. */
    private static final long STABLE_AFTER = TimeUnit.SECONDS.toNanos(1);

    private final TokenSession tokens;

    private final ConnectionListener listener;

    private final Outbox outbox;

    private @Nullable Socket socket;

    /** The backoff or the connect permit that the next socket waits for. */
    private @Nullable Future<?> waiting;

    /** Rises whenever an attempt is abandoned, so that its remaining steps do nothing. */
    private int generation;

    /** The exponent of the backoff. */
    private int retries;

    private int failedAttempts;

    private long connectedAt;

    private boolean started;

    private boolean deferred;

    private boolean open;

    private boolean binaryWire;

    /** Whether this attempt has already replaced a token that the server refused. */
    private boolean tokenRenewed;

    public Connection(
            String name,
            Object lock,
            ClientGroup group,
            TokenSession tokens,
            ConnectionContext context,
            ConnectionListener listener,
            ClientEvents taps) {
        super(name, lock, group, context, taps);
        this.tokens = tokens;
        this.listener = listener;
        this.outbox = new Outbox(this, listener);
        this.binaryWire = context.settings().binary();
    }

    public void start() {
        if (!this.started) {
            this.started = true;
            if (!this.deferred) {
                firstAttempt();
            }
        }
    }

    /** Has a start take calls but open no socket, or ends that wait. Only a stopped connection can be deferred. */
    public void defer(boolean deferred) {
        boolean isDue = this.started && this.deferred && !deferred;
        this.deferred = deferred;
        if (isDue) {
            firstAttempt();
        }
    }

    public boolean isDeferred() {
        return this.deferred;
    }

    private void firstAttempt() {
        this.retries = 0;
        this.failedAttempts = 0;
        this.tokenRenewed = false;
        attempt();
    }

    private void attempt() {
        CompletableFuture<String> token = this.tokens.tokenAsync();
        monitor().attemptStarted(!token.isDone());
        after(token, (held) -> {
            monitor().signedIn();
            awaitPermit();
        });
    }

    private void awaitPermit() {
        CompletableFuture<Void> permit = context().connects().acquire(group().priority());
        this.waiting = permit;
        // The token is asked for again, since it can expire during the wait.
        after(permit, (ready) -> after(this.tokens.tokenAsync(), this::openSocket));
    }

    private void openSocket(String token) {
        monitor().socketOpening();
        this.waiting = null;
        this.socket = new Socket(this, this, token, this.tokens.cookies());
        this.socket.open();
    }

    @Override
    public void authenticated(Socket socket, String playerId, Frame reply) {
        context().connects().admitted();
        this.open = true;
        this.failedAttempts = 0;
        this.tokenRenewed = false;
        this.connectedAt = now();
        this.outbox.open(socket, () -> this.listener.connected(playerId, reply));
    }

    /** This is no failed attempt: the limiter slows down, and the client waits for another permit. */
    @Override
    public void rateLimited(Duration retryAfter) {
        context().connects().refused(retryAfter);
        awaitPermit();
    }

    @Override
    public void connectRefused(String token, AsobiException refusal) {
        if (refusal.reason().equals("rate_limited")) {
            rateLimited(Duration.ZERO);
        } else if (refusal.reason().equals("invalid_token") && !this.tokenRenewed) {
            // On a new socket: the server allows ten seconds to authenticate, and a sign-in can wait longer.
            this.tokenRenewed = true;
            after(this.tokens.renewAsync(token), (fresh) -> awaitPermit());
        } else {
            attemptFailed(refusal, false);
        }
    }

    @Override
    public void attemptFailed(AsobiException cause, boolean isFinal) {
        this.tokenRenewed = false;
        boolean givesUp = isFinal || ++this.failedAttempts >= settings().maxAttempts();
        monitor().attemptFailed(cause);
        if (givesUp) {
            stop(cause);
            logGivingUp(cause);
        } else {
            retry();
            warn("attempt " + cause.code(), () -> "will try again. " + cause.getMessage());
        }
        this.listener.attemptFailed(cause, givesUp);
    }

    private void logGivingUp(AsobiException cause) {
        ThrottledLog log = group().log();
        String kind = "gave up " + cause.code();
        if (group().isFleet()) {
            log.errorOnce(
                    kind,
                    () -> "%s has given up, and so will any other bot of the fleet %s with the same problem. %s"
                            .formatted(name(), group().name(), cause.getMessage()));
        } else {
            log.error(kind, () -> name() + " has given up. " + cause.getMessage(), null);
        }
    }

    @Override
    public void lost(ReconnectCause kind, AsobiException cause) {
        this.open = false;
        meters().reconnecting(kind);
        warn("lost " + kind, () -> "is reconnecting. " + cause.getMessage());
        if (now() - this.connectedAt > STABLE_AFTER) {
            this.retries = 0;
        }
        retry();
        this.listener.lost(cause);
        this.outbox.close(cause);
    }

    private void retry() {
        this.socket = null;
        int current = this.generation;
        this.waiting =
                schedule(settings().backoff().delay(this.retries++, context().random()), () -> {
                    if (current == this.generation) {
                        attempt();
                    }
                });
    }

    /** Continues on the timer's thread, so that this client's lock is never taken inside someone else's. */
    private <T> void after(CompletableFuture<T> step, Consumer<T> next) {
        int current = this.generation;
        step.whenComplete((value, failure) -> schedule(0, () -> {
            if (current != this.generation) {
                return;
            }
            if (failure == null) {
                next.accept(value);
            } else {
                attemptFailed(AuthFailures.translate(failure), AuthFailures.isFinal(failure));
            }
        }));
    }

    public void stop(AsobiException cause) {
        this.started = false;
        disconnect(cause);
    }

    /** Abandons the socket or the attempt at one, and fails every call. */
    private void disconnect(AsobiException cause) {
        this.open = false;
        this.generation++;
        if (this.waiting != null) {
            this.waiting.cancel(false);
        }
        if (this.socket != null) {
            this.socket.end("the client disconnected");
            this.socket = null;
        }
        this.outbox.close(cause);
    }

    /** Changes to a new socket, once the calls on this one have been answered. It does not count as a reconnect. */
    public void replaceSocket() {
        Socket old = this.open ? this.socket : null;
        CompletableFuture<Void> idle = new CompletableFuture<>();
        schedule(0, () -> completeWhenIdle(idle));
        schedule(settings().requestTimeout().toNanos(), () -> idle.complete(null));
        idle.thenRun(() -> {
            if (this.open && Objects.equals(this.socket, old)) {
                disconnect(new AsobiConnectionException(name() + " has changed its socket", false, null));
                this.listener.replacing();
                firstAttempt();
            }
        });
    }

    @Override
    public boolean usesBinaryWire() {
        return this.binaryWire;
    }

    /** Changes to the text wire for good, which takes a new socket. Returns false if it already asks for that wire. */
    public boolean changeToTextWire() {
        if (!this.binaryWire) {
            return false;
        }
        this.binaryWire = false;
        replaceSocket();
        return true;
    }

    public boolean isOpen() {
        return this.open;
    }

    /** Returns what completes, under the lock, once nothing waits to be sent or answered. It takes the lock itself. */
    public CompletableFuture<Void> whenIdle() {
        CompletableFuture<Void> idle = new CompletableFuture<>();
        synchronized (lock()) {
            completeWhenIdle(idle);
        }
        return idle;
    }

    private void completeWhenIdle(CompletableFuture<Void> idle) {
        if (!this.open || this.outbox.isIdle()) {
            idle.complete(null);
        } else if (!idle.isDone()) {
            schedule(IDLE_CHECK, () -> completeWhenIdle(idle));
        }
    }

    public void call(Call call) {
        if (this.started) {
            this.outbox.add(call);
        } else {
            call.fail(new AsobiConnectionException(
                    "Cannot send %s: %s is not connected"
                            .formatted(LogText.of(call.frame().type()), name()),
                    false,
                    null));
        }
    }

    /** Sends input now or soon, and says whether it was taken. */
    public boolean send(Input input) {
        if (this.open) {
            this.outbox.add(input);
        } else {
            dropped(DropReason.DISCONNECTED);
        }
        return this.open;
    }

    public void discardInput(String type) {
        this.outbox.discard(type);
    }

    @Override
    public void heartbeatDue() {
        this.outbox.sendHeartbeat();
    }

    @Override
    public void received(Frame frame) {
        Call call = this.outbox.answeredBy(frame);
        if (frame.cid() == null && frame.type().equals("error")) {
            unknownFrameRefused(Refusals.of("a frame", frame));
        }
        AsobiException refusal = (call != null && Refusals.isRefusal(frame)) ? Refusals.of(call.frame(), frame) : null;
        this.listener.received(frame, call, refusal);
        if (call != null) {
            this.outbox.complete(call, frame, refusal);
        }
    }

    /** Handles an error without a cid, which is how the server refuses input and any frame over its rate limit. */
    private void unknownFrameRefused(AsobiException refusal) {
        // Input that is on its way when a match ends is always refused so.
        if (refusal.reason().equals("not_in_match")) {
            return;
        }
        monitor().refused(refusal.reason());
        if (refusal.reason().equals("rate_limited")) {
            discardedByServer();
            this.outbox.frameDiscarded(refusal);
        } else {
            group().log().warn("refused " + refusal.reason(), () -> name() + ": " + refusal.getMessage());
        }
    }

    /** Counts and logs a frame that could not be read. */
    @Override
    public void malformed(String problem, @Nullable Zone zone) {
        events().frameDropped(DropReason.MALFORMED);
        warn("malformed", () -> "skipped a frame that it could not read: " + LogText.of(problem));
        this.listener.malformed(zone);
    }
}
