package dev.asobi.spring.auth.internal;

import dev.asobi.spring.auth.SignIn;
import org.jspecify.annotations.Nullable;

/**
 * The tokens that a session holds.
 *
 * @param signIn null for a given token, whose owner and age are unknown
 * @param refreshToken null for a given token, and once the server has refused it
 * @param issuedAt by the scheduler's clock
 */
record Grant(
        Identity identity,
        @Nullable SignIn signIn,
        String accessToken,
        @Nullable String refreshToken,
        long issuedAt) {

    /** Returns whether the expiry is known, which it is not for a given token. */
    boolean hasKnownExpiry() {
        return this.signIn != null;
    }

    Grant withoutRefreshToken() {
        return new Grant(this.identity, this.signIn, this.accessToken, null, this.issuedAt);
    }

    @Override
    public String toString() {
        return "Grant[" + this.signIn + "]";
    }
}
