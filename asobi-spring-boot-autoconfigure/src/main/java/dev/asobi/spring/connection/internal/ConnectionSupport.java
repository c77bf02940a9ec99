package dev.asobi.spring.connection.internal;

import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.support.internal.ClientEvents;
import dev.asobi.spring.support.internal.ClientEvents.DropReason;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ClientMeters;
import dev.asobi.spring.support.internal.LoadMonitor;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * What a connection's parts need of their client: its name, lock, clock and events. {@link Socket} and {@link Outbox} see
 * only this, so they cannot start or stop anything.
 */
public abstract class ConnectionSupport {

    private final String name;

    private final Object lock;

    private final ClientGroup group;

    private final ConnectionContext context;

    private final LoadMonitor monitor;

    /** The listeners that stay for the client's whole life. */
    private final ClientEvents permanentEvents;

    /** The same with the flight recorder, while that is on. */
    private volatile ClientEvents events;

    private long drops;

    ConnectionSupport(String name, Object lock, ClientGroup group, ConnectionContext context, ClientEvents taps) {
        this.name = name;
        this.lock = lock;
        this.group = group;
        this.context = context;
        this.monitor = Objects.requireNonNull(group.loadMonitors().get()).get();
        this.permanentEvents =
                ((this.monitor != LoadMonitor.OFF) ? group.meters().and(this.monitor) : group.meters()).and(taps);
        this.events = this.permanentEvents;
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

    public ClientMeters meters() {
        return this.group.meters();
    }

    public LoadMonitor monitor() {
        return this.monitor;
    }

    /** Returns all who hear of the client's frames. */
    public ClientEvents events() {
        return this.events;
    }

    /** Replaces the flight recorder's listener, which is {@link ClientEvents#NONE} while it is off. */
    public void setRecorder(ClientEvents recorder) {
        this.events = this.permanentEvents.and(recorder);
    }

    /** Logs a sentence that follows the client's name. The group's log limits how often each kind is logged. */
    public void warn(String kind, Supplier<String> text) {
        this.group.log().warn(kind, () -> this.name + " " + text.get());
    }

    /** Counts input that could not be sent. */
    public void dropped(DropReason reason) {
        this.drops++;
        this.events.frameDropped(reason);
        String when = switch (reason) {
            case DISCONNECTED -> "while it was not connected";
            case NOT_JOINED -> "while it was in no world or match";
            default -> "that came faster than the server allows (asobi.limits.frames)";
        };
        String message = "%s dropped input %s. Further drops are only counted, in asobi.frames.dropped";
        this.group.log().warnOnce(reason.name(), () -> message.formatted(this.name, when));
    }

    /** Counts a frame that was sent, and that the server discarded for its rate. */
    void discardedByServer() {
        this.drops++;
        this.events.frameDropped(DropReason.RATE_LIMITED);
        String message =
                "The server discarded a frame of %s for its rate. Either it stalled and then read many at once,"
                        + " or asobi.limits.frames is above its limit";
        this.group.log().warn("rate_limited", () -> message.formatted(this.name));
    }

    /** Returns how much input has been dropped so far. */
    public long drops() {
        return this.drops;
    }

    public String name() {
        return this.name;
    }

    public Object lock() {
        return this.lock;
    }

    public AsobiJson json() {
        return this.context.json();
    }

    public ClientGroup group() {
        return this.group;
    }

    public ConnectionContext context() {
        return this.context;
    }

    ConnectionSettings settings() {
        return this.context.settings();
    }
}
