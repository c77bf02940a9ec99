package dev.asobi.spring.auth.internal;

import static dev.asobi.spring.auth.internal.AuthRig.AUTH;
import static dev.asobi.spring.auth.internal.AuthRig.PASSWORD;
import static dev.asobi.spring.auth.internal.AuthRig.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.protocol.AsobiException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.http.HttpStatus;

/** The replies are those of a real server whose database was stopped. */
class DatabaseStallTests {

    private static final String WHOSE = "/api/v1/dm/00000000-0000-0000-0000-000000000000/history";

    @AutoClose
    private final AuthRig rig = new AuthRig();

    @ParameterizedTest
    @CsvSource({"closed", "none_available"})
    void aRegistrationCanBeTriedAgain(String cause) {
        this.rig
                .server
                .stub("POST", AUTH + "register")
                .status(422)
                .body("""
                        {"error":{"code":"validation_failed","details":{"fields":{"base":["%s"]}}}}""".formatted(cause))
                .once();
        TokenSession session = this.rig.session("ada");
        assertThat(AuthFailures.isFinal(failureOf(session::token))).isFalse();
        assertThat(this.rig.accepts(session.token())).isTrue();
    }

    @Test
    void aRefusedLoginCanBeTriedAgain() {
        this.rig.server.newPlayer("ada", PASSWORD);
        TokenSession session = this.rig.session(AsobiCredentials.password("ada", PASSWORD));
        this.rig.refuse(AUTH + "login", 401, "auth.invalid_credentials", 1);
        assertBlamesTheDatabase(session::token);
        assertThat(this.rig.accepts(session.token())).isTrue();
    }

    @Test
    void aBotsOwnNameIsNotTakenForSomeoneElses() {
        this.rig.server.newPlayer("ada", PASSWORD);
        this.rig.refuse(AUTH + "login", 401, "auth.invalid_credentials", 2);
        assertBlamesTheDatabase(this.rig.session("ada")::token);
    }

    @Test
    void aRefusedRefreshKeepsItsToken() {
        TokenSession session = this.rig.session("ada");
        String first = session.token();
        this.rig.server.reset();
        this.rig.refuse(AUTH + "refresh", 401, "unauthenticated", 1);
        assertBlamesTheDatabase(() -> session.renew(first));
        session.renew(first);
        assertThat(this.rig.calls()).containsExactly("refresh", "health", "refresh");
    }

    @Test
    void aGivenTokenIsNotGivenUp() {
        TokenSession session = this.rig.session(AsobiCredentials.token("given"));
        assertBlamesTheDatabase(() -> session.renew(session.token()));
        assertThat(session.token()).isEqualTo("given");
    }

    @Test
    void aPlayerIsNotSignedOutWhileTheServerRemembersItsRefusal() {
        String token = this.rig.session("ada").token();
        TokenOwners owners = this.rig.context().owners();
        this.rig.server.stub("GET", WHOSE).status(401).always();
        assertBlamesTheDatabase(() -> owners.identify(token));
        this.rig.clock.advance(Duration.ofSeconds(4));
        assertThat(failureOf(() -> owners.identify(token)).code()).isEqualTo("database_unavailable");
        this.rig.clock.advance(Duration.ofMinutes(1));
        assertThat(failureOf(() -> owners.identify(token)).code()).isEqualTo(TokenOwners.INVALID_TOKEN);
    }

    @Test
    void aSlowRefusalIsRepeatedSinceTheStallMayJustHaveEnded() {
        int[] calls = {0};
        String result = this.rig.context().database().callChecking401(() -> {
            if (calls[0]++ == 0) {
                this.rig.clock.advance(Duration.ofSeconds(5));
                throw AuthFailures.tokenRefused();
            }
            return "admitted";
        });
        assertThat(result).isEqualTo("admitted");
    }

    @Test
    void aRefusalStandsWhenAGatewayHidesTheHealthRoute() {
        this.rig.server.stub("GET", "/health").status(404).body("<html>").always();
        assertThat(failureOf(this.rig.session(AsobiCredentials.password("ada", PASSWORD))::token)
                        .code())
                .isEqualTo("auth.invalid_credentials");
    }

    private void assertBlamesTheDatabase(Runnable call) {
        this.rig.server.stub("GET", "/health").body("""
                {"status":"healthy","dependencies":{"primary_db":{"status":"unhealthy"}}}""").once();
        AsobiException failure = failureOf(call);
        assertThat(failure.code()).isEqualTo("database_unavailable");
        assertThat(failure.status()).isEqualTo(HttpStatus.SERVICE_UNAVAILABLE);
        assertThat(AuthFailures.isFinal(failure)).isFalse();
    }
}
