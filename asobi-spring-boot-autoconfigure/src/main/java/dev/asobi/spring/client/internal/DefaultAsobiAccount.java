package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.auth.internal.TokenSession;
import dev.asobi.spring.client.AsobiAccount;
import java.util.Optional;

/** The one implementation of {@link AsobiAccount}. The session tells the client when a change ends it. */
record DefaultAsobiAccount(TokenSession tokens) implements AsobiAccount {

    @Override
    public Optional<SignIn> signIn() {
        return Optional.ofNullable(this.tokens.signIn());
    }

    @Override
    public SignIn upgrade(String username, String password) {
        return this.tokens.account().upgrade(username, password);
    }

    @Override
    public void link(String provider, String token) {
        this.tokens.account().link(provider, token);
    }

    @Override
    public void unlink(String provider) {
        this.tokens.account().unlink(provider);
    }

    @Override
    public void logOut() {
        this.tokens.account().logOut();
    }

    @Override
    public void forgetGuestDevice() {
        this.tokens.account().forgetGuestDevice();
    }

    @Override
    public void erase() {
        this.tokens.account().erase();
    }

    @Override
    public void erase(String password) {
        this.tokens.account().erase(password);
    }
}
