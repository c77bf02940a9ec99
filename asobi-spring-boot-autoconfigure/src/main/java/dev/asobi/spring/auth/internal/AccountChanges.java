package dev.asobi.spring.auth.internal;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentials.OAuth;
import dev.asobi.spring.auth.AsobiCredentials.Password;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.auth.internal.AuthApi.SignInReply;
import dev.asobi.spring.auth.internal.TokenSession.EndCause;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter.Priority;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Changes to a session's account. They block, run one at a time, and throw {@link AsobiException}. */
public final class AccountChanges {

    private final TokenSession session;

    private final Authenticator authenticator;

    private final AuthContext context;

    private final Lock changing = new ReentrantLock();

    /** Tokens given up in a logout that the server did not hear of, kept so that it can be repeated. */
    private @Nullable Grant unrevoked;

    AccountChanges(TokenSession session, Authenticator authenticator, AuthContext context) {
        this.session = session;
        this.authenticator = authenticator;
        this.context = context;
    }

    /** Gives a guest a name and a password, with which this session signs in from now on. */
    public SignIn upgrade(String username, String password) {
        Password credentials = AsobiCredentials.password(username, password);
        return authorized((bearer) -> {
            SignInReply reply = notingLostReply(
                    () -> rateLimited(() -> api().upgrade(bearer, credentials)),
                    () -> this.authenticator.upgraded(credentials, null));
            this.authenticator.upgraded(credentials, reply);
            return reply.signIn();
        });
    }

    public void link(String provider, String token) {
        OAuth identity = new OAuth(provider, token);
        authorized((bearer) -> rateLimited(() -> api().link(bearer, identity)));
    }

    public void unlink(String provider) {
        Assert.hasText(provider, "The provider must not be empty");
        authorized((bearer) -> rateLimited(() -> api().unlink(bearer, provider)));
    }

    /** Ends the session here, then on the server. If that fails the session has still ended, and a second call repeats it. */
    public void logOut() {
        exclusively(this::signOutAndRevoke);
    }

    /** Erases an account that has no password. */
    public void erase() {
        eraseWith(null);
    }

    public void erase(String password) {
        Assert.hasLength(password, "The password must not be empty");
        eraseWith(password);
    }

    /** Removes the stored device and logs out, so that the next sign-in makes a new guest. */
    public void forgetGuestDevice() {
        exclusively(() -> {
            Grant held = this.authenticator.heldOrStored();
            GuestDeviceStore devices = (held != null && held.identity().isGuest())
                    ? held.identity().devices()
                    : this.authenticator.identity().devices();
            if (devices == null) {
                throw new AsobiException(
                        "guest.no_stored_device",
                        "There is no device to forget: the client does not sign in with a GuestDeviceStore");
            }
            try {
                devices.forget();
            } catch (RuntimeException ex) {
                throw new AsobiException(
                        "guest.device_not_forgotten", "Cannot forget the guest device: " + LogText.of(ex), ex);
            }
            signOutAndRevoke();
        });
    }

    /** Allows a sign-in after a logout, but never after an erase. Does not block. */
    public void signInAgain() {
        this.session.clearLogout();
    }

    private void signOutAndRevoke() {
        try {
            Grant held = this.authenticator.heldOrStored();
            if (held != null) {
                this.unrevoked = held;
            }
        } finally {
            this.session.signOut(EndCause.LOGGED_OUT);
        }
        Grant grant = this.unrevoked;
        if (grant != null) {
            rateLimited(() -> api().logOut(grant.accessToken(), grant.refreshToken()));
            this.unrevoked = null;
        }
    }

    // Not rate-limited here: erasing has a limit of its own, by the minute, whose refusal goes to the caller.
    private void eraseWith(@Nullable String password) {
        try {
            authorized((bearer) -> {
                notingLostReply(() -> api().erase(bearer, password), this.authenticator::mayBeErased);
                this.session.signOut(EndCause.ERASED);
                return true;
            });
        } catch (AsobiException ex) {
            // Repeating an erase, as after a lost reply, succeeds.
            if (!ex.code().equals(AuthFailures.ERASED)) {
                throw ex;
            }
        }
    }

    /** Makes a call, and runs {@code note} if it fails although the server may have carried it out. */
    private static <T> T notingLostReply(Supplier<T> call, Runnable note) {
        try {
            return call.get();
        } catch (AsobiException ex) {
            if (AuthFailures.mayHaveRun(ex)) {
                note.run();
            }
            throw ex;
        }
    }

    /** Runs a change with the session's token, and once more with a new one if that is refused. */
    private <T> T authorized(Function<String, T> change) {
        return locked(() -> {
            String bearer = this.session.token();
            try {
                return this.session.exclusively(() -> change.apply(bearer));
            } catch (AsobiException ex) {
                // A provider's token is refused with 401 too, but with a code.
                if (!AuthFailures.hasStatus(ex, 401) || ex.code().startsWith("auth.")) {
                    throw ex;
                }
            }
            String renewed = this.session.renew(bearer);
            return this.session.exclusively(() -> change.apply(renewed));
        });
    }

    private <T> T locked(Supplier<T> change) {
        this.changing.lock();
        try {
            return change.get();
        } finally {
            this.changing.unlock();
        }
    }

    private <T> T rateLimited(Supplier<T> call) {
        RateLimiter limiter = this.context.logins();
        long deadline =
                this.context.scheduler().nanoTime() + this.context.timeout().toNanos();
        while (true) {
            this.session.await(
                    limiter.acquire(Priority.HIGH),
                    Duration.ofNanos(deadline - this.context.scheduler().nanoTime()),
                    "a turn under the server's sign-in limit");
            try {
                return TokenRequest.callAndReport(limiter, call);
            } catch (AsobiException ex) {
                if (!AuthFailures.hasStatus(ex, 429) || this.context.scheduler().nanoTime() - deadline >= 0) {
                    throw ex;
                }
            }
        }
    }

    /** Runs a change that needs no token, with no other change or sign-in under way. */
    private void exclusively(Runnable change) {
        locked(() -> this.session.exclusively(() -> {
            change.run();
            return true;
        }));
    }

    private AuthApi api() {
        return this.authenticator.api();
    }
}
