package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiPlace.Kind;
import dev.asobi.spring.protocol.MatchFinished;
import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.Matched;
import dev.asobi.spring.protocol.MatchmakerQueued;
import dev.asobi.spring.protocol.ServerError;
import dev.asobi.spring.protocol.WorldFinished;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.internal.Frame;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where the player is and where it should be, as the server's frames tell it. A player can hold one place of each kind. */
final class Places {

    /** The purpose of a leave that only clears the way for a join. */
    static final Object MAKING_WAY = new Object();

    private static final Kind[] KINDS = Kind.values();

    private final @Nullable Seat[] seats = new Seat[KINDS.length];

    private final Player player;

    /** Whether a keyframe means that the server has resumed or matched the player into a world. */
    private boolean mayBePlaced;

    /** Whether the user left the configured place on purpose. */
    private boolean resting;

    Places(Player player) {
        this.player = player;
    }

    @Nullable
    Seat seat(Kind kind) {
        return this.seats[kind.ordinal()];
    }

    boolean isIn(Kind kind) {
        Seat seat = seat(kind);
        return seat != null && seat.present;
    }

    @Nullable
    AsobiPlace current() {
        for (Seat seat : this.seats) {
            if (seat != null && seat.present) {
                return new AsobiPlace(seat.kind, seat.id, seat.mode);
            }
        }
        return null;
    }

    /** Returns the first place that the player has to return to. */
    @Nullable
    Seat vacated() {
        for (Seat seat : this.seats) {
            if (seat != null && !seat.present) {
                return seat;
            }
        }
        return null;
    }

    /** Returns the next place to enter, or {@code null} if the player is where it should be. */
    @Nullable
    Entry wanted() {
        Seat vacated = vacated();
        if (vacated != null) {
            return vacated.wayBack();
        }
        Entry planned = this.player.spec.plan().entry();
        return (planned == null || this.resting || Arrays.stream(this.seats).anyMatch(this::fulfilsPlan))
                ? null
                : planned;
    }

    boolean fulfilsPlan(@Nullable Seat seat) {
        Entry planned = this.player.spec.plan().entry();
        return planned != null
                && seat != null
                && (seat.kind == planned.kind()
                        || (planned.kind() == Kind.QUEUE && (seat.kind == Kind.MATCH || seat.entry == null)));
    }

    /** Notes what a frame says about the player's places, and returns whether it said anything. */
    boolean track(Frame frame, @Nullable Object purpose) {
        Entry entry = (purpose instanceof Entry asked) ? asked : null;
        switch (frame.type()) {
            case "world.joined" -> {
                WorldInfo world = frame.payload().as(WorldInfo.class);
                Seat held = seat(Kind.WORLD);
                // Joining the world that the player is in brings no keyframes for the zones that it already hears.
                if (held == null || !held.present || (held.id != null && !held.id.equals(world.worldId()))) {
                    this.player.forgetWorld();
                }
                entered(Kind.WORLD, world.worldId(), world.mode(), entry).listed = Boolean.TRUE.equals(world.listed());
            }
            case "match.joined" -> {
                MatchInfo match = frame.payload().as(MatchInfo.class);
                entered(Kind.MATCH, match.matchId(), match.mode(), entry);
            }
            case "matchmaker.queued" -> {
                entered(
                        Kind.QUEUE,
                        frame.payload().as(MatchmakerQueued.class).ticketId(),
                        (entry != null) ? entry.target() : null,
                        entry);
                this.mayBePlaced = true;
            }
            case "match.matched" -> matched(frame);
            case "world.left" -> left(Kind.WORLD, purpose);
            case "match.left" -> left(Kind.MATCH, purpose);
            case "matchmaker.removed" -> {
                // A cancel made through the client names its ticket, and has already given up the seat.
                if (purpose == null) {
                    leave(Kind.QUEUE);
                }
            }
            case "world.finished" ->
                ended(Kind.WORLD, frame.payload().as(WorldFinished.class).worldId());
            case "match.finished" ->
                ended(Kind.MATCH, frame.payload().as(MatchFinished.class).matchId());
            case "match.matchmaker_expired", "match.matchmaker_failed" -> {
                forget(Kind.QUEUE);
                this.player.reentry.pause();
            }
            case "error" -> {
                return frame.cid() == null && putOutOfMatch(frame);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void matched(Frame frame) {
        Matched matched = frame.payload().as(Matched.class);
        forget(Kind.QUEUE);
        // The roster's name is the only sign that a world backs the mode. Its keyframes have already come.
        entered(
                frame.payload().json().has("player_ids") ? Kind.WORLD : Kind.MATCH,
                matched.matchId(),
                matched.mode(),
                null);
    }

    private boolean putOutOfMatch(Frame frame) {
        boolean out = isIn(Kind.MATCH)
                && "not_in_match".equals(frame.payload().as(ServerError.class).reason());
        if (out) {
            vacate(Kind.MATCH);
        }
        return out;
    }

    private Seat entered(Kind kind, String id, @Nullable String mode, @Nullable Entry entry) {
        Seat before = seat(kind);
        boolean returned = before != null && id.equals(before.id) && kind != Kind.QUEUE;
        Seat seat = new Seat(
                kind, id, mode, (before != null && returned) ? before.entry : entry, this.player.connection.now());
        this.seats[kind.ordinal()] = seat;
        if (kind == Kind.MATCH) {
            this.player.watch.matchChanged();
            this.player.inputs.matchChanged();
        }
        if (kind != Kind.QUEUE) {
            this.player.channels.entered(kind, id);
        }
        return seat;
    }

    private void left(Kind kind, @Nullable Object purpose) {
        if (purpose == null) {
            leave(kind);
        } else if (purpose != MAKING_WAY) {
            // A join that was on its way when the user left has been answered since.
            forget(kind);
        }
    }

    private void ended(Kind kind, String id) {
        Seat seat = seat(kind);
        if (seat != null && (seat.id == null || seat.id.equals(id))) {
            forget(kind);
        }
    }

    /** Takes a keyframe as the server's word that the player is in a world, and returns whether that is news. */
    boolean keyframeHeard() {
        if (isIn(Kind.WORLD)) {
            return false;
        }
        if (!this.mayBePlaced) {
            this.player.world.clear();
            return false;
        }
        Seat seat = seat(Kind.WORLD);
        if (seat == null) {
            seat = new Seat(Kind.WORLD, null, null, null, 0);
            this.seats[Kind.WORLD.ordinal()] = seat;
        }
        seat.present = true;
        seat.since = this.player.connection.now();
        this.player.channels.restore();
        return true;
    }

    /** Gives a place up on the user's word. */
    void leave(Kind kind) {
        Entry planned = this.player.spec.plan().entry();
        this.resting |= fulfilsPlan(seat(kind)) || (planned != null && planned.kind() == kind && wanted() != null);
        forget(kind);
    }

    void stopResting() {
        this.resting = false;
    }

    /** Notes that the player is no longer in a place, and is to return. */
    void vacate(Kind kind) {
        Seat seat = seat(kind);
        if (seat == null || seat.wayBack() == null) {
            forget(kind);
            return;
        }
        seat.present = false;
        seat.since = this.player.connection.now();
        clearUp(kind);
    }

    /** Gives up on a place that is gone, in favour of one like it if the player came in by mode. */
    void abandon(Seat seat) {
        if (seat.kind != Kind.QUEUE && seat.id != null && seat.entry != null && !seat.entry.isById()) {
            seat.id = null;
        } else if (seat(seat.kind) == seat) {
            forget(seat.kind);
        }
    }

    private void forget(Kind kind) {
        this.seats[kind.ordinal()] = null;
        clearUp(kind);
    }

    private void clearUp(Kind kind) {
        if (kind == Kind.WORLD) {
            this.mayBePlaced = isIn(Kind.QUEUE);
            this.player.forgetWorld();
        } else if (kind == Kind.MATCH) {
            this.player.inputs.matchChanged();
        }
    }

    void socketOpened() {
        this.mayBePlaced = true;
        for (Seat seat : this.seats) {
            if (seat != null) {
                seat.since = this.player.connection.now();
            }
        }
    }

    void socketLost() {
        for (Kind kind : KINDS) {
            vacate(kind);
        }
    }

    void forgetAll() {
        for (Kind kind : KINDS) {
            forget(kind);
        }
    }
}
