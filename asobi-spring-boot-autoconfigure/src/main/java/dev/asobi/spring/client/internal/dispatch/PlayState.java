package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.client.internal.placement.PlaceType;
import org.jspecify.annotations.Nullable;

/**
 * Whether a client is in play, and how often it has left a place. Its routines start and end by these. A client is in
 * play once its entity has spawned in a world, or its match has started.
 */
public final class PlayState {

    /** The {@link #epoch()} of a client that is not in play. */
    public static final int NONE = 0;

    private volatile @Nullable Watcher watcher;

    private volatile int epoch = NONE;

    private volatile int leaveCount;

    private volatile boolean isStopping;

    private volatile boolean isClosed;

    private volatile boolean isStandby;

    private @Nullable PlaceType playingIn;

    private int lastEpoch;

    private boolean isInWorld;

    private boolean isInMatch;

    private boolean hasSpawned;

    private boolean hasMatchStarted;

    /** Returns a number that stays the same for one unbroken time in play, and is then never used again. */
    public int epoch() {
        return this.epoch;
    }

    /** Returns how often the player has left or lost a world or a match. */
    public int leaveCount() {
        return this.leaveCount;
    }

    /** Says whether the client is closed for good, so that nothing may go on waiting. */
    public boolean isClosed() {
        return this.isClosed;
    }

    public @Nullable Watcher watcher() {
        return this.watcher;
    }

    void watch(Watcher watcher) {
        this.watcher = watcher;
    }

    public synchronized void placed(boolean isInWorld, boolean isInMatch) {
        this.isInWorld = isInWorld;
        this.isInMatch = isInMatch;
    }

    /** Notes that all that belonged to a place is forgotten, which happens on the way in as well as out. */
    public synchronized void cleared(PlaceType type) {
        boolean wasIn = (type == PlaceType.WORLD) ? this.isInWorld : this.isInMatch;
        if (type == PlaceType.WORLD) {
            this.isInWorld = false;
            this.hasSpawned = false;
        } else {
            this.isInMatch = false;
            this.hasMatchStarted = false;
        }
        Watcher watcher = this.watcher;
        if (wasIn) {
            this.leaveCount = this.leaveCount + 1;
            if (watcher != null) {
                watcher.placeLeft(this.leaveCount);
            }
        }
        update();
    }

    synchronized void setSpawned(boolean hasSpawned) {
        this.hasSpawned = hasSpawned;
        update();
    }

    public synchronized void matchStarted() {
        this.hasMatchStarted = true;
        update();
    }

    synchronized void setStopping(boolean isStopping) {
        this.isStopping = isStopping;
        update();
    }

    /** Notes whether it is for another process to play. */
    public synchronized void setStandby(boolean isStandby) {
        this.isStandby = isStandby;
        update();
    }

    public boolean isStandby() {
        return this.isStandby;
    }

    public synchronized void close() {
        this.isClosed = true;
        update();
    }

    /** Notes that the view, the match's state or the bot's own fields may have changed. */
    public void mayHaveChanged() {
        Watcher watcher = this.watcher;
        if (watcher != null) {
            watcher.mayHaveChanged();
        }
    }

    private void update() {
        // A world that a player stays in during a match is its lobby.
        PlaceType place = this.hasMatchStarted ? PlaceType.MATCH : (this.hasSpawned ? PlaceType.WORLD : null);
        PlaceType playingIn = (this.isStopping || this.isStandby || this.isClosed) ? null : place;
        if (playingIn != this.playingIn) {
            this.playingIn = playingIn;
            this.epoch = (playingIn != null) ? ++this.lastEpoch : NONE;
        }
        Watcher watcher = this.watcher;
        if (watcher != null) {
            watcher.playChanged();
        }
    }

    /** A client's routines. They are called under locks, so they only queue work on the lane. */
    public interface Watcher {

        void playChanged();

        /** Returns what takes in {@code world.terrain}, which it must also hear while another process acts for the player. */
        Listener.@Nullable Handler terrainHandler();

        /** Hears of a departure before any event that follows it is queued. */
        void placeLeft(int leaveCount);

        void mayHaveChanged();
    }
}
