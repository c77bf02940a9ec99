package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.internal.placement.Effect;
import dev.asobi.spring.client.internal.placement.Intent;
import dev.asobi.spring.client.internal.placement.Message;
import dev.asobi.spring.client.internal.placement.Placement;
import dev.asobi.spring.client.internal.placement.PlacementEvent;
import dev.asobi.spring.connection.internal.Call;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.recorder.internal.Checkpoint;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Gives {@link Placement} its events, its time and its timer, and sends its frames. Callers hold the client's lock. */
final class PlacementDriver {

    private final Deque<PlacementEvent> events = new ArrayDeque<>(2);

    final Placement placement;

    final Connection connection;

    private final Requests requests;

    private final Host host;

    private final long origin;

    private @Nullable Future<?> timer;

    private long timerAt = Placement.NEVER;

    private boolean isRunning;

    private boolean hasRun;

    private @Nullable AsobiException cause;

    /**
     * Creates a driver.
     *
     * @param phase how far into its period the placement's clock starts, so that a fleet does not ask all at once
     */
    PlacementDriver(Placement placement, Connection connection, Requests requests, Host host, long phase) {
        this.placement = placement;
        this.connection = connection;
        this.requests = requests;
        this.host = host;
        this.origin = connection.now() - phase;
    }

    /** Returns a time of the scheduler's as the placement counts it. */
    long time(long nanoTime) {
        return nanoTime - this.origin;
    }

    /** Returns the frame that puts a replay in the current place. A world with no id has none: the server resumed the player with keyframes alone, as a replay then will. */
    @Nullable
    String replayEntry() {
        AsobiPlace place = this.placement.current();
        if (place == null || place.id() == null) {
            return null;
        }
        return switch (place.kind()) {
            case WORLD -> Checkpoint.joinReply("world.joined", "world_id", place.id(), place.mode());
            case MATCH -> Checkpoint.joinReply("match.joined", "match_id", place.id(), place.mode());
            case QUEUE -> Checkpoint.joinReply("matchmaker.queued", "ticket_id", place.id(), place.mode());
        };
    }

    int joinsLeft() {
        return this.placement.joinsLeft(time(this.connection.now()));
    }

    void on(PlacementEvent event) {
        run(event);
        announce();
    }

    /** Runs an event to its end, and leaves it to the caller to announce. One that an effect causes waits for its turn. */
    void run(PlacementEvent event) {
        this.events.add(event);
        if (this.isRunning) {
            return;
        }
        this.isRunning = true;
        this.hasRun = true;
        try {
            runQueued();
        } catch (AsobiException unreadable) {
            if (event instanceof PlacementEvent.Answered answered) {
                this.events.add(new PlacementEvent.Answered(answered.intent(), null, unreadable));
                runQueued();
            }
            throw unreadable;
        } finally {
            this.isRunning = false;
            setTimer();
        }
    }

    /** Tells the client that its place may have changed. Listeners hear the frame that changed it first. */
    void announce() {
        if (this.hasRun && !this.isRunning) {
            this.host.placementChanged(this.cause);
            this.hasRun = false;
            this.cause = null;
        }
    }

    private void runQueued() {
        for (PlacementEvent next = this.events.poll(); next != null; next = this.events.poll()) {
            this.placement.on(next, time(this.connection.now())).forEach(this::apply);
        }
    }

    private void apply(Effect effect) {
        if (effect instanceof Effect.Send send) {
            send(send.message(), send.intent());
        } else if (effect instanceof Effect.Finish finish) {
            finish.caller().finish(finish.reply(), finish.failure());
        } else if (effect instanceof Effect.SetCause set) {
            this.cause = set.cause();
        } else if (effect instanceof Effect.ReplaceSocket) {
            this.connection.replaceSocket();
        } else if (effect instanceof Effect.Warn warning) {
            this.connection.warn(warning.kind(), warning::text);
        } else {
            this.host.apply(effect);
        }
    }

    private void send(Message message, Intent intent) {
        CompletableFuture<Frame> reply = new CompletableFuture<>();
        // An answer reaches the placement in its turn among the socket's frames, and so only other ends do here.
        Call call =
                new Call(new OutgoingFrame(message.type(), message.payload(), this.connection.json()), intent, reply);
        reply.whenComplete((frame, failure) -> {
            if (failure instanceof AsobiException unanswered && !call.wasAnswered()) {
                on(new PlacementEvent.Answered(intent, null, unanswered));
            }
        });
        if (intent instanceof Intent.Join join && join.caller() instanceof Requests.FutureCaller caller) {
            call.unless(caller.future());
        }
        if (intent.isClientsOwn()) {
            this.requests.observeLater(message.type(), reply);
        }
        this.connection.call(call);
    }

    private void setTimer() {
        long deadline = this.placement.deadline();
        if (deadline < this.timerAt || deadline == Placement.NEVER) {
            if (this.timer != null) {
                this.timer.cancel(false);
            }
            this.timerAt = deadline;
            this.timer = (deadline == Placement.NEVER)
                    ? null
                    : this.connection.schedule(deadline - time(this.connection.now()), this::due);
        }
    }

    private void due() {
        this.timerAt = Placement.NEVER;
        on(this.host.due());
    }

    /** The rest of the client, as far as placement needs it. */
    interface Host {

        PlacementEvent.Due due();

        void apply(Effect effect);

        void placementChanged(@Nullable AsobiException cause);
    }
}
