package dev.asobi.spring.auth.internal;

import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.AsobiTokenStore.Key;
import dev.asobi.spring.auth.AsobiTokenStore.Tokens;
import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.support.internal.logging.ThrottledLog;
import dev.asobi.spring.support.internal.net.ServerAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Wraps the application's token store, if it has one, so that a failing or slow store is logged and never fails a sign-in. */
public final class GuardedTokenStore {

    private final ServerAddress server;

    private final @Nullable AsobiTokenStore store;

    private final StoreTimeLimiter calls;

    private final Scheduler clock;

    private final Duration lifetime;

    /** Throttled, since a store that is down fails once for each bot. */
    private final ThrottledLog log;

    /** Creates the wrapper. The store runs on {@code blocking}, and gets half of the request timeout to answer. */
    public GuardedTokenStore(
            ServerAddress server,
            @Nullable AsobiTokenStore store,
            Executor blocking,
            Scheduler clock,
            Duration lifetime,
            Duration timeout,
            String logPrefix) {
        this.calls = new StoreTimeLimiter(blocking, clock, timeout.dividedBy(2));
        this.server = server;
        this.store = store;
        this.clock = clock;
        this.lifetime = lifetime;
        this.log = new ThrottledLog(LogFactory.getLog(GuardedTokenStore.class), clock, logPrefix);
    }

    boolean hasStore() {
        return this.store != null;
    }

    /** Returns the stored tokens, unless they were saved under another password or device secret. */
    @Nullable
    Grant load(Identity identity) {
        return callStore(
                        "load",
                        identity,
                        Optional.<Grant>empty(),
                        (store, key) -> store.load(key)
                                .filter((tokens) -> tokens.check().equals(identity.check(tokens.refreshToken())))
                                .map((tokens) -> restore(identity, tokens)))
                .orElse(null);
    }

    /** Saves tokens that have just been issued, and returns whether it did. */
    boolean save(Grant grant) {
        SignIn who = grant.signIn();
        String refreshToken = grant.refreshToken();
        if (who == null || refreshToken == null) {
            return false;
        }
        return callStore(
                "save",
                grant.identity(),
                false,
                (store, key) -> {
                    store.save(
                            key,
                            new Tokens(
                                    who.playerId(),
                                    who.username(),
                                    grant.accessToken(),
                                    refreshToken,
                                    this.clock.instant(),
                                    grant.identity().check(refreshToken)));
                    return true;
                },
                grant.accessToken(),
                refreshToken);
    }

    void delete(Identity identity, String refreshToken) {
        callStore(
                "delete",
                identity,
                false,
                (store, key) -> {
                    store.delete(key, refreshToken);
                    return true;
                },
                refreshToken);
    }

    /** Returns whether this process may send a refresh token, which it may if the store cannot say. */
    boolean claim(Identity identity, String refreshToken) {
        return callStore("claim", identity, true, (store, key) -> store.claim(key, refreshToken), refreshToken);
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
            return this.calls.call(() -> call.apply(store, key));
        } catch (RuntimeException ex) {
            String cause = Stream.of(secrets).reduce(ex.toString(), (text, secret) -> text.replace(secret, "***"));
            this.log.warn(
                    action,
                    () -> "Carrying on though the token store could not %s the tokens of %s: %s"
                            .formatted(action, LogText.of(key.identity()), LogText.of(cause)));
            return fallback;
        }
    }

    private Grant restore(Identity identity, Tokens tokens) {
        Duration age = Duration.between(tokens.issuedAt(), this.clock.instant());
        long nanos = age.isNegative() ? 0 : ((age.compareTo(this.lifetime) < 0) ? age : this.lifetime).toNanos();
        SignIn who = new SignIn(tokens.playerId(), tokens.username(), identity.isGuest(), false);
        return new Grant(identity, who, tokens.accessToken(), tokens.refreshToken(), this.clock.nanoTime() - nanos);
    }
}
