package dev.asobi.spring.test;

/**
 * A throwaway player, registered and signed in.
 *
 * @param id the player id
 * @param username the name to sign in with
 * @param password the password to sign in with
 * @param accessToken a token for {@code session.connect} and the player routes
 * @param refreshToken a token that can be refreshed once
 */
public record TestPlayer(String id, String username, String password, String accessToken, String refreshToken) {

    @Override
    public String toString() {
        return "TestPlayer[id=" + this.id + ", username=" + this.username + "]";
    }
}
