package dev.asobi.spring.auth.internal;

import dev.asobi.spring.auth.AsobiGateTokenProvider;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * What the sessions of one server share.
 *
 * @param logins the rate limit of every {@code /auth} route but registration
 * @param tokenLifetime how long the server's access tokens last
 * @param timeout how long a blocked caller waits for a token or a permit
 */
public record AuthContext(
        AsobiHttp http,
        AsobiGateTokenProvider gate,
        RateLimiter logins,
        RateLimiter registrations,
        Scheduler scheduler,
        RandomGenerator random,
        Duration tokenLifetime,
        Duration timeout,
        SignInExecutor executor,
        GuardedTokenStore store,
        TokenOwners owners,
        String logPrefix) {

    DatabaseHealth database() {
        return this.owners.database();
    }
}
