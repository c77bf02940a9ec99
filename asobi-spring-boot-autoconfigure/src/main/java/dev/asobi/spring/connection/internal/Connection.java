package dev.asobi.spring.connection.internal;

import dev.asobi.spring.auth.internal.TokenSession;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.FrameDecoder;
import dev.asobi.spring.protocol.internal.Refusals;
import dev.asobi.spring.support.internal.ClientEvents;
import dev.asobi.spring.support.internal.ClientEvents.DropReason;
import dev.asobi.spring.support.internal.ClientEvents.ReconnectCause;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** One client's link to the server, over as many sockets as it takes. Callers hold the lock that it was given. */
public final class Connection {

    static final Log logger = LogFactory.getLog(Connection.class);

    private static final long IDLE_CHECK = TimeUnit.MILLISECONDS.toNanos(10);

    private final String name;

    private final Object lock;

    private final ClientGroup group;

    private final ConnectionContext context;

    private final ConnectionListener listener;

    private final Dialer dialer;

    private final Outbox outbox = new Outbox(this);

    /** Those that listen for the client's whole life. */
    private ClientEvents permanentEvents;

    /** The same with the flight recorder, while that is on. */
    private volatile ClientEvents events;

    private volatile ConnectionSettings settings;

    private boolean wanted;

    private boolean open;

    private long drops;

    private int sockets;

    public Connection(
            String name,
            Object lock,
            ClientGroup group,
            TokenSession tokens,
            ConnectionContext context,
            ConnectionListener listener) {
        this.name = name;
        this.lock = lock;
        this.group = group;
        this.permanentEvents = group.newEvents();
        this.context = context;
        this.listener = listener;
        this.settings = context.settings();
        this.events = this.permanentEvents;
        this.dialer = new Dialer(this, context, tokens, !group.isFleet());
    }

    public void start() {
        if (!this.wanted) {
            this.wanted = true;
            this.dialer.start();
        }
    }

    public void stop(AsobiException cause) {
        this.wanted = false;
        this.open = false;
        this.dialer.stop();
        this.outbox.close(cause);
    }

    public boolean isOpen() {
        return this.open;
    }

    /** Returns what completes, under the lock, once nothing waits to be sent or answered. */
    public CompletableFuture<Void> whenIdle() {
        CompletableFuture<Void> idle = new CompletableFuture<>();
        completeWhenIdle(idle);
        return idle;
    }

    private void completeWhenIdle(CompletableFuture<Void> idle) {
        if (!this.open || this.outbox.isIdle()) {
            idle.complete(null);
        } else if (!idle.isDone()) {
            schedule(IDLE_CHECK, () -> completeWhenIdle(idle));
        }
    }

    /** Changes to a new socket, once the calls on this one have been answered. It does not count as a reconnect. */
    public void replaceSocket() {
        int old = this.sockets;
        CompletableFuture<Void> idle = new CompletableFuture<>();
        schedule(0, () -> completeWhenIdle(idle));
        schedule(settings().requestTimeout().toNanos(), () -> idle.complete(null));
        idle.thenRun(() -> {
            if (this.open && this.sockets == old) {
                this.open = false;
                this.dialer.stop();
                this.outbox.close(new AsobiConnectionException(this.name + " has changed its socket", false, null));
                this.listener.replacing();
                this.dialer.start();
            }
        });
    }

    /** Changes to the text wire for good, which takes a new socket. Returns false if it already asks for that wire. */
    public boolean changeToTextWire() {
        if (!this.settings.binary()) {
            return false;
        }
        this.settings = this.settings.withTextWire();
        replaceSocket();
        return true;
    }

    public void call(Call call) {
        if (this.wanted) {
            this.outbox.add(call);
        } else {
            call.fail(new AsobiConnectionException(
                    "Cannot send %s: %s is not connected"
                            .formatted(LogText.of(call.frame().type()), this.name),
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

    void beat() {
        this.outbox.beat();
    }

    public void discardInput(String type) {
        this.outbox.discard(type);
    }

    /** Counts input that could not be sent. */
    public void dropped(DropReason reason) {
        this.drops++;
        this.events.frameDropped(reason);

        this.group
                .log()
                .warnOnce(
                        reason.name(),
                        () -> "%s dropped input %s. Further drops are only counted, in asobi.frames.dropped"
                                .formatted(
                                        this.name,
                                        switch (reason) {
                                            case DISCONNECTED -> "while it was not connected";
                                            case NOT_JOINED -> "while it was in no world or match";
                                            default -> "that came faster than the server allows (asobi.limits.frames)";
                                        }));
    }

    /** Returns how much input has been dropped so far. */
    public long drops() {
        return this.drops;
    }

    /** Counts and logs a frame that could not be read. */
    public void malformed(String problem, @Nullable Zone zone) {
        this.events.frameDropped(DropReason.MALFORMED);
        this.group
                .log()
                .warn("malformed", () -> this.name + " skipped a frame that it could not read: " + LogText.of(problem));
        this.listener.malformed(zone);
    }

    /** Runs a task later, under the lock. */
    public Future<?> schedule(long delayNanos, Runnable task) {
        return this.context
                .scheduler()
                .scheduleRoughly(
                        () -> {
                            synchronized (this.lock) {
                                task.run();
                            }
                        },
                        delayNanos);
    }

    public long now() {
        return this.context.scheduler().nanoTime();
    }

    void authenticated(Socket socket, String playerId, Frame frame) {
        this.open = true;
        this.sockets++;
        this.dialer.authenticated();
        this.outbox.open(socket, () -> this.listener.connected(playerId, frame));
    }

    void received(Frame frame) {
        Call call = this.outbox.answeredBy(frame);
        if (frame.cid() == null && frame.type().equals("error")) {
            unattributed(Refusals.of("a frame", frame));
        }
        AsobiException refusal = (call != null && Refusals.isRefusal(frame)) ? Refusals.of(call.frame(), frame) : null;
        this.listener.received(frame, call, refusal);
        if (call != null) {
            this.outbox.complete(call, frame, refusal);
        }
    }

    private void unattributed(AsobiException refusal) {
        // Input that is on its way when a match ends is always refused so.
        if (refusal.reason().equals("not_in_match")) {
            return;
        }
        this.events.refused(refusal.reason());
        if (refusal.reason().equals("rate_limited")) {
            this.drops++;
            this.events.frameDropped(DropReason.RATE_LIMITED);
            this.group
                    .log()
                    .warn(
                            "rate_limited",
                            () -> "The server discarded a frame of " + this.name
                                    + " for its rate. Either it stalled and then read many at once, or asobi.limits.frames is above its limit");
            this.outbox.frameDiscarded(refusal);
        } else {
            this.group.log().warn("refused " + refusal.reason(), () -> this.name + ": " + refusal.getMessage());
        }
    }

    void sent(Input input, long now) {
        this.listener.sent(input, now);
    }

    void lost(ReconnectCause kind, AsobiException cause) {
        this.open = false;
        this.events.reconnecting(kind);
        this.group.log().warn("lost " + kind, () -> this.name + " is reconnecting. " + cause.getMessage());
        this.dialer.lost();
        this.listener.lost(cause);
        this.outbox.close(cause);
    }

    void attemptFailed(AsobiException cause, boolean gaveUp) {
        this.events.attemptFailed(cause);
        if (gaveUp) {
            stop(cause);
            if (this.group.isFleet()) {
                this.group
                        .log()
                        .errorOnce(
                                "gave up " + cause.code(),
                                () ->
                                        "%s has given up, and so will any other bot of the fleet %s with the same problem. %s"
                                                .formatted(this.name, this.group.name(), cause.getMessage()));
            } else {
                this.group
                        .log()
                        .error(
                                "gave up " + cause.code(),
                                () -> this.name + " has given up. " + cause.getMessage(),
                                null);
            }
        } else {
            this.group
                    .log()
                    .warn("attempt " + cause.code(), () -> this.name + " will try again. " + cause.getMessage());
        }
        this.listener.attemptFailed(cause, gaveUp);
    }

    public String name() {
        return this.name;
    }

    /** Adds the application's frame taps, before the client starts. */
    public void addTaps(ClientEvents taps) {
        this.permanentEvents = this.permanentEvents.and(taps);
        this.events = this.events.and(taps);
    }

    /** Replaces the flight recorder's listener, which is {@link ClientEvents#NONE} while it is off. */
    public void setRecorder(ClientEvents recorder) {
        this.events = this.permanentEvents.and(recorder);
    }

    public Object lock() {
        return this.lock;
    }

    Dialer dialer() {
        return this.dialer;
    }

    ConnectionSettings settings() {
        return this.settings;
    }

    public AsobiJson json() {
        return this.context.json();
    }

    public FrameDecoder decoder() {
        return this.context.decoder();
    }

    /** Returns where the client reports what it does. */
    public ClientEvents events() {
        return this.events;
    }
}
