package dev.asobi.spring.auth.internal;

import dev.asobi.spring.auth.AsobiGateTokenProvider;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.net.ServerAddress;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * What the sessions of one server share.
 *
 * @param logins the line for every {@code /auth} route but registration
 * @param tokenLifetime how long the server's access tokens last
 * @param timeout how long a blocked caller waits for a token or a turn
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
        SignInWork work,
        TokenVault vault,
        TokenOwners owners) {

    public AuthContext {
        Assert.isTrue(tokenLifetime.compareTo(Duration.ZERO) > 0, "The token lifetime must be positive");
    }

    /** Makes the shared parts. HTTP calls, providers and the store run on {@code blocking}. */
    public AuthContext(
            ServerAddress server,
            AsobiHttp http,
            @Nullable AsobiTokenStore store,
            AsobiGateTokenProvider gate,
            RateLimiter logins,
            RateLimiter registrations,
            Executor blocking,
            Scheduler scheduler,
            RandomGenerator random,
            Duration tokenLifetime,
            Duration timeout) {
        this(
                http,
                gate,
                logins,
                registrations,
                scheduler,
                random,
                tokenLifetime,
                timeout,
                new SignInWork(blocking),
                new TokenVault(
                        server,
                        store,
                        new StoreCalls(blocking, scheduler, timeout.dividedBy(2)),
                        scheduler,
                        tokenLifetime),
                new TokenOwners(http, scheduler, TokenOwners.MAX_KEPT));
    }

    DatabaseHealth database() {
        return this.owners.database();
    }
}
