package dev.asobi.spring.auth.internal;

import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.internal.JsonReply;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.function.Supplier;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.JsonNode;

/**
 * Tells bad credentials from a database that is down. The server answers 401 to a good password or token when its query
 * fails, so a 401 counts only if {@code /health}, which queries the database each time, finds it up.
 */
final class DatabaseHealth {

    /** How long the server goes on refusing a token that it once failed to find. */
    private static final Duration REFUSAL_CACHE = Duration.ofSeconds(5);

    /** A refusal and its check that take this long may have spanned the end of a stall. */
    private static final Duration SLOW = Duration.ofMillis(500);

    private final AsobiHttp http;

    private final Scheduler clock;

    private volatile long downUntil;

    DatabaseHealth(AsobiHttp http, Scheduler clock) {
        this.http = http;
        this.clock = clock;
        this.downUntil = clock.nanoTime();
    }

    /** Makes a call that is safe to repeat, and lets its 401 through only if the database was up. */
    <T> T callChecking401(Supplier<T> call) {
        for (boolean repeated = false; ; repeated = true) {
            long start = this.clock.nanoTime();
            try {
                return call.get();
            } catch (AsobiException ex) {
                if (!AuthFailures.hasStatus(ex, 401)) {
                    throw ex;
                }
                requireUp();
                if (repeated || this.clock.nanoTime() - start < SLOW.toNanos()) {
                    throw ex;
                }
            }
        }
    }

    /** Throws a failure that is worth a retry if the database is down, or was a moment ago. It blocks. */
    void requireUp() {
        if (this.clock.nanoTime() - this.downUntil >= 0) {
            if (isUp()) {
                return;
            }
            this.downUntil = this.clock.nanoTime() + REFUSAL_CACHE.toNanos();
        }
        throw AuthFailures.refusal(
                AuthFailures.DATABASE_UNAVAILABLE,
                HttpStatus.SERVICE_UNAVAILABLE,
                "The server cannot check credentials, since its database does not answer");
    }

    private boolean isUp() {
        try {
            JsonReply reply =
                    this.http.anonymous().get().uri("/health").retrieve().body(JsonReply.class);
            JsonNode health = this.http.bodies().read(reply, "", JsonNode.class);
            return !"unhealthy"
                    .equals(health.at("/dependencies/primary_db/status").stringValue(""));
        } catch (AsobiException ex) {
            // The check itself crashes when it has waited five seconds. Any other answer is a gateway's.
            if (ex.status() == null && !ex.code().equals("payload_mismatch")) {
                throw ex;
            }
            return !AuthFailures.hasStatus(ex, 500);
        }
    }
}
