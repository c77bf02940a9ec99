package dev.asobi.spring.auth.internal;

import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.AsobiTokenStore.Key;
import dev.asobi.spring.auth.AsobiTokenStore.Tokens;
import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.concurrent.Workers;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.support.internal.logging.ThrottledLog;
import dev.asobi.spring.support.internal.net.ServerAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Wraps the application's token store, if it has one, so that a failing or slow store is logged and never fails a sign-in. */
public final class GuardedTokenStore {

    /** How long to wait for the tokens of another process that has claimed a refresh. */
    private static final long MAX_REFRESH_WAIT = TimeUnit.SECONDS.toNanos(2);

    private static final long POLL_INTERVAL = TimeUnit.MILLISECONDS.toNanos(50);

    private static final Duration TRIAL_INTERVAL = Duration.ofMinutes(1);

    private final ServerAddress server;

    private final @Nullable AsobiTokenStore store;

    private final Executor blocking;

    private final Duration timeout;

    private final Scheduler clock;

    private final Duration lifetime;

    /** Throttled, since a store that is down fails once for each bot. */
    private final ThrottledLog log;

    /** The calls that have passed the time limit and not ended. */
    private int overdue;

    private boolean failing;

    private long nextTrial;

    /** Creates the wrapper. The store runs on {@code blocking}, and gets half of the request timeout to answer. */
    public GuardedTokenStore(
            ServerAddress server,
            @Nullable AsobiTokenStore store,
            Executor blocking,
            Scheduler clock,
            Duration lifetime,
            Duration timeout,
            String logPrefix) {

        this.server = server;
        this.store = store;
        this.clock = clock;
        this.lifetime = lifetime;
        this.blocking = blocking;
        this.timeout = timeout.dividedBy(2);
        this.log = new ThrottledLog(LogFactory.getLog(GuardedTokenStore.class), clock, logPrefix);
    }

    Entry newEntry() {
        return new Entry();
    }

    boolean hasStore() {
        return this.store != null;
    }

    /**
     * Calls the store under its time limit.
     *
     * @param fallback the result if there is no store, if the identity's tokens are not stored, or if the call fails
     * @param secrets what to mask in the warning, since a database's error may quote the row
     */
    private <T> T callStore(
            String action, Identity identity, T fallback, BiFunction<AsobiTokenStore, Key, T> call, String... secrets) {
        AsobiTokenStore store = this.store;
        String name = identity.storedAs();
        if (store == null || name == null) {
            return fallback;
        }
        Key key = new Key(this.server.toString(), name);
        try {
            return callInTime(() -> call.apply(store, key));
        } catch (RuntimeException ex) {
            String cause = Stream.of(secrets).reduce(ex.toString(), (text, secret) -> text.replace(secret, "***"));
            this.log.warn(
                    action,
                    () -> "Carrying on though the token store could not %s the tokens of %s: %s"
                            .formatted(action, LogText.of(key.identity()), LogText.of(cause)));
            return fallback;
        }
    }

    /**
     * Returns a call's result, or throws what it threw or that it timed out. A call that passes the limit runs on, and until it
     * ends, other calls fail at once apart from one trial a minute. A store that hangs therefore delays only the first sign-ins.
     */
    private <T> T callInTime(Supplier<T> call) {
        if (!mayCall()) {
            throw timedOut();
        }
        CompletableFuture<T> result = CompletableFuture.supplyAsync(call, this.blocking);
        try {
            T value = this.clock.await(result, this.timeout.toNanos());
            answered(0);
            return value;
        } catch (ExecutionException ex) {
            throw (ex.getCause() instanceof RuntimeException thrown)
                    ? thrown
                    : new IllegalStateException(ex.getCause());
        } catch (TimeoutException ex) {
            becameOverdue();
            result.whenComplete((value, failure) -> answered(1));
            throw timedOut();
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for the store", ex);
        }
    }

    private synchronized boolean mayCall() {
        long now = this.clock.nanoTime();
        if (this.overdue >= Workers.MAX_OVERDUE_STORE_CALLS || (this.failing && now - this.nextTrial < 0)) {
            return false;
        }
        this.nextTrial = now + TRIAL_INTERVAL.toNanos();
        return true;
    }

    private synchronized void becameOverdue() {
        this.overdue++;
        this.failing = true;
        this.nextTrial = this.clock.nanoTime() + TRIAL_INTERVAL.toNanos();
    }

    private synchronized void answered(int overdueCalls) {
        this.overdue -= overdueCalls;
        this.failing = false;
    }

    private IllegalStateException timedOut() {
        return new IllegalStateException("The store has not answered within " + this.timeout.toMillis() + " ms");
    }

    /** Converts a stored time of issue to the scheduler's clock, with an age from zero to the tokens' lifetime. */
    private long toNanoTime(Instant issuedAt) {
        Duration age = Duration.between(issuedAt, this.clock.instant());
        long nanos = age.isNegative() ? 0 : ((age.compareTo(this.lifetime) < 0) ? age : this.lifetime).toNanos();
        return this.clock.nanoTime() - nanos;
    }

    /** One session's entry in the token store, which the same player's sessions in other processes may also write. */
    final class Entry {

        /** The refresh token last loaded or saved. Any other in the store is newer, whatever the replicas' clocks say. */
        private volatile @Nullable String seen;

        /** The refresh token that this session has the right to send, and to send again after a lost reply. */
        private volatile @Nullable String claimed;

        /** The refresh token of the first save to fail since one succeeded. A save that timed out can still take effect. */
        private volatile @Nullable String unconfirmed;

        /** Returns the stored tokens, unless they were saved under another password or device secret. */
        @Nullable
        Grant load(Identity identity) {
            BiFunction<AsobiTokenStore, Key, Optional<Tokens>> load = (store, key) ->
                    store.load(key).filter((found) -> found.check().equals(identity.check(found.refreshToken())));
            Tokens tokens = callStore("load", identity, Optional.empty(), load).orElse(null);
            if (tokens == null) {
                return null;
            }
            this.seen = tokens.refreshToken();
            SignIn who = new SignIn(tokens.playerId(), tokens.username(), identity.isGuest(), false);
            return new Grant(identity, who, tokens.accessToken(), tokens.refreshToken(), toNanoTime(tokens.issuedAt()));
        }

        /** Saves tokens that have just been issued. */
        void save(Grant grant) {
            SignIn who = grant.signIn();
            String refreshToken = grant.refreshToken();
            if (who == null || refreshToken == null) {
                return;
            }
            BiFunction<AsobiTokenStore, Key, Boolean> save = (store, key) -> {
                Instant now = GuardedTokenStore.this.clock.instant();
                String check = grant.identity().check(refreshToken);
                store.save(
                        key, new Tokens(who.playerId(), who.username(), grant.accessToken(), refreshToken, now, check));
                return true;
            };
            if (callStore("save", grant.identity(), false, save, grant.accessToken(), refreshToken)) {
                this.seen = refreshToken;
                this.unconfirmed = null;
            } else if (this.unconfirmed == null) {
                this.unconfirmed = refreshToken;
            }
        }

        /** Removes the tokens that this session knows of, and no newer ones. */
        void delete(Identity identity) {
            String known = this.seen;
            if (known != null) {
                BiFunction<AsobiTokenStore, Key, Boolean> delete = (store, key) -> {
                    store.delete(key, known);
                    return true;
                };
                callStore("delete", identity, false, delete, known);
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
            Scheduler clock = GuardedTokenStore.this.clock;
            long deadline = clock.nanoTime() + MAX_REFRESH_WAIT;
            for (boolean waiting = false; ; waiting = true) {
                Grant stored = load(held.identity());
                if (stored != null
                        && !mine.equals(stored.refreshToken())
                        && !Objects.equals(stored.refreshToken(), known)
                        && !Objects.equals(stored.refreshToken(), this.unconfirmed)) {
                    return stored;
                }
                boolean shared = stored != null && mine.equals(stored.refreshToken());
                if (!waiting && (!shared || mine.equals(this.claimed) || claim(held.identity(), mine))) {
                    this.claimed = mine;
                    return null;
                }
                if (!shared
                        || clock.nanoTime() - deadline >= 0
                        || Thread.currentThread().isInterrupted()) {
                    return held.withoutRefreshToken();
                }
                clock.pause(POLL_INTERVAL);
            }
        }

        /** Returns whether this process may send a refresh token, which it may if the store cannot say. */
        private boolean claim(Identity identity, String refreshToken) {
            return callStore("claim", identity, true, (store, key) -> store.claim(key, refreshToken), refreshToken);
        }
    }
}
