package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.internal.TokenSession;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.connection.internal.Call;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.connection.internal.ConnectionListener;
import dev.asobi.spring.connection.internal.Input;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.support.internal.Lane;
import dev.asobi.spring.world.internal.WorldModel;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Joins one client's parts, and keeps its state. Its monitor is the client's lock. */
final class Player implements ConnectionListener {

    private static final long IDLE_CHECK = TimeUnit.MILLISECONDS.toNanos(10);

    final ManagedClient client;

    final ClientSpec spec;

    final ClientContext context;

    final Connection connection;

    final WorldModel world;

    final Requests requests = new Requests(this);

    final Inputs inputs = new Inputs(this);

    final Places places = new Places(this);

    final Waiters waiters = new Waiters(this);

    final Schedules schedules = new Schedules(this);

    final PlaceWatch watch = new PlaceWatch(this);

    final Dispatcher dispatcher;

    final Reentry reentry;

    final Resyncs resyncs;

    final Channels channels;

    volatile AsobiState state = AsobiState.CLOSED;

    volatile @Nullable String playerId;

    volatile @Nullable AsobiException lastFailure;

    /** Set while the application stops, so that lanes can empty. */
    volatile boolean draining;

    private final TokenSession tokens;

    private @Nullable CompletableFuture<Void> connected;

    private boolean inPlace;

    private boolean closed;

    Player(ManagedClient client, ClientSpec spec, ClientContext context, TokenSession tokens) {
        this.client = client;
        this.spec = spec;
        this.context = context;
        this.tokens = tokens;
        this.connection = new Connection(spec.name(), this, spec.group(), tokens, context.connections(), this);
        this.world = new WorldModel(context.connections().json());
        this.dispatcher = new Dispatcher(
                this,
                new Lane(
                        spec.name(),
                        context.environment().workers().lanes(),
                        context.settings().laneCapacity(),
                        context.environment().scheduler()));
        this.reentry = new Reentry(this, context.settings());
        this.resyncs = new Resyncs(this, context.settings());
        this.channels = new Channels(this, spec.plan().channels());
    }

    synchronized CompletableFuture<Void> start() {
        if (isClosed()) {
            return CompletableFuture.failedFuture(new AsobiException("closed", this.spec.name() + " has been closed"));
        }
        this.draining = false;
        if (this.state == AsobiState.CONNECTED) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> connected = Objects.requireNonNullElseGet(this.connected, CompletableFuture::new);
        this.connected = connected;
        if (!isStarted()) {
            this.lastFailure = null;
            this.context.owner().started(this.client, true);
            this.schedules.start();
            publish(AsobiState.CONNECTING, null);
            this.connection.start();
        }
        return connected;
    }

    synchronized void stop(boolean forGood) {
        this.closed |= forGood;
        AsobiException cause = new AsobiConnectionException(this.spec.name() + " was disconnected", false, null);
        this.connection.stop(cause);
        stopped(AsobiState.CLOSED, cause);
    }

    private void stopped(AsobiState state, AsobiException cause) {
        this.context.owner().started(this.client, false);
        this.schedules.stop();
        forgetSocket();
        publish(state, (state == AsobiState.FAILED) ? cause : null);
        this.waiters.failAll(cause);
        if (this.connected != null) {
            this.connected.completeExceptionally(cause);
            this.connected = null;
        }
    }

    boolean isStarted() {
        return this.state != AsobiState.CLOSED && this.state != AsobiState.FAILED;
    }

    boolean isClosed() {
        return this.closed || this.context.owner().isClosed();
    }

    @Override
    public void connected(String playerId, Frame reply) {
        String before = this.playerId;
        if (before != null && !before.equals(playerId)) {
            this.places.forgetAll();
        }
        this.playerId = playerId;
        this.lastFailure = null;
        this.world.playerId(playerId);
        this.places.socketOpened();
        this.reentry.socketOpened();
        this.channels.socketOpened();
        this.dispatcher.dispatch(reply, true);
        publish(AsobiState.CONNECTED, null);
        this.reentry.advance();
        if (this.connected != null) {
            this.connected.complete(null);
            this.connected = null;
        }
    }

    @Override
    public void received(Frame frame, @Nullable Call answered) {
        if (frame.zoneFrame() != null) {
            tick(frame);
            return;
        }
        boolean moved = false;
        try {
            switch (frame.type()) {
                case "world.ack" ->
                    this.inputs.acknowledged(frame.payload().as(WorldAck.class).seq());
                case "match.state" -> this.watch.matchHeard();
                default -> moved = this.places.track(frame, (answered != null) ? answered.purpose() : null);
            }
            this.dispatcher.dispatch(frame, answered != null);
        } catch (AsobiException ex) {
            this.connection.malformed(frame.type() + ": " + ex.getMessage(), null);
        }
        if (moved) {
            settle(null);
        }
    }

    private void tick(Frame frame) {
        WorldModel.Outcome outcome = this.world.apply(frame);
        Frame heard = this.world.heard(frame);
        boolean resumed = outcome == WorldModel.Outcome.KEYFRAME && this.places.keyframeHeard();
        this.watch.worldHeard();
        if (outcome == WorldModel.Outcome.GAP) {
            this.spec.group().observer().worldGap();
            this.resyncs.advance();
        }
        this.dispatcher.dispatch(heard, false);
        if (resumed) {
            settle(null);
        }
    }

    @Override
    public void malformed(@Nullable Zone zone) {
        this.world.damaged(zone);
        this.resyncs.advance();
    }

    @Override
    public void sent(Input input, long now) {
        this.inputs.sent(input, now);
    }

    @Override
    public void lost(AsobiException cause) {
        this.lastFailure = cause;
        forgetSocket();
        publish(AsobiState.RECONNECTING, cause);
        this.waiters.failAll(cause);
    }

    @Override
    public void attemptFailed(AsobiException cause, boolean gaveUp) {
        this.lastFailure = cause;
        if (gaveUp) {
            stopped(AsobiState.FAILED, cause);
        }
    }

    private void forgetSocket() {
        this.places.socketLost();
        this.reentry.socketLost();
    }

    /** Forgets all that belonged to the world which the player was in. */
    void forgetWorld() {
        this.world.clear();
        this.inputs.worldChanged();
        this.resyncs.reset();
        this.watch.worldChanged();
    }

    /** Announces a change of place, and takes the next step towards where the client should be. */
    void settle(@Nullable AsobiException cause) {
        publish(this.state, cause);
        this.reentry.advance();
    }

    private void publish(AsobiState state, @Nullable AsobiException cause) {
        AsobiState previous = this.state;
        boolean inPlace = state == AsobiState.CONNECTED && this.places.wanted() == null;
        if (state != previous || inPlace != this.inPlace) {
            this.state = state;
            this.inPlace = inPlace;
            this.dispatcher.publish(new AsobiStateEvent(this.client, previous, state, inPlace, cause));
        }
    }

    synchronized void sweep() {
        if (this.connection.isOpen()) {
            this.resyncs.advance();
            this.watch.check();
        }
        this.dispatcher.sweepEntities();
    }

    synchronized CompletableFuture<Void> whenIdle() {
        CompletableFuture<Void> idle = new CompletableFuture<>();
        completeWhenIdle(idle);
        return idle;
    }

    private void completeWhenIdle(CompletableFuture<Void> idle) {
        if (!this.connection.isOpen() || this.connection.isIdle()) {
            idle.complete(null);
        } else {
            this.connection.schedule(IDLE_CHECK, () -> completeWhenIdle(idle));
        }
    }

    synchronized boolean isReady() {
        long now = this.connection.now();
        return this.inPlace
                && this.inputs.oldestAge(now) <= patience()
                && this.dispatcher.lane.stuckFor(now) <= patience();
    }

    synchronized AsobiStatus status() {
        long now = this.connection.now();
        return new AsobiStatus(
                this.state,
                problem(now),
                this.places.current(),
                this.inputs.pending(),
                Duration.ofNanos(this.inputs.oldestAge(now)),
                this.inputs.lastLag());
    }

    private @Nullable String problem(long now) {
        if (this.state == AsobiState.CLOSED) {
            return this.tokens.isSignedOut() ? "closed: logged out or erased" : "closed";
        }
        if (this.state != AsobiState.CONNECTED) {
            return this.state.name().toLowerCase(Locale.ROOT) + because(this.lastFailure);
        }
        if (!this.inPlace) {
            return "not yet in " + this.places.wanted() + because(this.reentry.lastRefusal());
        }
        if (this.dispatcher.lane.stuckFor(now) > patience()) {
            return "a listener has held its lane for longer than asobi.health.max-ack-lag";
        }
        return (this.inputs.oldestAge(now) > patience())
                ? "input has gone unacknowledged for longer than asobi.health.max-ack-lag"
                : null;
    }

    private static String because(@Nullable AsobiException failure) {
        return (failure != null) ? ": " + failure.getMessage() : "";
    }

    long patience() {
        return this.context.settings().patience().toNanos();
    }
}
