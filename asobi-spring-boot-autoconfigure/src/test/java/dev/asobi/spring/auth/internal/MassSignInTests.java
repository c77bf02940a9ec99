package dev.asobi.spring.auth.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Small by default. {@code -Dasobi.full-size=true} runs it at full size, and logs how long that took. */
class MassSignInTests {

    private static final boolean FULL_SIZE = Boolean.getBoolean("asobi.full-size");

    private static final Logger logger = LoggerFactory.getLogger(MassSignInTests.class);

    @Test
    @Tag("slow")
    void newAccountsGetInUnderStockLimitsAndComeBackWithNoCall(@TempDir Path directory) {
        int size = FULL_SIZE ? 100 : 5;
        try (AuthRig rig = new AuthRig(EmbeddedAsobiServer.builder())) {
            rig.logins = new RateLimiter(4.5, rig.timer);
            rig.registrations = new RateLimiter(2.7, rig.timer);
            rig.store = AsobiTokenStore.directory(directory);
            List<String> tokens = signIn("new, stock limits", size, rig);
            assertThat(rig.server.state().registrations()).isEqualTo(size);
            assertThat(rig.server.state().refusals("auth.invalid_credentials")).isEqualTo(size);
            rig.server.reset();
            assertThat(signIn("stored", size, rig)).isEqualTo(tokens);
            assertThat(rig.calls()).isEmpty();
        }
    }

    @Test
    void aCrowdWithNoLimitsTakesFewThreads() {
        int size = FULL_SIZE ? 10_000 : 300;
        try (AuthRig rig = new AuthRig()) {
            assertThat(new HashSet<>(signIn("new, no limits", size, rig))).hasSize(size);
            // A thread that has just finished may not yet be back in the pool.
            assertThat(rig.blocking.getLargestPoolSize()).isLessThanOrEqualTo(2 * SignInExecutor.MAX_RUNNING);
        }
    }

    private static List<String> signIn(String what, int size, AuthRig rig) {
        AuthContext context = rig.context();
        long start = System.nanoTime();
        List<CompletableFuture<String>> waiting = IntStream.range(0, size)
                .mapToObj((i) ->
                        new TokenSession("bot" + i, () -> AuthRig.account("bot" + i), false, context).tokenAsync())
                .toList();
        assertThat(CompletableFuture.allOf(waiting.toArray(CompletableFuture[]::new)))
                .succeedsWithin(Duration.ofMinutes(FULL_SIZE ? 5 : 1));
        logger.info(
                "{} accounts, {}: {} ms, {} threads",
                size,
                what,
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start),
                rig.blocking.getLargestPoolSize());
        return waiting.stream().map(CompletableFuture::join).toList();
    }
}
