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
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The application's token store, if it has one, made unable to fail or hold up a sign-in. */
final class TokenVault {

    private final ServerAddress server;

    private final @Nullable AsobiTokenStore store;

    private final StoreCalls calls;

    private final Scheduler clock;

    private final Duration lifetime;

    /** A store that is down fails once for each bot. */
    private final ThrottledLog log;

    TokenVault(
            ServerAddress server,
            @Nullable AsobiTokenStore store,
            StoreCalls calls,
            Scheduler clock,
            Duration lifetime) {
        this.calls = calls;
        this.server = server;
        this.store = store;
        this.clock = clock;
        this.lifetime = lifetime;
        this.log = new ThrottledLog(LogFactory.getLog(TokenVault.class), clock);
    }

    boolean hasStore() {
        return this.store != null;
    }

    @Nullable
    Grant load(Identity identity) {
        Key key = keyOf(identity);
        AsobiTokenStore store = this.store;
        if (store == null || key == null) {
            return null;
        }
        try {
            return this.calls
                    .call(() -> store.load(key))
                    .filter((tokens) -> tokens.check().equals(identity.check(tokens.refreshToken())))
                    .map((tokens) -> restore(identity, tokens))
                    .orElse(null);
        } catch (RuntimeException ex) {
            report("load", key, ex.toString());
            return null;
        }
    }

    /** Saves tokens that have just been issued, and returns whether it did. */
    boolean save(Grant grant) {
        Key key = keyOf(grant.identity());
        SignIn who = grant.signIn();
        String refreshToken = grant.refreshToken();
        AsobiTokenStore store = this.store;
        if (store == null || key == null || who == null || refreshToken == null) {
            return false;
        }
        try {
            this.calls.run(() -> store.save(
                    key,
                    new Tokens(
                            who.playerId(),
                            who.username(),
                            grant.accessToken(),
                            refreshToken,
                            this.clock.instant(),
                            grant.identity().check(refreshToken))));
            return true;
        } catch (RuntimeException ex) {
            // A database's error may quote the row.
            report(
                    "save",
                    key,
                    ex.toString().replace(grant.accessToken(), "***").replace(refreshToken, "***"));
            return false;
        }
    }

    void delete(Identity identity, String refreshToken) {
        Key key = keyOf(identity);
        AsobiTokenStore store = this.store;
        if (store == null || key == null) {
            return;
        }
        try {
            this.calls.run(() -> store.delete(key, refreshToken));
        } catch (RuntimeException ex) {
            report("delete", key, ex.toString().replace(refreshToken, "***"));
        }
    }

    /** Returns whether this process may send a refresh token, which it may if the store cannot say. */
    boolean claim(Identity identity, String refreshToken) {
        Key key = keyOf(identity);
        AsobiTokenStore store = this.store;
        if (store == null || key == null) {
            return true;
        }
        try {
            return this.calls.call(() -> store.claim(key, refreshToken));
        } catch (RuntimeException ex) {
            report("claim", key, ex.toString().replace(refreshToken, "***"));
            return true;
        }
    }

    private Grant restore(Identity identity, Tokens tokens) {
        Duration age = Duration.between(tokens.issuedAt(), this.clock.instant());
        long nanos = age.isNegative() ? 0 : ((age.compareTo(this.lifetime) < 0) ? age : this.lifetime).toNanos();
        SignIn who = new SignIn(tokens.playerId(), tokens.username(), identity.isGuest(), false);
        return new Grant(identity, who, tokens.accessToken(), tokens.refreshToken(), this.clock.nanoTime() - nanos);
    }

    private @Nullable Key keyOf(Identity identity) {
        String name = identity.storedAs();
        return (name != null) ? new Key(this.server.toString(), name) : null;
    }

    private void report(String action, Key key, String cause) {
        this.log.warn(
                action,
                () -> "Carrying on though the token store could not %s the tokens of %s: %s"
                        .formatted(action, LogText.of(key.identity()), LogText.of(cause)));
    }
}
