package dev.asobi.spring.auth;

import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.util.Assert;

/**
 * Keeps tokens between runs, so that a restart needs no sign-in. Only those of passwords and guests are kept. Its methods
 * may block, and are called from many threads. One that throws, or takes longer than half of
 * {@code asobi.request-timeout}, costs a warning and never stops a sign-in.
 */
public interface AsobiTokenStore {

    /**
     * Keeps one owner-only file for each server and identity, replaced atomically.
     *
     * @param directory the directory, which is created on first use
     * @return the store
     */
    static AsobiTokenStore directory(Path directory) {
        return new DirectoryTokenStore(directory);
    }

    /**
     * Keeps tokens in the table {@code asobi_tokens}, which is created on first use if it is missing. Replicas that share
     * it never send one refresh token twice. It needs {@code spring-jdbc}.
     *
     * @param dataSource the database
     * @return the store
     */
    static AsobiTokenStore jdbc(DataSource dataSource) {
        return new JdbcTokenStore(dataSource);
    }

    /**
     * Finds tokens.
     *
     * @param key whose
     * @return what was last saved, if anything
     */
    Optional<Tokens> load(Key key);

    /**
     * Keeps tokens in place of any earlier ones.
     *
     * @param key whose
     * @param tokens the tokens
     */
    void save(Key key, Tokens tokens);

    /**
     * Removes tokens, if there are any.
     *
     * @param key whose
     */
    void delete(Key key);

    /**
     * Removes tokens, unless another process has replaced them. Override it to do that in one step.
     *
     * @param key whose
     * @param refreshToken the refresh token of those to remove
     */
    default void delete(Key key, String refreshToken) {
        if (load(key)
                .filter((tokens) -> tokens.refreshToken().equals(refreshToken))
                .isPresent()) {
            delete(key);
        }
    }

    /**
     * Decides which of several processes may send a refresh token, since the server ends the session if it is sent twice.
     * The others wait briefly for new tokens to be saved. By default, every process may.
     *
     * @param key whose
     * @param refreshToken the refresh token that was loaded or saved
     * @return whether it is still the one that is kept, and this is the first call for it
     */
    default boolean claim(Key key, String refreshToken) {
        return true;
    }

    /**
     * Whose tokens they are. It holds no secret.
     *
     * @param server the base URL of the server that issued them
     * @param identity {@code password:} and a username, or {@code guest:} and a device id
     */
    record Key(String server, String identity) {}

    /**
     * What is kept.
     *
     * @param playerId the player's id
     * @param username the player's name
     * @param accessToken the access token
     * @param refreshToken the refresh token
     * @param issuedAt when the tokens were received
     * @param check ties the tokens to the password or device secret that earned them
     */
    record Tokens(
            String playerId, String username, String accessToken, String refreshToken, Instant issuedAt, String check) {

        /** Checks that every part is there. */
        public Tokens {
            Assert.hasLength(playerId, "The player id is missing");
            Assert.hasLength(username, "The username is missing");
            Assert.hasLength(accessToken, "The access token is missing");
            Assert.isTrue(accessToken.matches("\\p{Graph}+"), "The access token is not printable ASCII");
            Assert.hasLength(refreshToken, "The refresh token is missing");
            Assert.notNull(issuedAt, "The time of issue is missing");
            Assert.hasLength(check, "The check is missing");
        }

        @Override
        public String toString() {
            return "Tokens[playerId=" + LogText.of(this.playerId) + ", issuedAt=" + this.issuedAt + "]";
        }
    }
}
