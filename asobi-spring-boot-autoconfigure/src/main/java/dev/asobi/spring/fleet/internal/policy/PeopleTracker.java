package dev.asobi.spring.fleet.internal.policy;

import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a world or match still has a person in it. No I/O. A roster and a listing are the server's word. A
 * match's state is only the game's, which may hide players, so it can do no more than prompt a question.
 */
final class PeopleTracker {

    /** Long enough for a person whose socket dropped to come back. */
    static final long GRACE = TimeUnit.SECONDS.toNanos(4);

    private static final long ROSTER_REQUEST_INTERVAL = TimeUnit.SECONDS.toNanos(15);

    private Set<String> people = Set.of();

    /** The bots of other processes that the latest roster had. A listing counts them with the people. */
    private int foreignBots;

    private int count;

    private @Nullable Long aloneSince;

    private @Nullable Long unseenSince;

    private @Nullable Long askedAt;

    private boolean asking;

    private boolean stateHidesPeople;

    int people() {
        return this.count;
    }

    /** Returns the people of the latest roster, some of whom may have left since. */
    Set<String> ids() {
        return this.people;
    }

    void roster(Set<String> people, int foreignBots, long now) {
        this.people = people;
        this.foreignBots = foreignBots;
        counted(people.size() + foreignBots, now);
    }

    /** Takes the number of players who are not this process's bots. */
    void counted(int others, long now) {
        this.foreignBots = Math.min(this.foreignBots, others);
        this.count = others - this.foreignBots;
        this.aloneSince = (this.count > 0) ? null : Objects.requireNonNullElse(this.aloneSince, now);
    }

    boolean isGone(long now) {
        return this.aloneSince != null && now - this.aloneSince >= GRACE;
    }

    boolean isAmong(Set<String> shown) {
        return !Collections.disjoint(this.people, shown);
    }

    /** Takes the ids in a match's state, and says whether to ask the server now. One of the three methods below must follow. */
    boolean shouldAsk(Set<String> shown, long now) {
        this.unseenSince = isAmong(shown) ? null : Objects.requireNonNullElse(this.unseenSince, now);
        boolean ask = this.unseenSince != null
                && now - this.unseenSince >= GRACE
                && (this.askedAt == null || now - this.askedAt >= ROSTER_REQUEST_INTERVAL)
                && !this.asking
                && !this.stateHidesPeople;
        if (ask) {
            this.asking = true;
            this.askedAt = now;
        }
        return ask;
    }

    /** The server answered with the roster that was given last. That can respawn a bot, so it is not asked in vain twice. */
    void answered(Set<String> shown, long now) {
        this.asking = false;
        this.stateHidesPeople = !isAmong(shown);
        if (this.count == 0) {
            this.aloneSince = now - GRACE;
        }
    }

    void askLater() {
        this.asking = false;
    }

    /** The server would not say, so the state is all that there is to go by. */
    void believeState(long now) {
        this.asking = false;
        if (this.unseenSince != null) {
            this.count = 0;
            this.aloneSince = now - GRACE;
        }
    }
}
