package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.Dispatcher;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.ownership.Signal;
import dev.asobi.spring.client.internal.placement.Intent;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.client.internal.placement.Placement;
import dev.asobi.spring.client.internal.placement.PlacementEvent;
import dev.asobi.spring.connection.internal.Call;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import dev.asobi.spring.support.internal.concurrent.HeapBudget;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/**
 * Whether one client runs the application's code for its player, and the events that it keeps while it does not. The
 * switch between two processes happens here, at one frame of the client's socket. The client's lock guards it.
 */
final class ClientRole implements Ownership.Role {

    /** How long a client may try for its place and its channels before it switches without them. */
    private static final long JOIN_TIMEOUT = TimeUnit.SECONDS.toNanos(10);

    private static final long RESEND_AFTER = TimeUnit.SECONDS.toNanos(4);

    /** How far back a standby redelivers when it hears no signs of life, as under a lock. */
    private static final long MAX_AGE = TimeUnit.SECONDS.toNanos(20);

    private final Backlog<Kept> kept;

    private final Host session;

    private final ClientSpec spec;

    private final LaneRunner runner;

    private final Connection connection;

    private final PlacementDriver driver;

    private final Placement placement;

    private final Dispatcher dispatcher;

    private final Ownership ownership;

    /** Whether it keeps its socket on standby. */
    private final boolean isLink;

    private volatile Mode mode = Mode.WAITING;

    /** The election's round in which it last sent its switch. */
    private int round = -1;

    private @Nullable Long switchSentAt;

    private long joiningSince;

    /** The term of the process that took the player. */
    private long lostTo = -1;

    private boolean isYielding;

    private boolean isChangingSocket;

    private boolean mustReportWorld;

    ClientRole(
            Host session,
            ClientSpec spec,
            PlacementDriver driver,
            Dispatcher dispatcher,
            LaneRunner runner,
            Ownership ownership,
            boolean isLink) {
        this.session = session;
        this.spec = spec;
        ServerSettings settings = runner.runtime().settings();
        HeapBudget.Account account = runner.lane().budget().newAccount();
        this.kept = new Backlog<>(
                settings.laneCapacity(),
                settings.maxLaneSize(),
                account,
                (event) -> event.delivery().isSheddable());
        this.driver = driver;
        this.connection = driver.connection;
        this.placement = driver.placement;
        this.runner = runner;
        this.dispatcher = dispatcher;
        this.ownership = ownership;
        this.isLink = isLink;
    }

    @Override
    public void act(boolean redeliver) {
        synchronized (this.session) {
            if (isOutdated()) {
                return;
            }
            boolean wasAlone = this.mode == Mode.WAITING;
            join();
            if (this.mode == Mode.JOINING && !this.isChangingSocket && !awaitsSwitch()) {
                activate(wasAlone || redeliver, !wasAlone);
            }
        }
    }

    @Override
    public void takeOver(int round, boolean isBusyThere) {
        synchronized (this.session) {
            if (isOutdated()) {
                return;
            }
            if (isBusyThere && (this.mode == Mode.WAITING || this.mode == Mode.STANDBY)) {
                setMode(Mode.STANDBY);
                return;
            }
            join();
            if (!this.connection.isOpen() || this.isChangingSocket) {
                this.joiningSince = this.connection.now();
                return;
            }
            boolean isDue = (this.mode == Mode.ACTIVE)
                    ? this.round != round
                    : !awaitsSwitch()
                            && ((this.placement.problem() == null && !this.placement.isFindingChannels())
                                    || this.connection.now() - this.joiningSince > JOIN_TIMEOUT);
            if (isDue) {
                this.round = round;
                this.switchSentAt = this.connection.now();
                send(this.ownership.signal(Signal.Kind.SWITCH));
            }
        }
    }

    @Override
    public void giveWay(boolean atSwitch) {
        synchronized (this.session) {
            if (!atSwitch || !isActing() || !this.connection.isOpen()) {
                standBy();
            } else if (!this.isYielding) {
                this.isYielding = true;
                this.session.roleChanged();
            }
        }
    }

    @Override
    public void inheritWorld(@Nullable String worldId) {
        synchronized (this.session) {
            this.driver.on(new PlacementEvent.Inherited(worldId));
        }
    }

    /** Says whether this client has seen a switch that the election has not heard of yet. */
    private boolean isOutdated() {
        return this.ownership.signal(Signal.Kind.SWITCH).number() <= this.lostTo;
    }

    private boolean awaitsSwitch() {
        return this.switchSentAt != null && this.connection.now() - this.switchSentAt < RESEND_AFTER;
    }

    private void join() {
        if (this.isYielding) {
            this.isYielding = false;
            this.session.roleChanged();
        }
        if (this.mode == Mode.STANDBY || this.mode == Mode.WAITING) {
            // Only a new socket is resumed in the world that another process had, and a join would respawn the player.
            this.isChangingSocket = this.mode == Mode.STANDBY && this.connection.isOpen() && hasWorld();
            this.joiningSince = this.connection.now();
            this.switchSentAt = null;
            if (this.mode == Mode.STANDBY && !this.isLink) {
                this.runner.resume();
            }
            setMode(Mode.JOINING);
            this.connection.defer(false);
            if (this.isChangingSocket) {
                this.connection.replaceSocket();
            }
        }
    }

    private boolean hasWorld() {
        return this.placement.commitments().stream().anyMatch((place) -> place.kind() == AsobiPlace.Kind.WORLD)
                || (this.spec.plan().request() != null
                        && this.spec.plan().request().type() == PlaceType.WORLD);
    }

    /** Hands the listeners what was kept. Of what the other process has heard too, that is all or nothing. */
    private void activate(boolean withPushes, boolean asRedelivered) {
        this.mode = Mode.ACTIVE;
        for (Kept event = this.kept.poll(); event != null; event = this.kept.poll()) {
            Delivery delivery = event.delivery();
            if (!delivery.isPush() || (withPushes && !asRedelivered)) {
                this.dispatcher.deliver(delivery);
            } else if (withPushes && !delivery.isSheddable() && !isStale(event)) {
                this.dispatcher.deliver(delivery.redelivered());
            }
        }
        this.session.roleChanged();
        this.dispatcher.viewChanged();
    }

    private void standBy() {
        if (this.mode == Mode.STANDBY) {
            return;
        }
        this.mustReportWorld = this.mode == Mode.WAITING;
        this.isChangingSocket = false;
        this.switchSentAt = null;
        forget();
        setMode(Mode.STANDBY);
        if (!this.isLink && !this.connection.isDeferred()) {
            this.runner
                    .drain()
                    .thenCompose((drained) -> this.connection.whenIdle())
                    .thenRun(() -> this.connection.schedule(0, this::closeSocket));
        }
    }

    private void closeSocket() {
        AsobiState state = this.session.state();
        if (this.mode == Mode.STANDBY
                && state != AsobiState.CLOSED
                && state != AsobiState.FAILED
                && !this.ownership.isClosed()) {
            this.session.stop(false);
            this.connection.defer(true);
            this.session.start();
        }
    }

    private void setMode(Mode mode) {
        if (mode != this.mode) {
            this.mode = mode;
            this.session.roleChanged();
        }
    }

    private void forget() {
        while (!this.kept.isEmpty()) {
            this.kept.poll();
        }
    }

    /** Says whether listeners get an event now, and otherwise keeps it if they may get it later. */
    boolean admits(Delivery delivery) {
        if (this.mode == Mode.ACTIVE) {
            return true;
        }
        if (this.mode != Mode.STANDBY
                || (!this.spec.group().isFleet() && delivery.isPush() && !delivery.isSheddable())) {
            keep(new Kept(delivery, this.connection.now()));
        }
        return false;
    }

    /** Keeps an event within the limits of a lane, at the cost of the oldest. */
    private void keep(Kept event) {
        while (isStale(this.kept.peek())) {
            this.kept.poll();
        }
        Delivery delivery = event.delivery();
        while (this.kept.offer(event, delivery.frame().heapSize(), (Backlog.State) delivery.view())
                == Backlog.Outcome.FULL) {
            this.kept.poll();
            this.connection.warn(
                    "kept events",
                    () -> "keeps as many events for a takeover as asobi.lanes allows, and forgets the oldest");
        }
    }

    private boolean isStale(@Nullable Kept event) {
        return event != null && this.ownership.usesLock() && this.connection.now() - event.at() > MAX_AGE;
    }

    /** Says whether a direct message is a signal, which no listener hears, and gives it to the client's role if it has one. */
    static boolean takeSignal(Frame frame, @Nullable String playerId, @Nullable ClientRole role) {
        JsonNode message = frame.payload().json();
        JsonNode content = message.path("content");
        Signal signal =
                (content.isString() && message.path("sender_id").equals(StringNode.valueOf(String.valueOf(playerId))))
                        ? Signal.parse(content.stringValue())
                        : null;
        if (signal != null && role != null) {
            role.heard(signal);
        }
        return signal != null;
    }

    private void heard(Signal signal) {
        Signal own = this.ownership.signal(signal.kind());
        if (!signal.group().equals(own.group())) {
            return;
        }
        boolean isOwn = signal.process() == own.process();
        if (signal.kind() == Signal.Kind.SWITCH && isOwn && this.mode == Mode.JOINING) {
            activate(false, false);
        } else if (signal.kind() == Signal.Kind.SWITCH && !isOwn && signal.outranks(own.number(), own.process())) {
            if (this.mode == Mode.ACTIVE || this.mode == Mode.JOINING) {
                this.lostTo = signal.number();
                // The link may have missed the claim.
                if (!this.isYielding) {
                    this.ownership.heard(signal);
                }
                standBy();
            }
        } else if (signal.kind() == Signal.Kind.RESUMED) {
            if (!isOwn
                    && this.mode == Mode.ACTIVE
                    && this.placement.isIn(PlaceType.WORLD)
                    && !this.placement.isIn(PlaceType.MATCH)) {
                this.connection.replaceSocket();
            }
        } else if (signal.kind() != Signal.Kind.SWITCH && this.isLink) {
            if (signal.kind() == Signal.Kind.ACTIVE && !isOwn && this.mode == Mode.STANDBY) {
                forget();
            }
            this.ownership.heard(signal);
        }
    }

    void connected() {
        this.mustReportWorld = true;
        this.isChangingSocket = false;
        if (this.isLink) {
            this.ownership.linked();
        }
    }

    void socketLost(boolean gaveUp) {
        this.switchSentAt = null;
        if (this.isLink) {
            this.ownership.unlinked(gaveUp);
        }
        if (isClosed() || this.ownership.isClosed()) {
            // Gives their heap back to the budget.
            forget();
        }
        if (this.isYielding) {
            // It could miss the switch.
            standBy();
        }
    }

    /** Tells the active process if this standby's socket has been given its world. */
    void placed() {
        if (this.mustReportWorld && this.mode == Mode.STANDBY && this.placement.isIn(PlaceType.WORLD)) {
            this.mustReportWorld = false;
            send(this.ownership.signal(Signal.Kind.RESUMED));
        }
    }

    @Override
    public void send(Signal signal) {
        synchronized (this.session) {
            String playerId = this.session.playerId();
            if (playerId != null && this.connection.isOpen()) {
                OutgoingFrame frame = new OutgoingFrame(
                        "dm.send", Map.of("recipient_id", playerId, "content", signal.text()), this.connection.json());
                this.connection.call(new Call(frame, new Intent.Housekeeping(), new CompletableFuture<>()));
            }
        }
    }

    @Override
    public boolean isActing() {
        synchronized (this.session) {
            return (this.mode == Mode.ACTIVE || awaitsSwitch()) && !this.session.isClosed();
        }
    }

    boolean isActive() {
        return this.mode == Mode.ACTIVE;
    }

    @Override
    public boolean isJoining() {
        return this.mode == Mode.JOINING;
    }

    boolean isStandby() {
        return this.mode == Mode.STANDBY;
    }

    @Override
    public boolean isClosed() {
        return this.session.isClosed();
    }

    /** Says whether the client may go to its configured place, or back to one that it has lost. */
    boolean mayJoin() {
        return (this.mode == Mode.ACTIVE || this.mode == Mode.JOINING) && !this.isYielding && !this.isChangingSocket;
    }

    /** Says why the client is not ready, if the cause is its role and not its socket or its place. */
    @Nullable
    String problem() {
        if (this.connection.isOpen()
                ? isJoining() && this.placement.problem() != null
                : !this.connection.isDeferred()) {
            return null;
        }
        return switch (this.mode) {
            case WAITING -> "waiting to learn whether another process has this player";
            case STANDBY -> "standing by: another process has this player";
            case JOINING -> "taking the player over from another process";
            case ACTIVE -> null;
        };
    }

    /** The rest of the client, as far as its role needs it. Its monitor is the client's lock. */
    interface Host {
        CompletableFuture<Void> start();

        void stop(boolean permanently);

        void roleChanged();

        AsobiState state();

        boolean isClosed();

        @Nullable
        String playerId();
    }

    private enum Mode {
        /** The election has not decided yet. */
        WAITING,
        STANDBY,
        /** It gets ready to act, while another process may still do so. */
        JOINING,
        ACTIVE
    }

    private record Kept(Delivery delivery, long at) {}
}
