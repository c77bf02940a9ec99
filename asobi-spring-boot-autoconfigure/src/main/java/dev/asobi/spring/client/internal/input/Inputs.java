package dev.asobi.spring.client.internal.input;

import dev.asobi.spring.client.SendOptions;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.client.internal.placement.Placement;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.connection.internal.Input;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.support.internal.ClientEvents.DropReason;
import dev.asobi.spring.world.Prediction;
import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.Predictor;
import dev.asobi.spring.world.internal.WorldModel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.CollectionUtils;

/** Sends what the server does not answer, and keeps what prediction needs. Callers hold the client's lock. */
public final class Inputs {

    public static final String WORLD_INPUT = "world.input";

    public static final String MATCH_INPUT = "match.input";

    private static final int MAX_DEDUPED_TYPES = 64;

    private final Map<String, byte[]> lastPayloads = new HashMap<>();

    private final List<Prediction> predictions = new ArrayList<>(0);

    private final Connection connection;

    private final Placement placement;

    private final WorldModel world;

    private final Acks acks;

    private long dropsAtLastPayload;

    private long lastLag = -1;

    /** The view that the pending input starts from. A broadcast's ticks precede its ack, so the latest would count some twice. */
    private @Nullable WorldView basis;

    public Inputs(Connection connection, Placement placement, WorldModel world, Duration maxAckLag) {
        this.connection = connection;
        this.placement = placement;
        this.world = world;
        this.acks = new Acks(maxAckLag.toNanos(), this::lagMeasured, this::warnOfOwnNumbers);
    }

    private void lagMeasured(long lag) {
        this.lastLag = lag;
        this.connection.meters().ackLagMeasured(lag);
    }

    private void warnOfOwnNumbers() {
        String message = "The game acks numbers that %s never sent as stamps, so there is no ack lag to measure and no"
                + " input to predict from. Send the game's number with world().input(payload, seq)";
        this.connection.group().log().warnOnce("own numbers", () -> message.formatted(this.connection.name()));
    }

    /** Sends world input under the user's stamp or else the next, and returns the stamp unless it was dropped. */
    public OptionalLong world(OutgoingFrame frame, Object value, OptionalLong chosen) {
        if (!isIn(PlaceType.WORLD)) {
            return OptionalLong.empty();
        }
        chosen.ifPresent(this.acks::chosen);
        long stamp = chosen.isPresent() ? chosen.getAsLong() : this.acks.nextStamp();
        offer(frame, stamp, value, false);
        return OptionalLong.of(stamp);
    }

    public boolean match(OutgoingFrame frame, Object value) {
        return isIn(PlaceType.MATCH) && offer(frame, Input.UNSTAMPED, value, false);
    }

    public boolean send(OutgoingFrame frame, Object value, SendOptions options) {
        options.seq().ifPresent(this.acks::chosen);
        return offer(frame, options.seq().orElse(Input.UNSTAMPED), value, options.dedupe());
    }

    private boolean isIn(PlaceType type) {
        boolean in = this.placement.isIn(type);
        if (!in) {
            this.connection.dropped(this.connection.isOpen() ? DropReason.NOT_JOINED : DropReason.DISCONNECTED);
        }
        return in;
    }

    private boolean offer(OutgoingFrame frame, long stamp, Object value, boolean dedupe) {
        // A payload that may have been dropped is no reason to skip an equal one.
        if (this.dropsAtLastPayload != this.connection.drops() || this.lastPayloads.size() > MAX_DEDUPED_TYPES) {
            this.dropsAtLastPayload = this.connection.drops();
            this.lastPayloads.clear();
        }
        byte[] last =
                dedupe ? this.lastPayloads.put(frame.type(), frame.payload()) : this.lastPayloads.remove(frame.type());
        return !(dedupe && Arrays.equals(last, frame.payload()))
                && this.connection.send(new Input(frame, stamp, value, this.connection.now()));
    }

    public void sent(Input input, long now) {
        if (input.seq() != Input.UNSTAMPED
                && input.frame().type().equals(WORLD_INPUT)
                && this.placement.isIn(PlaceType.WORLD)) {
            if (this.acks.pending(now) == 0) {
                rebase();
            }
            this.acks.sent(input.seq(), input.value(), now);
            if (!this.acks.areGamesOwn()) {
                this.connection.monitor().inputSent(input.seq());
            }
        }
    }

    public void acknowledged(long seq) {
        boolean isStray = this.acks.isStray(seq);
        this.acks.acknowledged(seq, this.connection.now());
        if (this.acks.areGamesOwn()) {
            this.connection.monitor().gameAcksOwnNumbers();
        } else if (isStray) {
            this.connection.monitor().strayAck(seq);
        } else {
            this.connection.monitor().inputAcknowledged(seq, this.acks.isCertain(seq));
        }
        rebase();
    }

    /** Notes that the player may have left the ring of the zone that owes it acks. */
    public void mayBeLost() {
        this.acks.mayBeLost(this.connection.now());
        this.connection.monitor().acksMayBeLost();
    }

    private void rebase() {
        this.basis = this.predictions.isEmpty() ? null : this.world.view();
    }

    /** Drops what was meant for the world or the match that the player was in. */
    public void clear(PlaceType type) {
        this.lastPayloads.clear();
        this.connection.discardInput((type == PlaceType.WORLD) ? WORLD_INPUT : MATCH_INPUT);
        if (type == PlaceType.WORLD) {
            this.acks.worldChanged();
            this.connection.monitor().leftWorld();
            this.basis = null;
        }
    }

    /** A socket is never sent an ack lower than an earlier one, even in another world. The next one starts afresh. */
    public void socketLost() {
        this.acks.stamps.forget();
    }

    public int pending(long now) {
        return this.acks.pending(now);
    }

    public long oldestAge(long now) {
        return this.acks.oldestAge(now);
    }

    public @Nullable Duration lastLag() {
        return (this.lastLag >= 0) ? Duration.ofNanos(this.lastLag) : null;
    }

    /** Keeps input for a prediction, or ceases to, and says whether that was a change. */
    public boolean setPredicting(Prediction prediction, boolean isOpen) {
        boolean changed = isOpen ? this.predictions.add(prediction) : this.predictions.remove(prediction);
        this.acks.stamps.keepInputs(!this.predictions.isEmpty());
        return changed;
    }

    /** Returns the newest prediction that is open. */
    public Optional<Prediction> prediction() {
        return Optional.ofNullable(CollectionUtils.lastElement(this.predictions));
    }

    public Predictor.Basis basis() {
        WorldView latest = this.world.view();
        WorldView start = (pending(this.connection.now()) > 0 && this.basis != null) ? this.basis : latest;
        return new Predictor.Basis(start.self().or(latest::self).orElse(null), this.acks.stamps.pendingInputs());
    }

    /**
     * Says that input has had no ack for too long, or returns {@code null}.
     *
     * @param isConfirmedSince says whether the server has answered, since a time, that the player is in its world
     */
    public @Nullable String problem(long now, long limit, LongPredicate isConfirmedSince) {
        long unacknowledged = oldestAge(now);
        if (unacknowledged <= limit) {
            return null;
        }
        boolean isIgnored = !this.acks.hasAckSince(now - limit) && isConfirmedSince.test(now - unacknowledged);
        return "input has gone unacknowledged for longer than asobi.health.max-ack-lag"
                + (isIgnored
                        ? ", though the server says that the player is in its world. Most likely another process has"
                                + " signed in as the same player, and gets its acks. A stalled zone looks the same"
                        : "");
    }
}
