package dev.asobi.spring.auth.internal;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentials.Guest;
import dev.asobi.spring.auth.AsobiCredentials.OAuth;
import dev.asobi.spring.auth.AsobiCredentials.Password;
import dev.asobi.spring.auth.AsobiCredentials.Token;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.internal.AuthApi.RefreshReply;
import dev.asobi.spring.auth.internal.AuthApi.SignInReply;
import dev.asobi.spring.http.internal.AccessRefusal;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.protocol.AsobiException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's tokens and the steps that lead to new ones: the store, a refresh, a sign-in. Its session lets one request
 * or account change write at a time.
 */
final class Authenticator {

    private final AsobiCredentialsProvider provider;

    private final AuthContext context;

    private final Cookies cookies;

    private final GuardedTokenStore.Entry stored;

    private volatile @Nullable Grant grant;

    private volatile @Nullable Upgrade upgrade;

    private volatile boolean storeRead;

    private volatile boolean possiblyErased;

    Authenticator(AsobiCredentialsProvider provider, AuthContext context) {
        this.provider = provider;
        this.context = context;
        this.stored = context.store().newEntry();
        this.cookies = new Cookies(context.scheduler());
    }

    Cookies cookies() {
        return this.cookies;
    }

    AuthApi api() {
        return new AuthApi(this.context.http().anonymous(this.cookies), this.context.gate());
    }

    @Nullable
    Grant grant() {
        return this.grant;
    }

    boolean isUsable(Grant candidate, @Nullable String refused) {
        long age = this.context.scheduler().nanoTime() - candidate.issuedAt();
        return !candidate.accessToken().equals(refused)
                && (!candidate.hasKnownExpiry()
                        || age < this.context.tokenLifetime().toNanos());
    }

    /** Gets tokens other than those held. */
    CompletableFuture<Grant> renew(TokenRequest request, @Nullable String refused) {
        Grant held = this.grant;
        return (held != null && held.refreshToken() != null)
                ? refresh(request, held, refused)
                : signIn(request, refused);
    }

    /** Returns the tokens held, or else those stored, without calling the server. */
    @Nullable
    Grant heldOrStored() {
        if (this.grant == null && !this.storeRead && this.context.store().hasStore()) {
            restore(identity());
        }
        return this.grant;
    }

    Identity identity() {
        return Identity.of(this.provider);
    }

    /** Drops the tokens, from the store too. */
    void discard() {
        Grant held = this.grant;
        this.grant = null;
        if (held != null) {
            this.stored.delete(held.identity());
        }
    }

    /** Notes an upgrade, whose reply is null if it was lost. From now on the guest's device would make a new guest. */
    void upgraded(Password credentials, @Nullable SignInReply reply) {
        Grant held = this.grant;
        if (held != null) {
            this.upgrade = new Upgrade(held.identity().credentials(), credentials, reply != null);
        }
        if (reply != null) {
            if (held != null) {
                this.stored.delete(held.identity());
            }
            signedIn(new Identity(credentials, null), reply);
        }
    }

    /** Notes an erase whose reply was lost. A sign-in could now bring the account back, so only a refresh is tried. */
    void mayBeErased() {
        this.possiblyErased = true;
    }

    private CompletableFuture<Grant> refresh(TokenRequest request, Grant held, @Nullable String refused) {
        return request.call(this.context.logins(), () -> rotate(held)).thenCompose((next) -> {
            if (next.refreshToken() == null) {
                return signIn(request, refused);
            }
            // Another process's tokens may themselves be due.
            return isUsable(next, refused) ? CompletableFuture.completedFuture(next) : refresh(request, next, refused);
        });
    }

    // After a lost reply the same token is sent again: it either works, or is refused and leads to a sign-in.
    private Grant rotate(Grant held) {
        Grant newer = this.stored.findReplacement(held);
        if (newer != null) {
            this.grant = newer;
            return newer;
        }
        try {
            String refreshToken = Objects.requireNonNull(held.refreshToken());
            RefreshReply tokens = this.context.database().callChecking401(() -> api().refresh(refreshToken));
            this.possiblyErased = false;
            return saveAndUse(
                    new Grant(held.identity(), held.signIn(), tokens.accessToken(), tokens.refreshToken(), now()));
        } catch (AsobiException ex) {
            if (!AuthFailures.hasStatus(ex, 401) || AccessRefusal.isForeign(ex)) {
                throw ex;
            }
            this.stored.delete(held.identity());
            Grant expired = held.withoutRefreshToken();
            this.grant = expired;
            return expired;
        }
    }

    private CompletableFuture<Grant> signIn(TokenRequest request, @Nullable String refused) {
        if (this.possiblyErased) {
            return CompletableFuture.failedFuture(AuthFailures.erased());
        }
        return request.run(() -> restore(identity())).thenCompose((identity) -> {
            Grant restored = this.grant;
            if (restored == null || restored.refreshToken() == null) {
                return signInAs(request, identity, refused);
            }
            return isUsable(restored, refused)
                    ? CompletableFuture.completedFuture(restored)
                    : refresh(request, restored, refused);
        });
    }

    // Once only: from then on the store is read before each refresh.
    private Identity restore(Identity identity) {
        if (!this.storeRead) {
            this.storeRead = true;
            this.grant = this.stored.load(identity);
        }
        return identity;
    }

    /** Signs in with the password that a guest was upgraded to, if it was, and otherwise as the provider says. */
    private CompletableFuture<Grant> signInAs(TokenRequest request, Identity identity, @Nullable String refused) {
        Upgrade known = this.upgrade;
        if (known == null || !known.from().equals(identity.credentials())) {
            return signInWithGiven(request, identity, refused);
        }
        return logIn(request, known.to())
                .exceptionallyCompose((failure) -> (!known.confirmed() && AuthFailures.isFinal(failure))
                        ? signInWithGiven(request, identity, refused)
                        : CompletableFuture.failedFuture(failure));
    }

    private CompletableFuture<Grant> signInWithGiven(
            TokenRequest request, Identity identity, @Nullable String refused) {
        AsobiCredentials credentials = identity.credentials();
        if (credentials instanceof Password password) {
            return password.register() ? logInOrRegister(request, password) : logIn(request, password);
        }
        if (credentials instanceof Guest guest) {
            return request.call(this.context.logins(), () -> signedIn(identity, api().guest(guest.device())));
        }
        if (credentials instanceof OAuth oauth) {
            return request.call(this.context.logins(), () -> signedIn(identity, api().oauth(oauth)));
        }
        String token = ((Token) credentials).accessToken();
        if (token.equals(refused)) {
            return request.run(() -> {
                this.context.database().requireUp();
                this.grant = null;
                throw (this.provider instanceof TokenOwners.CallerToken caller)
                        ? caller.refused()
                        : AuthFailures.tokenRefused();
            });
        }
        return CompletableFuture.completedFuture(saveAndUse(new Grant(identity, null, token, null, now())));
    }

    private CompletableFuture<Grant> logIn(TokenRequest request, Password credentials) {
        return request.call(
                this.context.logins(), () -> this.context.database().callChecking401(() -> logInNow(credentials)));
    }

    private Grant logInNow(Password credentials) {
        return signedIn(new Identity(credentials, null), api().login(credentials));
    }

    private CompletableFuture<Grant> logInOrRegister(TokenRequest request, Password credentials) {
        // This refusal needs no confirming, since the registration shows whether the database is up.
        CompletableFuture<Grant> login = request.call(this.context.logins(), () -> logInNow(credentials));
        return onRefusal(login, "auth.invalid_credentials", () -> register(request, credentials));
    }

    private CompletableFuture<Grant> register(TokenRequest request, Password credentials) {
        CompletableFuture<Grant> registration = request.call(
                this.context.registrations(),
                () -> signedIn(new Identity(credentials, null), api().register(credentials)));
        // Another instance of this service may have registered the name since the login.
        return onRefusal(
                registration,
                AuthFailures.USERNAME_TAKEN,
                () -> onRefusal(
                        logIn(request, credentials),
                        "auth.invalid_credentials",
                        () -> CompletableFuture.failedFuture(AuthFailures.usernameTaken(credentials.username()))));
    }

    private static CompletableFuture<Grant> onRefusal(
            CompletableFuture<Grant> step, String code, Supplier<CompletableFuture<Grant>> next) {
        return step.exceptionallyCompose((failure) ->
                AuthFailures.hasCode(failure, code) ? next.get() : CompletableFuture.failedFuture(failure));
    }

    private Grant signedIn(Identity identity, SignInReply reply) {
        return saveAndUse(new Grant(identity, reply.signIn(), reply.accessToken(), reply.refreshToken(), now()));
    }

    // Stored before it is used: the refresh token that it replaces is already spent.
    private Grant saveAndUse(Grant next) {
        this.stored.save(next);
        this.grant = next;
        return next;
    }

    private long now() {
        return this.context.scheduler().nanoTime();
    }

    private record Upgrade(AsobiCredentials from, Password to, boolean confirmed) {}
}
