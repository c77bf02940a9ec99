package dev.asobi.spring.auth.internal;

import static dev.asobi.spring.auth.internal.AuthRig.AUTH;
import static dev.asobi.spring.auth.internal.AuthRig.PASSWORD;
import static dev.asobi.spring.auth.internal.AuthRig.failureOf;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountChangesTests {

    private static final String ERASE = "/api/v1/players/me/erase";

    @AutoClose
    private final AuthRig rig = new AuthRig();

    private final AtomicInteger signOuts = new AtomicInteger();

    @TempDir
    Path tokens;

    @TempDir
    Path home;

    @BeforeEach
    void useAStore() {
        this.rig.store = AsobiTokenStore.directory(this.tokens);
    }

    @Test
    void anUpgradedGuestSignsInWithItsPasswordFromThenOn() {
        TokenSession session = signedIn(storedGuest());
        String playerId = playerId(session);
        assertThat(session.account().upgrade("ada", PASSWORD)).isEqualTo(new SignIn(playerId, "ada", false, false));
        assertThat(this.tokens.toFile().list()).hasSize(1);
        assertThat(this.rig.session("ada").token()).isEqualTo(session.token());
        this.rig.server.faults().expireAllTokens();
        session.renew(session.token());
        assertThat(playerId(session)).isEqualTo(playerId);
        assertThat(this.rig.calls()).containsExactly("upgrade", "refresh", "health", "login");
    }

    @Test
    void anUpgradeWhoseReplyWasLostDoesNotMakeANewGuest() {
        this.rig.timeout = Duration.ofSeconds(1);
        TokenSession session = signedIn(storedGuest());
        String playerId = playerId(session);
        loseReply(() -> session.account().upgrade("ada", PASSWORD));
        await().until(() -> this.rig.server.state().playerId("ada").isPresent());
        session.renewAsync(session.token()).join();
        assertThat(session.signIn()).isEqualTo(new SignIn(playerId, "ada", false, false));
    }

    @Test
    void anUpgradeThatNeverRanLeavesTheGuest() {
        TokenSession session = signedIn(storedGuest());
        String playerId = playerId(session);
        this.rig.refuse(AUTH + "guest/upgrade", 502, "bad_gateway", 1);
        failureOf(() -> session.account().upgrade("ada", PASSWORD));
        this.rig.server.faults().expireAllTokens();
        session.renew(session.token());
        assertThat(playerId(session)).isEqualTo(playerId);
    }

    @Test
    void aChangeRenewsARefusedTokenAndWaitsOutARefusalForRate() {
        TokenSession session = signedIn(AuthRig.account("ada"));
        this.rig.server.faults().expireAccessTokens();
        this.rig.refuse(AUTH + "link", 429, "rate_limited", 1);
        session.account().link("google", "ada");
        assertThat(this.rig.calls()).containsExactly("link", "link", "refresh", "link");
    }

    @Test
    void aRejectedProviderTokenIsNotTakenForTheSessionsOwn() {
        TokenSession session = signedIn(AuthRig.account("ada"));
        assertThat(failureOf(() -> session.account().link("google", "invalid")).code())
                .isEqualTo("auth.provider_rejected");
        assertThat(this.rig.calls()).containsExactly("link");
    }

    @Test
    void aProviderNameStaysInItsParameter() {
        failureOf(() -> signedIn(AuthRig.account("ada")).account().unlink("a&b=c+{d}#é"));
        assertThat(this.rig
                        .server
                        .traffic()
                        .awaitRequest("DELETE", AUTH + "unlink")
                        .query())
                .isEqualTo(Map.of("provider", "a&b=c+{d}#é"));
    }

    @Test
    void aLogoutHoldsUntilItIsLifted() {
        TokenSession session = signedIn(AuthRig.account("ada"));
        String token = session.token();
        session.account().logOut();
        session.account().logOut();
        assertSignedOut(session, "auth.logged_out");
        assertThat(this.rig.calls()).containsExactly("logout");
        assertThat(this.rig.accepts(token)).isFalse();
        session.account().signInAgain();
        assertThat(this.rig.accepts(session.token())).isTrue();
    }

    @Test
    void aLogoutThatTheServerMissedStillHoldsAndCanBeRepeated() {
        TokenSession session = signedIn(AuthRig.account("ada"));
        String token = session.token();
        this.rig.refuse(AUTH + "logout", 503, "not_ready", 1);
        failureOf(session.account()::logOut);
        assertSignedOut(session, "auth.logged_out");
        session.account().logOut();
        assertThat(this.rig.accepts(token)).isFalse();
    }

    @Test
    void aLogoutRevokesTokensThatWereOnlyStored() {
        String token = signedIn(AuthRig.account("ada")).token();
        this.rig.session("ada").account().logOut();
        assertThat(this.tokens).isEmptyDirectory();
        assertThat(this.rig.accepts(token)).isFalse();
    }

    @Test
    void aLogoutWaitsForARefreshOnItsWayAndRevokesItsResult() {
        TokenSession session = signedIn(AuthRig.account("ada"));
        this.rig.server.faults().goSilent();
        CompletableFuture<String> renewed = session.renewAsync(session.token());
        this.rig.awaitCallOnItsWay();
        Thread logout = new Thread(session.account()::logOut);
        logout.start();
        await().until(() -> logout.getState() == Thread.State.TIMED_WAITING);
        this.rig.server.faults().resume();
        await().until(() -> !logout.isAlive());
        assertSignedOut(session, "auth.logged_out");
        assertThat(this.rig.accepts(renewed.join())).isFalse();
    }

    @Test
    void aRenewalDuringAnEraseNeverBringsTheAccountBack() {
        TokenSession session = signedIn(AuthRig.account("ada"));
        String token = session.token();
        this.rig.server.faults().goSilent();
        CompletableFuture<Void> erase =
                CompletableFuture.runAsync(() -> session.account().erase(PASSWORD), this.rig.blocking);
        this.rig.awaitCallOnItsWay();
        CompletableFuture<String> renewal = session.renewAsync(token);
        this.rig.server.faults().resume();
        erase.join();
        assertThat(failureOf(renewal::join).code()).isEqualTo("auth.erased");
        session.account().logOut();
        session.account().signInAgain();
        assertSignedOut(session, "auth.erased");
        assertThat(this.rig.calls()).containsExactly("erase");
    }

    @Test
    void aRenewalDuringARefusedEraseGoesAheadAfterwards() {
        TokenSession session = signedIn(AuthRig.account("ada"));
        String token = session.token();
        this.rig.server.faults().goSilent();
        CompletableFuture<Void> erase =
                CompletableFuture.runAsync(() -> session.account().erase("wrong"), this.rig.blocking);
        this.rig.awaitCallOnItsWay();
        CompletableFuture<String> renewal = session.renewAsync(token);
        this.rig.server.faults().resume();
        assertThat(failureOf(erase::join).code()).isEqualTo("player.confirmation_failed");
        assertThat(this.rig.accepts(renewal.join())).isTrue();
        assertThat(this.signOuts).hasValue(0);
    }

    @Test
    void anEraseWhoseReplyWasLostIsFoundOutAndNotUndone() {
        this.rig.timeout = Duration.ofSeconds(1);
        TokenSession session = signedIn(AuthRig.account("ada"));
        loseReply(() -> session.account().erase(PASSWORD));
        await().until(() -> this.rig.server.state().playerId("ada").isEmpty());
        session.account().erase(PASSWORD);
        assertSignedOut(session, "auth.erased");
        assertThat(this.rig.calls()).containsExactly("erase", "erase", "refresh", "health");
    }

    @Test
    void anEraseThatNeverRanLeavesTheSessionWhole() {
        TokenSession session = signedIn(AuthRig.account("ada"));
        this.rig.refuse(ERASE, 502, "bad_gateway", 1);
        failureOf(() -> session.account().erase(PASSWORD));
        String refreshed = session.renew(session.token());
        this.rig.server.faults().expireAllTokens();
        assertThat(this.rig.accepts(session.renew(refreshed))).isTrue();
    }

    @Test
    void aForgottenDeviceMakesANewGuest() {
        TokenSession session = signedIn(storedGuest());
        String playerId = playerId(session);
        session.account().forgetGuestDevice();
        assertSignedOut(session, "auth.logged_out");
        assertThat(this.home).isEmptyDirectory();
        session.account().signInAgain();
        session.token();
        assertThat(playerId(session)).isNotEqualTo(playerId);
    }

    @Test
    void aGivenDeviceCannotBeForgotten() {
        TokenSession session = signedIn(AsobiCredentials.guest(GuestDevice.generate()));
        assertThat(failureOf(session.account()::forgetGuestDevice).code()).isEqualTo("guest.no_stored_device");
        assertThat(session.tokenAsync()).isCompleted();
    }

    private AsobiCredentials storedGuest() {
        return AsobiCredentials.guest(GuestDeviceStore.file(this.home.resolve("device.json")));
    }

    private TokenSession signedIn(AsobiCredentials credentials) {
        TokenSession session = this.rig.session(credentials);
        session.onSignedOut(this.signOuts::incrementAndGet);
        session.tokenAsync().join();
        this.rig.server.reset();
        return session;
    }

    private void loseReply(Runnable call) {
        this.rig.server.faults().goSilent();
        assertThat(failureOf(call)).isInstanceOf(AsobiTimeoutException.class);
        this.rig.server.faults().resume();
    }

    private void assertSignedOut(TokenSession session, String code) {
        assertThat(failureOf(session::token))
                .matches(AuthFailures::isFinal)
                .extracting(AsobiException::code)
                .isEqualTo(code);
        assertThat(session.signIn()).isNull();
        assertThat(this.signOuts).hasValue(1);
        assertThat(this.tokens).isEmptyDirectory();
        assertThat(this.rig.clock.pending()).isEmpty();
    }

    private static String playerId(TokenSession session) {
        return requireNonNull(session.signIn()).playerId();
    }
}
