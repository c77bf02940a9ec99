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
 *
 * <p>Tokens are stored before they are first used. A damaged file, or a store that fails, costs one sign-in. Each kind
 * of failure is logged at most once a minute.
 *
 * <p>Guard the store as you would the passwords. It gives access to the accounts, and the stored {@code check} lets its
 * reader test guesses.
 *
 * <p>Several copies of your application, or replicas, can sign in as the same player and share a token store. Each
 * reads the store again before it refreshes. If another has stored newer tokens, it uses those, and it never deletes
 * them.
 *
 * <p>The server ends a session whose refresh token is sent twice. A directory cannot stop two replicas from sending it
 * at the same moment, which costs each of them a new sign-in. The JDBC store can.
 *
 * <p>Replicas share tokens, but they do not share out the events:
 *
 * <ul>
 *   <li>Each replica has its own socket and hears every event, so a listener runs once in each replica.
 *   <li>Events that occur while a replica is disconnected are lost to it. The server does not send them again.
 *   <li>A client hears only its own player's extension events. A service cannot listen to those of every player.
 * </ul>
 */
public interface AsobiTokenStore {

    /**
     * Keeps one owner-only file for each server and identity, replaced atomically.
     *
     * <p>Permissions are set on POSIX systems only. A file looks like this:
     *
     * <pre>
     * {"version":1,"server":"http://localhost:8084","identity":"password:warden",
     *  "player_id":"...","username":"warden",
     *  "access_token":"...","refresh_token":"...","issued_at":"2026-12-25T16:41:02Z","check":"05adc9f8"}
     * </pre>
     *
     * <ul>
     *   <li>The file's name: The first 16 bytes, in hex, of the SHA-256 of {@code server}, a line feed and
     *       {@code identity}, followed by {@code .json}.
     *   <li>{@code identity}: {@code password:} and the username, or {@code guest:} and the device id.
     *   <li>{@code check}: The first 4 bytes, in hex, of the HMAC-SHA256 of the password or device secret, keyed by
     *       the refresh token. Tokens whose check does not match are ignored, so a wrong password never gets them.
     * </ul>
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
     * <p>Before a refresh, one replica marks the token's row as claimed. The others wait up to two seconds for the new
     * tokens, and sign in again if none come. No connection or lock is held meanwhile.
     *
     * <p>The table's schema is at {@code classpath:dev/asobi/spring/auth/schema.sql}, and is tested on PostgreSQL and
     * H2. A row holds what a token file does, with {@code format_version} 1. Its {@code id} is the whole SHA-256
     * digest with which that file's name begins.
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
