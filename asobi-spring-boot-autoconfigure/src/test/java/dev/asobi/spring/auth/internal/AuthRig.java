package dev.asobi.spring.auth.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.http.HttpFixture;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.TestClock;
import dev.asobi.spring.support.internal.concurrent.Futures;
import dev.asobi.spring.support.internal.concurrent.TimerThread;
import dev.asobi.spring.support.internal.net.ServerAddress;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ReceivedRequest;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Adds what token sessions need to reach the server. Set the fields before asking for a context. */
final class AuthRig extends HttpFixture {

    static final String PASSWORD = "correct-horse";

    static final String AUTH = "/api/v1/auth/";

    static final Duration LIFETIME = Duration.ofMinutes(60);

    /** Ages tokens and fires background refreshes. */
    final TestClock clock = new TestClock();

    final ThreadPoolExecutor blocking =
            (ThreadPoolExecutor) Executors.newCachedThreadPool(TimerThread.daemons("blocking-"));

    RateLimiter logins = new RateLimiter(0, this.timer);

    RateLimiter registrations = new RateLimiter(0, this.timer);

    @Nullable
    AsobiTokenStore store;

    Duration timeout = Duration.ofSeconds(10);

    private final ObservationRegistry observations = ObservationRegistry.create();

    private final AtomicInteger callsOut = new AtomicInteger();

    private final AtomicInteger stepsRunning = new AtomicInteger();

    AuthRig() {
        this(EmbeddedAsobiServer.builder().limits(false));
    }

    AuthRig(EmbeddedAsobiServer.Builder builder) {
        super(builder);
        this.observations.observationConfig().observationHandler(new CallCounter());
    }

    AuthContext context() {
        ServerAddress address = ServerAddress.parse(this.server.url());
        AsobiHttp http = client(this.server.url(), this.timeout, this.observations);
        return new AuthContext(
                http,
                () -> null,
                this.logins,
                this.registrations,
                this.clock,
                new Random(),
                LIFETIME,
                this.timeout,
                new SignInExecutor(this::runCounted),
                new GuardedTokenStore(address, this.store, this::runCounted, this.clock, LIFETIME, this.timeout, ""),
                new TokenOwners(http, this.clock, TokenOwners.MAX_CACHED),
                "");
    }

    TokenSession session(AsobiCredentials credentials) {
        return new TokenSession("test", () -> credentials, false, context());
    }

    TokenSession session(String username) {
        return session(account(username));
    }

    static AsobiCredentials account(String username) {
        return AsobiCredentials.password(username, PASSWORD).orRegister();
    }

    /** Returns the last path segment of each request so far. */
    List<String> calls() {
        return this.server.traffic().requests().stream()
                .map(ReceivedRequest::path)
                .map((path) -> path.substring(path.lastIndexOf('/') + 1))
                .toList();
    }

    void refuse(String route, int status, String code, int times) {
        this.server
                .stub("POST", route)
                .status(status)
                .json(Map.of("error", Map.of("code", code, "message", "No.", "details", Map.of())))
                .times(times);
    }

    /** Asks the server, by a route that changes nothing. */
    boolean accepts(String token) {
        Throwable refusal =
                catchThrowable(() -> new AuthApi(context().http().anonymous(), () -> null).unlink(token, "nowhere"));
        return AuthFailures.hasStatus(refusal, 404);
    }

    /** Waits until no step is running, so that every request is in a line or over. */
    void settle() {
        await().pollInterval(Duration.ofMillis(5)).until(() -> this.stepsRunning.get() == 0);
    }

    /** Waits for a call to set out. A silent server does not record one until it answers. */
    void awaitCallOnItsWay() {
        await().pollInterval(Duration.ofMillis(5)).until(() -> this.callsOut.get() > 0);
    }

    static AsobiException failureOf(Runnable call) {
        Throwable thrown = catchThrowable(call::run);
        assertThat(thrown).isNotNull();
        assertThat(Futures.unwrap(thrown)).isInstanceOf(AsobiException.class);
        return (AsobiException) Futures.unwrap(thrown);
    }

    @Override
    public void close() {

        this.blocking.shutdownNow();
        super.close();
    }

    private void runCounted(Runnable step) {
        this.stepsRunning.incrementAndGet();
        this.blocking.execute(() -> {
            try {
                step.run();
            } finally {
                this.stepsRunning.decrementAndGet();
            }
        });
    }

    private final class CallCounter implements ObservationHandler<Observation.Context> {

        @Override
        public boolean supportsContext(Observation.Context context) {
            return true;
        }

        @Override
        public void onStart(Observation.Context context) {
            AuthRig.this.callsOut.incrementAndGet();
        }

        @Override
        public void onStop(Observation.Context context) {
            AuthRig.this.callsOut.decrementAndGet();
        }
    }
}
