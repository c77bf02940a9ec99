package dev.asobi.spring.auth.internal;

import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.http.internal.Bearer;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.concurrent.Futures;
import dev.asobi.spring.support.internal.logging.LogText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Hands out one client's access token, and renews it before it expires or once it is refused. It sends at most one request
 * at a time, since the server revokes all of a sign-in's tokens when one refresh token is sent twice. Futures complete on
 * any thread, never under this object's lock.
 */
public final class TokenSession implements Bearer {

    private static final Log logger = LogFactory.getLog(TokenSession.class);

    private final String name;

    private final boolean urgent;

    private final AuthContext context;

    private final Authenticator authenticator;

    private final AccountChanges account;

    private List<CompletableFuture<String>> waiters = new ArrayList<>(0);

    private volatile Runnable signedOutCallback = () -> {};

    private @Nullable TokenRequest request;

    private @Nullable String refused;

    private @Nullable Future<?> refreshTimer;

    private @Nullable EndCause end;

    private boolean refreshDue;

    private boolean suspended;

    private boolean changingAccount;

    /** Creates a session, which does nothing until asked for a token. An urgent one goes first in the rate limiters' queues. */
    public TokenSession(String name, AsobiCredentialsProvider provider, boolean urgent, AuthContext context) {
        this.name = name;
        this.urgent = urgent;
        this.context = context;
        this.authenticator = new Authenticator(provider, context);
        this.account = new AccountChanges(this, this.authenticator, context);
    }

    /** Returns the held token, else a stored one, else a refreshed one, else signs in. */
    public CompletableFuture<String> tokenAsync() {
        return obtain(null);
    }

    /** Returns another token after the server refused this one. */
    public CompletableFuture<String> renewAsync(String refused) {
        return obtain(refused);
    }

    @Override
    public String token() {
        return await(tokenAsync(), this.context.timeout(), "a sign-in");
    }

    @Override
    public String renew(String refused) {
        return await(renewAsync(refused), this.context.timeout(), "a sign-in");
    }

    @Override
    public Cookies cookies() {
        return this.authenticator.cookies();
    }

    /** Returns who is signed in: null before the first sign-in, after a logout or erase, and for a given token. */
    public @Nullable SignIn signIn() {
        Grant grant = this.authenticator.grant();
        return (grant != null) ? grant.signIn() : null;
    }

    /** Returns the player's id, signing in or asking whose a given token is if need be. It blocks. */
    @Override
    public String playerId() {
        SignIn known = signIn();
        if (known != null) {
            return known.playerId();
        }
        String token = token();
        SignIn signIn = signIn();
        return (signIn != null) ? signIn.playerId() : this.context.owners().identify(token);
    }

    public AccountChanges account() {
        return this.account;
    }

    /** Returns whether a logout or erase has ended the session. */
    public synchronized boolean isSignedOut() {
        return this.end == EndCause.LOGGED_OUT || this.end == EndCause.ERASED;
    }

    /** Sets what runs when a logout or erase ends the session. */
    public void onSignedOut(Runnable callback) {
        this.signedOutCallback = callback;
    }

    /** Stops for good. The tokens stay valid and stored. */
    public void close() {
        endWith(EndCause.CLOSED);
        suspend();
    }

    /** Runs a change of the account with no request under way. Those who need a new token wait for its outcome. */
    <T> T exclusively(Supplier<T> change) {
        TokenRequest current;
        synchronized (this) {
            if (this.end == EndCause.CLOSED) {
                throw this.end.failure();
            }
            this.changingAccount = true;
            current = this.request;
        }
        try {
            if (current != null) {
                current.abandon();
                await(current.finished().copy(), this.context.timeout().multipliedBy(2), "a sign-in to finish");
            }
            return change.get();
        } finally {
            synchronized (this) {
                this.changingAccount = false;
                scheduleRefresh();
            }
            advance();
        }
    }

    /** Ends the session after a logout or erase. */
    void signOut(EndCause cause) {
        boolean changed = endWith(cause);
        this.authenticator.discard();
        if (changed) {
            try {
                this.signedOutCallback.run();
            } catch (RuntimeException ex) {
                logger.error(this.context.logPrefix() + "Cannot disconnect " + LogText.of(this.name), ex);
            }
        }
        suspend();
    }

    synchronized void clearLogout() {
        if (this.end == EndCause.LOGGED_OUT) {
            this.end = null;
        }
    }

    <T> T await(CompletableFuture<T> future, Duration timeout, String what) {
        try {
            return this.context.scheduler().await(future, timeout.toNanos());
        } catch (ExecutionException ex) {
            throw AuthFailures.translate(ex);
        } catch (TimeoutException ex) {
            throw new AsobiTimeoutException("Timed out waiting for " + what, false, null);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            throw new AsobiConnectionException("Interrupted while waiting for " + what, false, ex);
        } finally {
            future.cancel(false);
        }
    }

    private CompletableFuture<String> obtain(@Nullable String refusedNow) {
        CompletableFuture<String> waiter;
        synchronized (this) {
            if (this.end != null) {
                return CompletableFuture.failedFuture(this.end.failure());
            }
            if (this.suspended) {
                this.suspended = false;
                scheduleRefresh();
            }
            Grant grant = this.authenticator.grant();
            if (refusedNow != null && (grant == null || grant.accessToken().equals(refusedNow))) {
                this.refused = refusedNow;
            }
            if (grant != null && this.authenticator.isUsable(grant, this.refused)) {
                return CompletableFuture.completedFuture(grant.accessToken());
            }
            waiter = new CompletableFuture<>();
            this.waiters.removeIf(Future::isDone);
            this.waiters.add(waiter);
        }
        advance();
        return waiter;
    }

    private void advance() {
        nextAction().run();
    }

    /** Decides under the lock what is then done outside it. */
    private synchronized Runnable nextAction() {
        boolean awaited = !this.waiters.isEmpty();
        if (this.end != null || this.changingAccount || !(awaited || this.refreshDue)) {
            return () -> {};
        }
        if (this.request != null) {
            return awaited ? this.request::raisePriority : () -> {};
        }
        Grant grant = this.authenticator.grant();
        if (awaited && grant != null && this.authenticator.isUsable(grant, this.refused)) {
            List<CompletableFuture<String>> served = takeWaiters();
            return () -> served.forEach((waiter) -> waiter.complete(grant.accessToken()));
        }
        TokenRequest next = new TokenRequest(this.context.executor(), this.urgent, !awaited);
        String stale = this.refused;
        this.request = next;
        return () -> this.authenticator.renew(next, stale).whenComplete((fresh, failure) -> {
            if (failure == null) {
                succeeded(next, fresh);
            } else {
                failed(next, failure);
            }
            advance();
        });
    }

    private void succeeded(TokenRequest done, Grant fresh) {
        List<CompletableFuture<String>> served;
        synchronized (this) {
            this.request = null;
            this.refused = null;
            scheduleRefresh();
            served = takeWaiters();
        }
        done.finished().complete(null);
        served.forEach((waiter) -> waiter.complete(fresh.accessToken()));
    }

    private void failed(TokenRequest done, Throwable thrown) {
        if (Futures.unwrap(thrown) instanceof CancellationException) {
            synchronized (this) {
                this.request = null;
            }
            done.finished().complete(null);
            return;
        }
        AsobiException failure = AuthFailures.translate(thrown);
        if (failure.code().equals(AuthFailures.ERASED)) {
            signOut(EndCause.ERASED);
        }
        List<CompletableFuture<String>> served;
        boolean inBackground;
        synchronized (this) {
            this.request = null;
            served = takeWaiters();
            inBackground = served.isEmpty() && this.refreshDue;
            if (failure.code().equals(AuthFailures.TOKEN_REFUSED)
                    || failure.code().equals(AuthFailures.DATABASE_UNAVAILABLE)) {
                this.refused = null;
            }
            if (AuthFailures.isFinal(failure)) {
                cancelRefresh();
            } else if (this.refreshDue) {
                refreshIn(RefreshTimes.afterFailure(this.context.tokenLifetime(), this.context.random()));
            }
        }
        done.finished().complete(null);
        served.forEach((waiter) -> waiter.completeExceptionally(failure));
        if (inBackground) {
            logBackgroundFailure(failure);
        }
    }

    private void logBackgroundFailure(AsobiException failure) {
        String message = this.context.logPrefix() + "Cannot renew the tokens of " + LogText.of(this.name) + ": "
                + LogText.of(failure.getMessage());
        if (AuthFailures.isFinal(failure)) {
            logger.warn(message);
        } else {
            logger.debug(message);
        }
    }

    /** Returns whether this ended the session, or replaced its cause with a more permanent one. */
    private synchronized boolean endWith(EndCause cause) {
        boolean changed = this.end == null || cause.compareTo(this.end) > 0;
        if (changed) {
            this.end = cause;
        }
        return changed;
    }

    /** Leaves the rate limiters' queues, fails those who wait and stops refreshing, until a token is next asked for. */
    public void suspend() {
        TokenRequest current;
        EndCause cause;
        List<CompletableFuture<String>> dropped;
        synchronized (this) {
            this.suspended = true;
            cancelRefresh();
            current = this.request;
            cause = this.end;
            dropped = takeWaiters();
        }
        if (current != null) {
            current.abandon();
        }
        String problem = "The client disconnected while signing in";
        dropped.forEach((waiter) -> waiter.completeExceptionally(
                (cause != null) ? cause.failure() : new AsobiConnectionException(problem, false, null)));
    }

    private void scheduleRefresh() {
        cancelRefresh();
        Grant grant = this.authenticator.grant();
        if (grant != null && grant.hasKnownExpiry() && !this.suspended) {
            long age = this.context.scheduler().nanoTime() - grant.issuedAt();
            refreshIn(RefreshTimes.untilRefresh(this.context.tokenLifetime(), age, this.context.random()));
        }
    }

    private void refreshIn(long nanos) {
        cancelRefresh();
        Grant planned = this.authenticator.grant();
        this.refreshTimer = this.context.scheduler().schedule(() -> refreshFellDue(planned), nanos);
    }

    private void refreshFellDue(@Nullable Grant planned) {
        synchronized (this) {
            // A timer may fire just as it is cancelled.
            Grant held = this.authenticator.grant();
            boolean isHeld =
                    planned != null && held != null && planned.accessToken().equals(held.accessToken());
            this.refreshDue |= isHeld && !this.suspended;
        }
        advance();
    }

    private void cancelRefresh() {
        this.refreshDue = false;
        if (this.refreshTimer != null) {
            this.refreshTimer.cancel(false);
            this.refreshTimer = null;
        }
    }

    private List<CompletableFuture<String>> takeWaiters() {
        List<CompletableFuture<String>> taken = this.waiters;
        this.waiters = new ArrayList<>(0);
        return taken;
    }

    /** Why a session gives no more tokens, from the least permanent to the most. */
    enum EndCause {
        LOGGED_OUT,
        ERASED,
        CLOSED;

        AsobiException failure() {
            return switch (this) {
                case LOGGED_OUT ->
                    new AsobiException(
                            AuthFailures.LOGGED_OUT, "The client has logged out: connect() signs it in again");
                case ERASED -> AuthFailures.erased();
                case CLOSED -> new AsobiException(AuthFailures.CLOSED, "The client is closed");
            };
        }
    }
}
