package dev.asobi.spring.auth.internal;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentials.Guest;
import dev.asobi.spring.auth.AsobiCredentials.Password;
import dev.asobi.spring.auth.AsobiCredentials.StoredGuest;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.Digests;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * Credentials that are ready to send: a stored guest's device has been loaded.
 *
 * @param devices where a guest's device came from
 */
record Identity(AsobiCredentials credentials, @Nullable GuestDeviceStore devices) {

    static Identity of(AsobiCredentialsProvider provider) {
        try {
            AsobiCredentials credentials = provider.credentials();
            Assert.state(credentials != null, "The AsobiCredentialsProvider returned null");
            return (credentials instanceof StoredGuest guest)
                    ? new Identity(new Guest(guest.store().loadOrCreate()), guest.store())
                    : new Identity(credentials, null);
        } catch (AsobiException ex) {
            throw ex;
        } catch (RuntimeException ex) {
            throw AuthFailures.credentialsUnavailable("Cannot get the credentials", ex);
        }
    }

    /** Returns the name under which tokens are stored, or null if the credentials do not say whose they are. */
    @Nullable
    String storedAs() {
        if (this.credentials instanceof Password password) {
            return "password:" + password.username();
        }
        return (this.credentials instanceof Guest guest)
                ? "guest:" + guest.device().id()
                : null;
    }

    boolean isGuest() {
        return this.credentials instanceof Guest;
    }

    /** Returns a short HMAC that ties stored tokens to the secret. Without it, a right name with a wrong password would get them. */
    String check(String refreshToken) {
        String secret = (this.credentials instanceof Guest guest)
                ? guest.device().secret()
                : ((Password) this.credentials).password();
        return HexFormat.of().formatHex(Digests.hmac(refreshToken, secret), 0, 4);
    }
}
