package dev.asobi.spring.auth;

import dev.asobi.spring.support.internal.logging.LogText;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * A way to sign in. No {@code toString()} shows a secret.
 *
 * <p>A username is 3 to 32 of the characters {@code A-Za-z0-9_-}, and is case-sensitive. A password is 8 to 128 bytes.
 * With {@code register}, the client logs in first and registers only when that is refused. An account that an operator
 * has erased is therefore registered anew.
 */
public sealed interface AsobiCredentials {

    /**
     * Signs in to an existing account.
     *
     * @param username the name, which is case-sensitive
     * @param password the password
     * @return the credentials
     */
    static Password password(String username, String password) {
        return new Password(username, password, false, null);
    }

    /**
     * Acts with a token obtained elsewhere. It is neither refreshed nor stored.
     *
     * @param accessToken the token, without {@code Bearer}
     * @return the credentials
     */
    static AsobiCredentials token(String accessToken) {
        return new Token(accessToken);
    }

    /**
     * Signs in as the guest of a device, who is created on first use.
     *
     * @param device the device
     * @return the credentials
     */
    static AsobiCredentials guest(GuestDevice device) {
        return new Guest(device);
    }

    /**
     * Signs in as the guest of a device that is generated on first use and then kept.
     *
     * @param store where the device is kept
     * @return the credentials
     */
    static AsobiCredentials guest(GuestDeviceStore store) {
        return new StoredGuest(store);
    }

    /**
     * Signs in through an identity provider. The player is created on first use.
     *
     * <p>The tokens of an OAuth sign-in are refreshed, but not stored. A successful OAuth sign-in or link has been
     * tested against the embedded server only.
     *
     * @param provider the provider's name on the server, such as {@code google}
     * @param token the provider's token or ticket
     * @return the credentials
     */
    static AsobiCredentials oauth(String provider, String token) {
        return new OAuth(provider, token);
    }

    /**
     * A name and a password.
     *
     * @param username the name
     * @param password the password
     * @param register whether to register when the login is refused
     * @param displayName the display name to register with
     */
    record Password(
            String username,
            String password,
            boolean register,
            @Nullable String displayName) implements AsobiCredentials {

        /** Checks that neither part is empty. The server judges the rest. */
        public Password {
            Assert.hasLength(username, "The username must not be empty");
            Assert.hasLength(password, "The password must not be empty");
        }

        /** {@return credentials that log in first, and register when that is refused} */
        public Password orRegister() {
            return orRegister(this.displayName);
        }

        /**
         * Logs in first, and registers when that is refused.
         *
         * @param displayName the display name of a new account; an existing one keeps its own
         * @return the credentials
         */
        public Password orRegister(@Nullable String displayName) {
            return new Password(this.username, this.password, true, displayName);
        }

        @Override
        public String toString() {
            return "Password[username=" + LogText.of(this.username) + ", register=" + this.register + "]";
        }
    }

    /**
     * A token obtained elsewhere.
     *
     * @param accessToken the token
     */
    record Token(String accessToken) implements AsobiCredentials {

        /** Drops surrounding white space, and checks that the rest fits in a header. */
        public Token {
            Assert.hasText(accessToken, "The access token must not be empty");
            accessToken = accessToken.strip();
            Assert.isTrue(
                    accessToken.matches("\\p{Graph}+"),
                    "The access token must be printable ASCII with no spaces: leave out any 'Bearer' prefix");
        }

        @Override
        public String toString() {
            return "Token[hidden]";
        }
    }

    /**
     * The guest of a given device.
     *
     * @param device the device
     */
    record Guest(GuestDevice device) implements AsobiCredentials {

        /** Checks that there is a device. */
        public Guest {
            Assert.notNull(device, "The guest device must not be null");
        }
    }

    /**
     * The guest of a stored device.
     *
     * @param store where the device is kept
     */
    record StoredGuest(GuestDeviceStore store) implements AsobiCredentials {

        /** Checks that there is a store. */
        public StoredGuest {
            Assert.notNull(store, "The guest device store must not be null");
        }

        @Override
        public String toString() {
            return "StoredGuest[" + this.store.getClass().getSimpleName() + "]";
        }
    }

    /**
     * An identity provider's token.
     *
     * @param provider the provider's name
     * @param token its token or ticket
     */
    record OAuth(String provider, String token) implements AsobiCredentials {

        /** Checks that neither part is empty. */
        public OAuth {
            Assert.hasText(provider, "The OAuth provider must not be empty");
            Assert.hasText(token, "The OAuth token must not be empty");
        }

        @Override
        public String toString() {
            return "OAuth[provider=" + LogText.of(this.provider) + "]";
        }
    }
}
