package dev.asobi.spring.auth.internal;

import static dev.asobi.spring.auth.internal.AuthRig.AUTH;
import static dev.asobi.spring.auth.internal.AuthRig.PASSWORD;
import static dev.asobi.spring.auth.internal.AuthRig.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.TestClock;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter.Priority;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Who goes first, with pacers that let one through each time the test says so. */
class WaitingInLineTests {

    @AutoClose
    private final AuthRig rig = new AuthRig();

    private final TestClock turns = new TestClock();

    @BeforeEach
    void closeTheLines() {
        this.rig.logins = new RateLimiter(1, this.turns);
        this.rig.registrations = new RateLimiter(1, this.turns);
        assertThat(this.rig.logins.acquire(Priority.NORMAL)).isDone();
        assertThat(this.rig.registrations.acquire(Priority.NORMAL)).isDone();
    }

    @Test
    void theServicesOwnClientGoesFirstAndNobodyHoldsAThread() {
        CompletableFuture<String> bot = queue(player("bot", false));
        CompletableFuture<String> own = queue(player("own", true));
        await().until(() -> this.rig.blocking.getActiveCount() == 0);
        letOneThrough();
        assertThat(own).isCompleted();
        assertThat(bot).isNotDone();
    }

    @Test
    void aBackgroundRefreshYieldsToLaterSignInsUntilSomeoneNeedsIt() {
        TokenSession old = player("old", true);
        CompletableFuture<String> token = queue(old);
        letOneThrough();
        this.rig.clock.advance(Duration.ofMinutes(48));
        CompletableFuture<String> early = queue(player("early", false));
        CompletableFuture<String> late = queue(player("late", false));
        letOneThrough();
        assertThat(early).isCompleted();
        CompletableFuture<String> needed = old.renewAsync(token.join());
        letOneThrough();
        assertThat(needed).isCompleted();
        assertThat(late).isNotDone();
    }

    @Test
    void loginsGoOnWhileARefusedRegistrationKeepsItsPlace() {
        this.rig.refuse(AUTH + "register", 429, "rate_limited", 2);
        this.rig.registrations = new RateLimiter(1, this.rig.clock);
        CompletableFuture<String> first = queue(this.rig.session("first"));
        CompletableFuture<String> second = queue(this.rig.session("second"));
        letOneThrough();
        letOneThrough();
        assertThat(this.rig.calls()).containsExactly("login", "register", "login");
        for (int i = 0; i < 2; i++) {
            this.rig.clock.advance(Duration.ofSeconds(1));
            this.rig.settle();
        }
        assertThat(first).isCompleted();
        assertThat(second).isNotDone();
        assertThat(this.rig.calls()).containsExactly("login", "register", "login", "register", "register");
    }

    @Test
    void aSuspendedSessionGivesUpItsPlaceAndCanQueueAgain() {
        TokenSession leaver = player("leaver", false);
        CompletableFuture<String> dropped = queue(leaver);
        CompletableFuture<String> next = queue(player("next", false));
        leaver.suspend();
        assertThat(AuthFailures.isFinal(failureOf(dropped::join))).isFalse();
        CompletableFuture<String> again = queue(leaver);
        letOneThrough();
        assertThat(next).isCompleted();
        letOneThrough();
        assertThat(again).isCompleted();
        assertThat(this.rig.calls()).containsExactly("login", "login");
    }

    @Test
    void aBlockedCallerTimesOutWithoutLosingThePlace() {
        this.rig.timeout = Duration.ofSeconds(1);
        TokenSession session = player("ada", false);
        assertThat(failureOf(session::token))
                .isInstanceOfSatisfying(
                        AsobiTimeoutException.class,
                        (ex) -> assertThat(ex.mayHaveRun()).isFalse());
        letOneThrough();
        assertThat(session.tokenAsync()).isCompleted();
    }

    @Test
    void aLogoutTakesAWaitingSignInOutOfLine() {
        TokenSession session = player("ada", false);
        CompletableFuture<String> waiting = queue(session);
        session.account().logOut();
        letOneThrough();
        assertThat(failureOf(waiting::join).code()).isEqualTo("auth.logged_out");
        assertThat(this.rig.calls()).isEmpty();
    }

    private TokenSession player(String name, boolean urgent) {
        this.rig.server.newPlayer(name, PASSWORD);
        return new TokenSession(name, () -> AsobiCredentials.password(name, PASSWORD), urgent, this.rig.context());
    }

    private CompletableFuture<String> queue(TokenSession session) {
        CompletableFuture<String> token = session.tokenAsync();
        this.rig.settle();
        return token;
    }

    private void letOneThrough() {
        this.turns.advance(Duration.ofSeconds(1));
        this.rig.settle();
    }
}
