package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace.Kind;
import dev.asobi.spring.client.SendOptions;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.connection.internal.Input;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.support.internal.ClientObserver.DropReason;
import dev.asobi.spring.world.Prediction;
import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.InputStamps;
import dev.asobi.spring.world.internal.Predictor;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Sends what the server does not answer, and follows world input to its ack. */
final class Inputs {

    private static final String WORLD_INPUT = "world.input";

    private static final String MATCH_INPUT = "match.input";

    private static final int MOST_DEDUPED_TYPES = 64;

    private final Player player;

    private final InputStamps stamps = new InputStamps();

    private final LongConsumer onLag = this::lagMeasured;

    private final Map<String, byte[]> lastPayloads = new HashMap<>();

    private long dropsAtLastPayload;

    private long lastLag = -1;

    private int predictions;

    /** The view that the pending input starts from. A broadcast's ticks precede its ack, so the latest would count some twice. */
    private @Nullable WorldView basis;

    Inputs(Player player) {
        this.player = player;
    }

    OptionalLong world(Object value) {
        OutgoingFrame frame = this.player.requests.frame(WORLD_INPUT, value);
        synchronized (this.player) {
            if (!isIn(Kind.WORLD)) {
                return OptionalLong.empty();
            }
            long stamp = this.stamps.next();
            offer(frame, stamp, value, false);
            return OptionalLong.of(stamp);
        }
    }

    boolean match(Object value) {
        OutgoingFrame frame = this.player.requests.frame(MATCH_INPUT, value);
        synchronized (this.player) {
            return isIn(Kind.MATCH) && offer(frame, Input.UNSTAMPED, value, false);
        }
    }

    boolean send(String type, Object value, SendOptions options) {
        OutgoingFrame frame = this.player.requests.frame(type, value);
        synchronized (this.player) {
            options.seq().ifPresent(this.stamps::saw);
            return offer(frame, options.seq().orElse(Input.UNSTAMPED), value, options.dedupe());
        }
    }

    private boolean isIn(Kind kind) {
        boolean in = this.player.places.isIn(kind);
        if (!in) {
            this.player.connection.dropped(
                    this.player.connection.isOpen() ? DropReason.NOT_JOINED : DropReason.DISCONNECTED);
        }
        return in;
    }

    private boolean offer(OutgoingFrame frame, long stamp, Object value, boolean dedupe) {
        Connection connection = this.player.connection;
        // A payload that may have been dropped is no reason to skip its twin.
        if (this.dropsAtLastPayload != connection.drops() || this.lastPayloads.size() > MOST_DEDUPED_TYPES) {
            this.dropsAtLastPayload = connection.drops();
            this.lastPayloads.clear();
        }
        byte[] last =
                dedupe ? this.lastPayloads.put(frame.type(), frame.payload()) : this.lastPayloads.remove(frame.type());
        return !(dedupe && Arrays.equals(last, frame.payload()))
                && connection.send(new Input(frame, stamp, value, connection.now()));
    }

    void sent(Input input, long now) {
        if (input.seq() != Input.UNSTAMPED
                && input.frame().type().equals(WORLD_INPUT)
                && this.player.places.isIn(Kind.WORLD)) {
            if (this.stamps.pending() == 0) {
                rebase();
            }
            this.stamps.sent(input.seq(), now, input.value());
        }
    }

    void acknowledged(long seq) {
        this.stamps.acknowledged(seq, this.onLag, this.player.connection.now());
        rebase();
    }

    private void rebase() {
        this.basis = (this.predictions > 0) ? this.player.world.view() : null;
    }

    private void lagMeasured(long nanos) {
        this.lastLag = nanos;
        this.player.spec.group().observer().inputAcknowledged(nanos);
    }

    void worldChanged() {
        this.stamps.forget();
        this.basis = null;
        this.lastPayloads.clear();
        this.player.connection.discardInput(WORLD_INPUT);
    }

    void matchChanged() {
        this.lastPayloads.clear();
        this.player.connection.discardInput(MATCH_INPUT);
    }

    int pending() {
        return this.stamps.pending();
    }

    long oldestAge(long now) {
        return this.stamps.oldestAge(now);
    }

    @Nullable
    Duration lastLag() {
        return (this.lastLag >= 0) ? Duration.ofNanos(this.lastLag) : null;
    }

    <I> Prediction predict(Class<I> type, BiFunction<GameEntity, I, GameEntity> step) {
        countPredictions(1);
        return new Predictor<>(type, step, this::basis, () -> countPredictions(-1));
    }

    private void countPredictions(int change) {
        synchronized (this.player) {
            this.predictions += change;
            this.stamps.keepInputs(this.predictions > 0);
        }
    }

    private Predictor.Basis basis() {
        synchronized (this.player) {
            WorldView latest = this.player.world.view();
            WorldView start = (this.basis != null && this.stamps.pending() > 0) ? this.basis : latest;
            return new Predictor.Basis(start.self().or(latest::self).orElse(null), this.stamps.pendingInputs());
        }
    }
}
