package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.auth.internal.TokenSession;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.client.internal.dispatch.Dispatcher;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.Schedules;
import dev.asobi.spring.client.internal.input.Inputs;
import dev.asobi.spring.client.internal.input.Resyncs;
import dev.asobi.spring.client.internal.ownership.Signal;
import dev.asobi.spring.client.internal.placement.Effect;
import dev.asobi.spring.client.internal.placement.Intent;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.client.internal.placement.Placement;
import dev.asobi.spring.client.internal.placement.PlacementEvent;
import dev.asobi.spring.connection.internal.Call;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.connection.internal.ConnectionListener;
import dev.asobi.spring.connection.internal.Input;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.Presence;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.protocol.internal.ZoneFrame;
import dev.asobi.spring.recorder.internal.Checkpoint;
import dev.asobi.spring.recorder.internal.Recorder;
import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.world.internal.WorldModel;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Creates one client's parts, passes the connection's events to them, and keeps the client's state. The client and its
 * facets call the parts directly. This object's monitor is the client's lock, under which no user's code runs.
 */
final class ClientSession implements ConnectionListener, PlacementDriver.Host, ClientRole.Host {

    private final AsobiClient client;

    private final ClientSpec spec;

    private final ServerRuntime runtime;

    private final TokenSession tokens;

    final Connection connection;

    final Requests requests;

    final WorldModel world;

    final Placement placement;

    final PlacementDriver placementDriver;

    final LaneRunner runner;

    final Dispatcher dispatcher;

    final Schedules schedules;

    final Inputs inputs;

    final Resyncs resyncs;

    private final WorldFeed worldFeed;

    final MatchFeed matchFeed;

    final Recorder recorder;

    private volatile AsobiState state = AsobiState.CLOSED;

    private volatile @Nullable String playerId;

    private volatile @Nullable AsobiException lastFailure;

    private @Nullable CompletableFuture<Void> connected;

    private @Nullable OutgoingFrame presence;

    /** Completes when the match that is under way is over. It lasts through a reconnect. */
    private @Nullable CompletableFuture<Void> matchOver;

    /** {@code null} if the client acts whatever other processes do. */
    private volatile @Nullable ClientRole role;

    private boolean inPlace;

    private volatile boolean closed;

    ClientSession(AsobiClient client, ClientSpec spec, ServerRuntime runtime, TokenSession tokens) {
        ServerSettings settings = runtime.settings();
        ClientEnvironment environment = runtime.environment();
        Duration probeAfter = settings.probeAfter();
        this.client = client;
        this.spec = spec;
        this.runtime = runtime;
        this.tokens = tokens;
        this.connection = new Connection(
                spec.name(), this, spec.group(), tokens, runtime.connections(), this, runtime.tapsOf(client));
        this.requests = new Requests(spec, runtime, this.connection, this::place);
        this.world = new WorldModel(runtime.connections().json(), settings.maxViewSize());
        this.placement =
                new Placement(spec.plan(), probeAfter, settings.limits().joinsPerMinute(), environment.random());
        long phase = environment.random().nextLong(probeAfter.toNanos());
        this.placementDriver = new PlacementDriver(this.placement, this.connection, this.requests, this, phase);
        Lane lane = new Lane(
                spec.name(),
                runtime.logPrefix().isEmpty() ? null : runtime.name(),
                environment.workers().lanes(),
                settings.laneCapacity(),
                settings.maxLaneSize(),
                runtime.laneBudget(),
                environment.scheduler());
        this.runner = new LaneRunner(client, spec.group(), runtime, lane, this.connection.monitor());
        this.dispatcher = new Dispatcher(
                client,
                this.connection,
                this.world,
                this.runner,
                (spec.plan().rejoinWhenMissing() != null) ? this::selfMissing : null);
        this.schedules = new Schedules(this.connection, this.dispatcher, this.runner);
        this.inputs = new Inputs(this.connection, this.placement, this.world, settings.maxAckLag());
        this.resyncs = new Resyncs(
                this.connection,
                this.placement,
                this.world,
                runtime.resyncs(),
                settings.limits().resyncs() > 0);
        this.worldFeed =
                new WorldFeed(spec, this.world, this.inputs, this.resyncs, this.dispatcher, this.placementDriver);
        this.matchFeed = new MatchFeed(this.placementDriver, this.runner.play());
        this.recorder = new Recorder(
                this.connection,
                this.world,
                this::checkpoint,
                settings.recorderMaxSize(),
                (player, content) -> player.equals(this.playerId) && Signal.parse(content) != null);
        this.recorder.keep(settings.recorderFrames());
    }

    /** Begins to connect, unless that is under way or done, and completes once connected. */
    @Override
    public synchronized CompletableFuture<Void> start() {
        if (isClosed()) {
            return closedFuture();
        }
        this.runner.resume();
        if (this.state == AsobiState.CONNECTED) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> connected = Objects.requireNonNullElseGet(this.connected, CompletableFuture::new);
        this.connected = connected;
        if (this.state == AsobiState.CLOSED || this.state == AsobiState.FAILED) {
            this.lastFailure = null;
            this.runtime.clientStarted(
                    this.client, (loggers) -> this.recorder.print(loggers.of(this.spec.group(), this.spec.name())));
            publish(AsobiState.CONNECTING, null);
            this.connection.start();
        }
        return connected;
    }

    CompletableFuture<Void> closedFuture() {
        return CompletableFuture.failedFuture(new AsobiException("closed", this.spec.name() + " has been closed"));
    }

    /** Leaves it to a group's ownership when the client acts, and unless it is the link, when it connects. */
    synchronized ClientRole joinGroup(Ownership ownership, boolean isLink) {
        ClientRole role =
                new ClientRole(this, this.spec, this.placementDriver, this.dispatcher, this.runner, ownership, isLink);
        this.role = role;
        this.dispatcher.setGate(role::admits);
        this.connection.defer(!isLink
                && (this.connection.isDeferred()
                        || this.state == AsobiState.CLOSED
                        || this.state == AsobiState.FAILED));
        roleChanged();
        if (this.connection.isOpen()) {
            this.connection.schedule(0, role::connected);
        }
        return role;
    }

    @Override
    public void roleChanged() {
        ClientRole role = Objects.requireNonNull(this.role);
        this.runner.play().setStandby(!role.isActive());
        this.schedules.setRunning(this.inPlace && role.isActive());
        this.placementDriver.on(new PlacementEvent.Paused(!role.mayJoin()));
    }

    @Override
    public synchronized void stop(boolean permanently) {
        this.closed |= permanently;
        AsobiException cause = new AsobiConnectionException(this.spec.name() + " was disconnected", false, null);
        socketLost(AsobiState.CLOSED, cause);
        this.connection.stop(cause);
        if (permanently) {
            this.runner.play().close();
        }
    }

    @Override
    public boolean isClosed() {
        return this.closed || this.runtime.isClosed();
    }

    @Override
    public void connected(String playerId, Frame reply) {
        boolean samePlayer = this.playerId == null || playerId.equals(this.playerId);
        SignIn signIn = this.tokens.signIn();
        // Keeps one copy of the id.
        this.playerId = (signIn != null && playerId.equals(signIn.playerId())) ? signIn.playerId() : playerId;
        this.lastFailure = null;
        this.world.playerId(this.playerId);
        if (this.presence != null) {
            this.connection.call(new Call(this.presence, null, new CompletableFuture<>()));
        }
        this.dispatcher.dispatch(reply, true);
        if (this.role != null) {
            this.role.connected();
            this.placementDriver.run(new PlacementEvent.Paused(!this.role.mayJoin()));
        }
        this.placementDriver.run(new PlacementEvent.SocketOpened(samePlayer));
        publish(AsobiState.CONNECTED, null);
        if (this.connected != null) {
            this.connected.complete(null);
            this.connected = null;
        }
    }

    @Override
    public void received(Frame frame, @Nullable Call answered, @Nullable AsobiException refusal) {
        ZoneFrame zoneFrame = frame.zoneFrame();
        if (zoneFrame != null) {
            if (!this.placement.hearsFinishedWorld()) {
                this.connection.monitor().worldTicked(zoneFrame.tick().tick());
                this.worldFeed.tick(frame, zoneFrame.tick());
            }
            return;
        }
        if (frame.type().equals("dm.message") && ClientRole.takeSignal(frame, this.playerId, this.role)) {
            return;
        }
        if (refusal != null && answered != null && answered.purpose() == null) {
            this.runner.failures().add(answered.frame().type(), refusal);
        }
        Intent intent = (answered != null) ? (Intent) answered.purpose() : null;
        if (refusal != null && (intent == null || !intent.isHidden())) {
            this.connection.monitor().refused(refusal.reason());
        }
        try {
            if (intent != null) {
                this.placementDriver.run(
                        new PlacementEvent.Answered(intent, (refusal == null) ? frame : null, refusal));
            } else {
                route(frame);
            }
            this.matchFeed.received(frame, Objects.requireNonNull(this.playerId));
            if (intent == null || !intent.isHidden()) {
                this.dispatcher.dispatch(frame, answered != null);
            }
        } catch (AsobiException ex) {
            this.connection.malformed(frame.type() + ": " + ex.getMessage(), null);
        }
        this.placementDriver.announce();
    }

    /** Passes on a frame that answers no request of the placement: an ack to the inputs, or news of a place to the placement. */
    private void route(Frame frame) {
        if (frame.type().equals("world.ack")) {
            this.inputs.acknowledged(frame.payload().as(WorldAck.class).seq());
        } else if (Placement.follows(frame.type())) {
            this.placementDriver.run(new PlacementEvent.Received(frame));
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
    public void replacing() {
        this.placementDriver.on(new PlacementEvent.SocketLost(null));
        this.inputs.socketLost();
        roleLostSocket(false);
    }

    private void roleLostSocket(boolean gaveUp) {
        if (this.role != null) {
            this.role.socketLost(gaveUp);
        }
    }

    @Override
    public void lost(AsobiException cause) {
        this.lastFailure = cause;
        this.runner.failures().add("socket", cause);
        socketLost(AsobiState.RECONNECTING, cause);
    }

    @Override
    public void attemptFailed(AsobiException cause, boolean gaveUp) {
        this.lastFailure = cause;
        this.runner.failures().add("connect", cause);
        if (gaveUp || this.state == AsobiState.CONNECTED) {
            socketLost(gaveUp ? AsobiState.FAILED : AsobiState.RECONNECTING, cause);
        }
    }

    private void socketLost(AsobiState state, AsobiException cause) {
        if (state == AsobiState.CLOSED) {
            this.connection.monitor().stopped();
            this.matchFeed.leftQueue();
        } else if (this.state == AsobiState.CONNECTED) {
            this.connection.monitor().socketLost();
        }
        this.placementDriver.run(new PlacementEvent.SocketLost(cause));
        this.inputs.socketLost();
        publish(state, (state == AsobiState.CLOSED) ? null : cause);
        this.dispatcher.failWaiters(cause);
        roleLostSocket(state != AsobiState.RECONNECTING);
        if (state != AsobiState.RECONNECTING) {
            this.runtime.clientStopped(this.client);
            if (this.connected != null) {
                this.connected.completeExceptionally(cause);
                this.connected = null;
            }
        }
    }

    private void selfMissing(@Nullable Long since) {
        this.placementDriver.on(
                new PlacementEvent.SelfMissing((since != null) ? this.placementDriver.time(since) : null));
    }

    @Override
    public PlacementEvent.Due due() {
        return new PlacementEvent.Due(this.inputs.oldestAge(this.connection.now()));
    }

    @Override
    public void apply(Effect effect) {
        if (effect instanceof Effect.Clear clear && clear.type() != PlaceType.QUEUE) {
            this.runner.play().cleared(clear.type());
            this.inputs.clear(clear.type());
            if (clear.type() == PlaceType.WORLD) {
                this.worldFeed.clear();
            } else {
                this.matchFeed.clear();
            }
        } else if (effect instanceof Effect.RequestKeyframe) {
            this.worldFeed.requestKeyframe();
        }
    }

    @Override
    public void placementChanged(@Nullable AsobiException cause) {
        if (cause != null) {
            this.runner.failures().add("place", cause);
        }
        publish(this.state, cause);
    }

    /** Brings the parts up to date with the state and the place, and tells listeners if either has changed. */
    private void publish(AsobiState state, @Nullable AsobiException cause) {
        this.worldFeed.announce();
        this.runner.play().placed(this.placement.isIn(PlaceType.WORLD), this.placement.isIn(PlaceType.MATCH));
        if (this.role != null) {
            this.role.placed();
        }
        AsobiState previous = this.state;
        boolean inPlace = state == AsobiState.CONNECTED && this.placement.isInPlace();
        this.connection.monitor().placed(inPlace, this.placement.isIn(PlaceType.MATCH));
        if (state != previous || inPlace != this.inPlace) {
            this.state = state;
            this.inPlace = inPlace;
            this.dispatcher.publish(new AsobiStateEvent(this.client, previous, state, inPlace, cause));
            this.schedules.setRunning(inPlace && isActive());
        }
        CompletableFuture<Void> matchOver = this.matchOver;
        if (matchOver != null && !isInMatch()) {
            this.matchOver = null;
            matchOver.complete(null);
        }
    }

    synchronized CompletableFuture<Void> whenMatchOver() {
        if (this.matchOver == null && this.matchFeed.isUnderWay() && isInMatch()) {
            this.matchOver = new CompletableFuture<>();
        }
        return (this.matchOver != null) ? this.matchOver.copy() : CompletableFuture.completedFuture(null);
    }

    private boolean isInMatch() {
        return this.state != AsobiState.CLOSED
                && this.state != AsobiState.FAILED
                && this.placement.commitments().stream()
                        .anyMatch((place) -> place.kind() == AsobiPlace.Kind.MATCH && place.id() != null);
    }

    synchronized AsobiStatus status() {
        long now = this.connection.now();
        return new AsobiStatus(
                this.state,
                problem(),
                this.placement.current(),
                this.inputs.pending(now),
                Duration.ofNanos(this.inputs.oldestAge(now)),
                this.inputs.lastLag(),
                this.role != null && this.role.isStandby());
    }

    /** Says why the client is not ready, or returns {@code null} if it is. */
    synchronized @Nullable String problem() {
        if (this.state == AsobiState.CLOSED) {
            return this.tokens.isSignedOut() ? "closed: logged out or erased" : "closed";
        }
        String ofRole = (this.role != null) ? this.role.problem() : null;
        if (ofRole != null) {
            return ofRole;
        }
        if (this.state != AsobiState.CONNECTED) {
            AsobiException failure = this.lastFailure;
            return this.state.name().toLowerCase(Locale.ROOT) + ((failure != null) ? ": " + failure.getMessage() : "");
        }
        String misplaced = this.placement.problem();
        long now = this.connection.now();
        long limit = this.runtime.settings().maxAckLag().toNanos();
        if (misplaced != null) {
            return misplaced;
        }
        if (this.runner.lane().stuckFor(now) > limit) {
            return "a listener has held its lane for longer than asobi.health.max-ack-lag";
        }
        return this.inputs.problem(
                now, limit, (since) -> this.placement.isConfirmedSince(this.placementDriver.time(since)));
    }

    private void place(PlacementEvent event) {
        this.placementDriver.on(event);
    }

    /** Calls one of the parts under the client's lock. */
    synchronized <T> T locked(Supplier<T> call) {
        return call.get();
    }

    /** Says whether this process, and no other, acts for the player. */
    boolean isActive() {
        ClientRole role = this.role;
        return role == null || role.isActive();
    }

    /** Sets the presence, which is sent again on each new socket since the server forgets it. */
    CompletableFuture<Presence> setPresence(String status) {
        OutgoingFrame frame = this.requests.frame("presence.update", Map.of("status", status));
        return this.requests.submit(
                frame.type(),
                (reply) -> {
                    reply.thenRun(() -> this.presence = frame);
                    this.connection.call(new Call(frame, null, reply));
                },
                Requests.reading(Presence.class));
    }

    @Override
    public AsobiState state() {
        return this.state;
    }

    @Override
    public @Nullable String playerId() {
        return this.playerId;
    }

    @Nullable
    AsobiException lastFailure() {
        return this.lastFailure;
    }

    synchronized Checkpoint checkpoint() {
        return new Checkpoint(
                this.connection.isOpen() ? this.playerId : null,
                this.placementDriver.replayEntry(),
                this.world.keyframes());
    }
}
