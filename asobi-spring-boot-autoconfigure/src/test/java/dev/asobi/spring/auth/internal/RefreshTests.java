package dev.asobi.spring.auth.internal;

import static dev.asobi.spring.auth.internal.AuthRig.AUTH;
import static dev.asobi.spring.auth.internal.AuthRig.LIFETIME;
import static dev.asobi.spring.auth.internal.AuthRig.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class RefreshTests {

    private static final Duration PAST_REFRESH = Duration.ofMinutes(48);

    @AutoClose
    private final AuthRig rig = new AuthRig();

    private TokenSession session;

    private String first;

    @BeforeEach
    void signIn() {
        this.session = this.rig.session("ada");
        this.first = this.session.token();
        this.rig.server.reset();
    }

    @Test
    void manyWhoWereRefusedShareOneRefresh() {
        List<String> tokens =
                IntStream.range(0, 200)
                        .parallel()
                        .mapToObj((i) -> this.session.renewAsync(this.first))
                        .toList()
                        .stream()
                        .map(CompletableFuture::join)
                        .distinct()
                        .toList();
        assertThat(tokens).hasSize(1).doesNotContain(this.first);
        assertThat(this.session.renew(this.first)).isEqualTo(tokens.get(0));
        assertThat(this.rig.calls()).containsExactly("refresh");
    }

    @Test
    void aRefusedRefreshSignsInAgain() {
        this.rig.server.faults().expireAllTokens();
        String token = this.session.renew(this.first);
        assertThat(this.rig.calls()).containsExactly("refresh", "health", "login");
        assertThat(this.rig.accepts(token)).isTrue();
    }

    @Test
    void aRefusedRefreshTokenIsNotSentTwice() {
        this.rig.server.faults().expireAllTokens();
        this.rig.refuse(AUTH + "login", 503, "not_ready", 1);
        failureOf(() -> this.session.renew(this.first));
        assertThat(this.session.token()).isNotEqualTo(this.first);
        assertThat(this.rig.calls()).containsExactly("refresh", "health", "login", "login");
    }

    @Test
    void neitherA429NorA5xxDiscardsTokens() {
        this.rig.refuse(AUTH + "refresh", 500, "internal", 1);
        this.rig.refuse(AUTH + "refresh", 429, "rate_limited", 1);
        assertThat(failureOf(() -> this.session.renew(this.first)).code()).isEqualTo("internal");
        assertThat(this.session.token()).isNotEqualTo(this.first);
        assertThat(this.rig.calls()).containsExactly("refresh", "refresh", "refresh");
    }

    @Test
    void aRefreshWhoseReplyWasLostEndsInWorkingTokens() {
        this.rig.timeout = Duration.ofSeconds(1);
        TokenSession impatient = this.rig.session("ada");
        String old = impatient.tokenAsync().join();
        this.rig.server.faults().goSilent();
        assertThat(failureOf(impatient.renewAsync(old)::join)).isInstanceOf(AsobiTimeoutException.class);
        this.rig.server.faults().resume();
        await().until(() -> this.rig.server.state().refreshes() == 1);
        String token = impatient.tokenAsync().join();
        assertThat(this.rig.calls()).containsExactly("login", "refresh", "refresh", "health", "login");
        assertThat(this.rig.accepts(token)).isTrue();
    }

    @Test
    void refreshesInTheBackgroundAgainAndAgain() {
        for (int round = 1; round <= 3; round++) {
            assertThat(this.rig.clock.pending())
                    .singleElement()
                    .matches((wait) -> wait.toMinutes() >= 30 && wait.toMinutes() < 48);
            this.rig.clock.advance(PAST_REFRESH);
            this.rig.settle();
        }
        assertThat(this.session.tokenAsync()).isCompletedWithValueMatching((token) -> !token.equals(this.first));
        assertThat(this.rig.calls()).containsExactly("refresh", "refresh", "refresh");
    }

    @ParameterizedTest
    @CsvSource({"0,30,48", "40,0,10", "56,0,2"})
    void refreshesAreSpreadOverAWindowThatEndsBeforeExpiry(int age, int from, int to) {
        List<Long> minutes = Stream.generate(
                        () -> RefreshTimes.untilRefresh(LIFETIME, TimeUnit.MINUTES.toNanos(age), new Random()))
                .limit(5000)
                .map(TimeUnit.NANOSECONDS::toMinutes)
                .distinct()
                .sorted()
                .toList();
        assertThat(minutes).isEqualTo(LongStream.range(from, to).boxed().toList());
    }

    @Test
    void aFailedBackgroundRefreshKeepsTheTokenAndTriesAgain(CapturedOutput output) {
        this.rig.refuse(AUTH + "refresh", 503, "not_ready", 1);
        this.rig.clock.advance(PAST_REFRESH);
        this.rig.settle();
        assertThat(this.session.tokenAsync()).isCompletedWithValue(this.first);
        this.rig.clock.advance(Duration.ofMinutes(1));
        this.rig.settle();
        assertThat(this.session.token()).isNotEqualTo(this.first);
        assertThat(output).doesNotContain("WARN");
    }

    @Test
    void aBackgroundRefreshThatCannotSucceedWarnsAndStops(CapturedOutput output) {
        TokenSession guest = this.rig.session(AsobiCredentials.guest(GuestDevice.generate()));
        guest.token();
        this.session.close();
        this.rig.server.faults().expireAllTokens();
        this.rig.refuse(AUTH + "guest", 401, "guest.revoked", 1);
        this.rig.clock.advance(PAST_REFRESH);
        this.rig.settle();
        assertThat(output).containsOnlyOnce("WARN").contains("guest.revoked");
        assertThat(this.rig.clock.pending()).isEmpty();
    }

    @Test
    void suspendingStopsTheBackgroundUntilATokenIsAskedFor() {
        this.session.suspend();
        assertThat(this.rig.clock.pending()).isEmpty();
        assertThat(this.session.token()).isEqualTo(this.first);
        assertThat(this.rig.clock.pending()).hasSize(1);
    }

    @Test
    void anExpiredTokenIsNotHandedOut() {
        this.session.suspend();
        this.rig.clock.advance(LIFETIME);
        assertThat(this.session.token()).isNotEqualTo(this.first);
        assertThat(this.rig.calls()).containsExactly("refresh");
    }

    @Test
    void aRefreshOnItsWayOutlivesASuspension() {
        this.rig.server.faults().goSilent();
        CompletableFuture<String> dropped = this.session.renewAsync(this.first);
        this.rig.awaitCallOnItsWay();
        this.session.suspend();
        assertThat(failureOf(dropped::join)).isInstanceOf(AsobiConnectionException.class);
        CompletableFuture<String> resumed = this.session.tokenAsync();
        this.rig.server.faults().resume();
        assertThat(resumed.join()).isNotEqualTo(this.first);
        assertThat(this.rig.calls()).containsExactly("refresh");
    }

    @Test
    void closingIsFinal() {
        this.session.close();
        this.session.account().signInAgain();
        assertThat(failureOf(this.session::token))
                .matches(AuthFailures::isFinal)
                .hasMessageContaining("closed");
        assertThat(this.rig.clock.pending()).isEmpty();
    }
}
