package dev.asobi.spring.auth.internal;

import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One session's entry in the token store, which the same player's sessions in other processes may also write. */
final class StoredGrant {

    private static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(2);

    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(50);

    private final GuardedTokenStore store;

    private final Scheduler scheduler;

    /** The refresh token last loaded or saved. Any other in the store is newer, whatever the replicas' clocks say. */
    private volatile @Nullable String seen;

    /** The refresh token that this session has the right to send, and to send again after a lost reply. */
    private volatile @Nullable String claimed;

    /** The refresh token of the first save to fail since one succeeded. A save that timed out can still take effect. */
    private volatile @Nullable String unconfirmed;

    StoredGrant(GuardedTokenStore store, Scheduler scheduler) {
        this.store = store;
        this.scheduler = scheduler;
    }

    @Nullable
    Grant load(Identity identity) {
        Grant stored = this.store.load(identity);
        if (stored != null) {
            this.seen = stored.refreshToken();
        }
        return stored;
    }

    void save(Grant grant) {
        if (this.store.save(grant)) {
            this.seen = grant.refreshToken();
            this.unconfirmed = null;
        } else if (this.unconfirmed == null) {
            this.unconfirmed = grant.refreshToken();
        }
    }

    /** Removes the tokens that this session knows of, and no newer ones. */
    void delete(Identity identity) {
        String known = this.seen;
        if (known != null) {
            this.store.delete(identity, known);
        }
    }

    /**
     * Finds out what to do in place of a refresh. It may block for as long as another process's refresh should take.
     *
     * @return {@code null} if this session is to send its refresh token; else the tokens of a process that got there
     * first, or those held without their refresh token if that process has saved none
     */
    @Nullable
    Grant findReplacement(Grant held) {
        String mine = Objects.requireNonNull(held.refreshToken());
        String known = this.seen;
        long deadline = this.scheduler.nanoTime() + MAX_WAIT;
        for (boolean waiting = false; ; waiting = true) {
            Grant stored = load(held.identity());
            if (stored != null
                    && !mine.equals(stored.refreshToken())
                    && !Objects.equals(stored.refreshToken(), known)
                    && !Objects.equals(stored.refreshToken(), this.unconfirmed)) {
                return stored;
            }
            boolean shared = stored != null && mine.equals(stored.refreshToken());
            if (!waiting && (!shared || mine.equals(this.claimed) || this.store.claim(held.identity(), mine))) {
                this.claimed = mine;
                return null;
            }
            if (!shared
                    || this.scheduler.nanoTime() - deadline >= 0
                    || Thread.currentThread().isInterrupted()) {
                return held.withoutRefreshToken();
            }
            this.scheduler.pause(POLL);
        }
    }
}
