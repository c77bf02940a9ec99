package dev.asobi.spring.auth.internal;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.internal.Bearer;
import dev.asobi.spring.http.internal.JsonReply;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.Digests;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * Learns whose a token is. No route says so outright, and a socket would take the player's own place in a world, but the
 * id of a direct-message channel names the caller. Answers are kept briefly, under a digest of the token.
 */
public final class TokenOwners {

    /** The code of a refused token that a caller gave, as against the service's own. */
    public static final String INVALID_TOKEN = "auth.invalid_token";

    static final Duration CACHE_TIME = Duration.ofSeconds(10);

    public static final int MAX_CACHED = 10_000;

    /** Far longer than the server's tokens, and short enough for its limit on a header. */
    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}{1,2048}");

    /** It sorts before every other id, so the caller comes second in the channel's. */
    private static final String NIL_UUID = "00000000-0000-0000-0000-000000000000";

    private static final Pattern CHANNEL = Pattern.compile("dm:" + NIL_UUID + ":([\\w-]+)");

    /** The oldest first. */
    private final Map<String, Owner> known = new LinkedHashMap<>();

    private final AsobiHttp http;

    private final Scheduler clock;

    private final DatabaseHealth database;

    private final int maxCached;

    public TokenOwners(AsobiHttp http, Scheduler clock, int maxCached) {
        this.maxCached = maxCached;
        this.http = http;
        this.clock = clock;
        this.database = new DatabaseHealth(http, clock);
    }

    DatabaseHealth database() {
        return this.database;
    }

    /** Returns the id of the token's player. It blocks. */
    public String identify(String token) {
        CallerToken caller = credentialsOf(token);
        String digest = Digests.of(caller.token());
        long now = this.clock.nanoTime();
        synchronized (this) {
            Owner owner = this.known.get(digest);
            if (owner != null && owner.isFreshAt(now)) {
                return owner.playerId();
            }
        }
        String playerId = this.database.callChecking401(() -> ask(caller));
        remember(digest, new Owner(playerId, now));
        return playerId;
    }

    /** Returns the credentials of a client that acts with a caller's token. */
    public CallerToken credentialsOf(@Nullable String token) {
        if (token == null || !TOKEN.matcher(token.strip()).matches()) {
            throw invalid(
                    "The token is empty, too long, or not printable ASCII with no spaces: leave out any 'Bearer' prefix");
        }
        return new CallerToken(token.strip());
    }

    private String ask(CallerToken caller) {
        JsonReply reply = this.http
                .authorized(caller)
                .get()
                .uri("/api/v1/dm/{playerId}/history?limit=1", Map.of("playerId", NIL_UUID))
                .retrieve()
                .body(JsonReply.class);
        Matcher channel = CHANNEL.matcher(this.http.bodies().<String>read(reply, "/channel_id", String.class));
        if (!channel.matches()) {
            throw new AsobiException("payload_mismatch", "The server's channel id does not name the token's player");
        }
        return channel.group(1);
    }

    private synchronized void remember(String digest, Owner owner) {
        this.known.remove(digest);
        Iterator<Owner> oldest = this.known.values().iterator();
        while (oldest.hasNext() && (!oldest.next().isFreshAt(owner.since()) || this.known.size() >= this.maxCached)) {
            oldest.remove();
        }
        this.known.put(digest, owner);
    }

    private synchronized void forget(String token) {
        this.known.remove(Digests.of(token));
    }

    private static AsobiException invalid(String message) {
        return AuthFailures.refusal(INVALID_TOKEN, HttpStatus.UNAUTHORIZED, message);
    }

    private record Owner(String playerId, long since) {

        boolean isFreshAt(long now) {
            return now - this.since < CACHE_TIME.toNanos();
        }
    }

    /** A token that a caller gave, for which there is no other to try. */
    public final class CallerToken implements AsobiCredentialsProvider, Bearer {

        private final String token;

        CallerToken(String token) {
            this.token = token;
        }

        @Override
        public AsobiCredentials credentials() {
            return AsobiCredentials.token(this.token);
        }

        @Override
        public String token() {
            return this.token;
        }

        @Override
        public String renew(String refused) {
            throw refused();
        }

        AsobiException refused() {
            forget(this.token);
            return invalid("The server refused the token: it has expired, was revoked or is not this server's");
        }
    }
}
