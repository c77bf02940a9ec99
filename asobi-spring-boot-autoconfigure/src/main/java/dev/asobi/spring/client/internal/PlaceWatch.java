package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace.Kind;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.WorldList;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Notices a place lost on a live socket. A world or match that crashes, or puts a player out, says nothing, so the signs
 * are all silences. They are measured in multiples of {@code asobi.health.max-ack-lag}, since a wrong guess respawns the player.
 */
final class PlaceWatch {

    /** A match waits a minute for players, and a ticket a minute for a match. */
    private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(65);

    private static final long TIME_TO_CATCH_UP = TimeUnit.SECONDS.toNanos(2);

    private static final int SUSPECT = 2;

    private static final int CERTAIN = 6;

    /** A busy world can be missing from one list. */
    private static final int MISSES = 2;

    private final Player player;

    private boolean worldHeard;

    private boolean matchHeard;

    private boolean matchStarted;

    private boolean selfSeen;

    private boolean confirming;

    private long lastWorldFrame;

    private long lastMatchFrame;

    private long lastSelf;

    private long lastListing;

    private int misses;

    PlaceWatch(Player player) {
        this.player = player;
    }

    void worldHeard() {
        this.worldHeard = true;
    }

    void matchHeard() {
        this.matchHeard = true;
    }

    void worldChanged() {
        this.worldHeard = true;
        this.selfSeen = false;
    }

    void matchChanged() {
        this.matchHeard = false;
        this.matchStarted = false;
    }

    void check() {
        if (!this.confirming && lost() != null) {
            confirm(true);
        }
    }

    /** A stalled socket is just as silent. The place is to blame only if two heartbeats in a row get through and it does not. */
    private void confirm(boolean first) {
        this.confirming = true;
        Connection connection = this.player.connection;
        long grace = Math.min(this.player.patience(), TIME_TO_CATCH_UP);
        long asked = connection.now();
        connection.beat().whenComplete((frame, failure) -> {
            Seat seat = (failure == null && connection.now() - asked < this.player.patience()) ? lost() : null;
            if (seat != null && first) {
                connection.schedule(grace, () -> {
                    this.confirming = false;
                    if (connection.isOpen() && lost() != null) {
                        confirm(false);
                    }
                });
                return;
            }
            this.confirming = false;
            if (seat != null) {
                recover(seat);
            }
        });
    }

    private void recover(Seat seat) {
        String kind = Entry.prefix(seat.kind);
        AsobiException cause = new AsobiException(
                "place_lost", "The %s of %s has gone silent".formatted(kind, this.player.spec.name()));
        this.player.spec.group().log().warn("silent " + kind, () -> cause.getMessage() + ", so it will enter again");
        this.player.places.vacate(seat.kind);
        if (seat.kind != Kind.QUEUE) {
            this.player.reentry.leaveFirst(seat.kind);
        }
        this.player.settle(cause);
    }

    private @Nullable Seat lost() {
        long now = this.player.connection.now();
        Seat world = this.player.places.seat(Kind.WORLD);
        if (world != null && world.present && isWorldLost(world, now)) {
            return world;
        }
        Seat match = this.player.places.seat(Kind.MATCH);
        if (match != null && match.present && isMatchLost(match, now)) {
            return match;
        }
        Seat ticket = this.player.places.seat(Kind.QUEUE);
        return (ticket != null && ticket.present && now - ticket.since > LONGEST_WAIT) ? ticket : null;
    }

    private boolean isWorldLost(Seat seat, long now) {
        long patience = this.player.patience();
        if (this.worldHeard) {
            this.worldHeard = false;
            this.lastWorldFrame = now;
            this.lastListing = now;
            this.misses = 0;
        }
        long quiet = now - this.lastWorldFrame;
        long unacknowledged = this.player.inputs.oldestAge(now);
        if (unacknowledged > CERTAIN * patience || Math.min(unacknowledged, quiet) > SUSPECT * patience) {
            return true;
        }
        // A user who joined by hand may mean to stay, as a spectator or in a still world.
        return this.player.places.fulfilsPlan(seat) && (isSelfGone(now) || isOffTheList(seat, now));
    }

    private boolean isSelfGone(long now) {
        if (this.player.world.view().self().isPresent()) {
            this.selfSeen = true;
            this.lastSelf = now;
        }
        return this.selfSeen && now - this.lastSelf > SUSPECT * this.player.patience();
    }

    /** A still world and a dead one look alike to a player that sends nothing, except in the server's list. */
    private boolean isOffTheList(Seat seat, long now) {
        if (this.misses >= MISSES) {
            return true;
        }
        String mode = seat.mode;
        if (seat.listed
                && mode != null
                && now - this.lastListing > ((this.misses > 0) ? 1 : CERTAIN) * this.player.patience()) {
            this.lastListing = now;
            this.player.requests.call("world.list", Map.of("mode", mode), null).thenAccept((reply) -> {
                boolean there = reply.payload().as(WorldList.class).worlds().stream()
                        .anyMatch((world) -> world.worldId().equals(seat.id));
                this.misses = there ? 0 : this.misses + 1;
            });
        }
        return false;
    }

    private boolean isMatchLost(Seat seat, long now) {
        if (this.matchHeard) {
            this.matchHeard = false;
            this.matchStarted = true;
            this.lastMatchFrame = now;
        }
        return this.player.places.fulfilsPlan(seat)
                && (this.matchStarted
                        ? now - this.lastMatchFrame > SUSPECT * this.player.patience()
                        : now - seat.since > LONGEST_WAIT);
    }
}
