package dev.asobi.spring.auth.internal;

import static dev.asobi.spring.auth.internal.AuthRig.AUTH;
import static dev.asobi.spring.auth.internal.AuthRig.PASSWORD;
import static dev.asobi.spring.auth.internal.AuthRig.failureOf;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.autoconfigure.internal.server.AsobiRuntimeHints;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.TestPlayer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.util.Assert;

@ExtendWith(OutputCaptureExtension.class)
class SignInTests {

    @AutoClose
    private final AuthRig rig = new AuthRig();

    @Test
    void logsInOnceAndHoldsTheToken() {
        TestPlayer ada = this.rig.server.newPlayer("ada", PASSWORD);
        TokenSession session = this.rig.session("ada");
        assertThat(session.signIn()).isNull();
        String token = session.token();
        assertThat(session.tokenAsync()).isCompletedWithValue(token);
        assertThat(session.signIn()).isEqualTo(new SignIn(ada.id(), "ada", false, false));
        assertThat(this.rig.calls()).containsExactly("login");
        assertThat(this.rig.accepts(token)).isTrue();
    }

    @Test
    void registersWhenTheLoginIsRefused() {
        TokenSession session =
                this.rig.session(AsobiCredentials.password("ada", PASSWORD).orRegister("Ada Ö"));
        session.token();
        assertThat(this.rig.calls()).containsExactly("login", "register");
        assertThat(this.rig
                        .server
                        .traffic()
                        .awaitRequest("POST", AUTH + "register")
                        .json()
                        .path("display_name")
                        .stringValue())
                .isEqualTo("Ada Ö");
        assertThat(session.signIn())
                .isEqualTo(new SignIn(this.rig.server.state().playerId("ada").orElseThrow(), "ada", false, true));
    }

    @Test
    void logsInWhenAnotherInstanceRegisteredFirst() {
        this.rig.server.newPlayer("ada", PASSWORD);
        this.rig.refuse(AUTH + "login", 401, "auth.invalid_credentials", 1);
        this.rig.session("ada").token();
        assertThat(this.rig.calls()).containsExactly("login", "register", "login");
    }

    @Test
    void aGuestAndAnOAuthPlayerAreCreatedOnce(@TempDir Path directory) {
        for (AsobiCredentials credentials : List.of(
                AsobiCredentials.guest(GuestDeviceStore.file(directory.resolve("device"))),
                AsobiCredentials.guest(GuestDevice.generate()),
                AsobiCredentials.oauth("google", "ada"))) {
            TokenSession first = this.rig.session(credentials);
            TokenSession second = this.rig.session(credentials);
            first.token();
            second.token();
            SignIn created = requireNonNull(first.signIn());
            assertThat(created.created()).isTrue();
            assertThat(second.signIn())
                    .isEqualTo(new SignIn(
                            created.playerId(),
                            created.username(),
                            !(credentials instanceof AsobiCredentials.OAuth),
                            false));
        }
    }

    @Test
    void aGivenTokenIsUsedAsItIsUntilRefused() {
        TokenSession session = this.rig.session(AsobiCredentials.token("given"));
        assertThat(session.token()).isEqualTo("given");
        this.rig.clock.advance(Duration.ofDays(1));
        assertThat(session.token()).isEqualTo("given");
        assertFinal(() -> session.renew("given"), "auth.token_refused");
        assertThat(this.rig.calls()).containsExactly("health");
    }

    @Test
    void theProviderIsAskedAtEachSignInOnABlockingThread() {
        List<String> threads = new CopyOnWriteArrayList<>();
        TokenSession session = new TokenSession(
                "test",
                () -> {
                    threads.add(Thread.currentThread().getName());
                    return AsobiCredentials.token("token-" + threads.size());
                },
                false,
                this.rig.context());
        assertThat(session.renew(session.token())).isEqualTo("token-2");
        assertThat(threads).hasSize(2).allMatch((name) -> name.startsWith("blocking-"));
    }

    @Test
    void aProviderThatThrowsCanBeTriedAgain() {
        AtomicBoolean sealed = new AtomicBoolean(true);
        TokenSession session = new TokenSession(
                "test",
                () -> {
                    Assert.state(!sealed.getAndSet(false), "The vault is sealed");
                    return AuthRig.account("ada");
                },
                false,
                this.rig.context());
        AsobiException failure = failureOf(session::token);
        assertThat(failure).hasMessageContaining("The vault is sealed").matches((ex) -> !AuthFailures.isFinal(ex));
        assertThat(this.rig.accepts(session.token())).isTrue();
    }

    @Test
    void refusalsThatARetryCannotHelpAreFinal(@TempDir Path directory) throws IOException {
        this.rig.server.newPlayer("ada", "someone-elses");
        assertFinal(this.rig.session(AsobiCredentials.password("ada", PASSWORD))::token, "auth.invalid_credentials");
        assertThat(assertFinal(this.rig.session("ada")::token, "auth.username_taken"))
                .hasMessageContainingAll("'ada'", "someone else", "password or secret has changed");
        assertThat(assertFinal(this.rig.session("a b")::token, "validation_failed"))
                .hasMessageContaining("username");
        assertFinal(this.rig.session(AsobiCredentials.oauth("google", "invalid"))::token, "auth.provider_rejected");
        Path damaged = Files.writeString(directory.resolve("device"), "{");
        assertFinal(
                this.rig.session(AsobiCredentials.guest(GuestDeviceStore.file(damaged)))::token,
                "guest.device_file_unusable");
        try (AuthRig noGuests = new AuthRig(EmbeddedAsobiServer.builder().guestSignIn(false))) {
            assertFinal(noGuests.session(AsobiCredentials.guest(GuestDevice.generate()))::token, "guest.disabled");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            500 | {"error":{"code":"auth.token_issue_failed"}}
            503 | {"error":{"code":"guest.capacity_reached"}}
            409 | {"error":{"code":"auth.already_registering"}}
            401 | {"error":{"code":"auth.provider_rejected","details":{"reason":"steam_api_unavailable"}}}
            404 | <html>default backend</html>
            200 | <html>maintenance</html>
            200 | {"player_id":"p"}
            200 | ''
            """)
    void otherFailuresCanBeTriedAgain(int status, String body) {
        this.rig.server.stub("POST", AUTH + "login").status(status).body(body).once();
        TokenSession session = this.rig.session("ada");
        assertThat(AuthFailures.isFinal(failureOf(session::token))).isFalse();
        assertThat(this.rig.accepts(session.token())).isTrue();
    }

    @Test
    void aRefusalForRateGoesBackInLineQuietly(CapturedOutput output) {
        this.rig.refuse(AUTH + "login", 429, "rate_limited", 1);
        this.rig.refuse(AUTH + "register", 429, "rate_limited", 2);
        this.rig.session("ada").token();
        assertThat(this.rig.calls()).containsExactly("login", "login", "register", "register", "register");
        assertThat(output).doesNotContain("WARN");
    }

    @Test
    void oneCallerGivingUpDoesNotDisturbAnother() {
        this.rig.server.faults().goSilent();
        TokenSession session = this.rig.session("ada");
        CompletableFuture<String> patient = session.tokenAsync();
        session.tokenAsync().cancel(true);
        this.rig.server.faults().resume();
        assertThat(patient).succeedsWithin(this.rig.timeout);
    }

    @Test
    void secretsReachNeitherLogsNorExceptions(CapturedOutput output, @TempDir Path directory) {
        ch.qos.logback.classic.Logger root =
                (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        ch.qos.logback.classic.Level level = root.getLevel();
        root.setLevel(ch.qos.logback.classic.Level.TRACE);
        try {
            this.rig.store = AsobiTokenStore.directory(directory);
            GuestDevice device = GuestDevice.generate();
            TokenSession session = this.rig.session(AsobiCredentials.guest(device));
            String first = session.token();
            String second = session.renew(first);
            session.account().upgrade("ada", PASSWORD);
            this.rig
                    .server
                    .stub("POST", AUTH + "refresh")
                    .body("{\"access_token\":hush}")
                    .once();
            Logger log = LoggerFactory.getLogger(getClass());
            log.info("Mangled", failureOf(() -> session.renew(session.token())));
            log.info(
                    "Wrong",
                    failureOf(this.rig.session(
                            AsobiCredentials.password("ada", "hush-hush").orRegister())::token));
            log.info("Rejected", failureOf(() -> session.account().link("google", "invalid-hush")));
            String refreshToken = this.rig
                    .server
                    .traffic()
                    .awaitRequest("POST", AUTH + "refresh")
                    .json()
                    .path("refresh_token")
                    .stringValue();
            assertThat(output)
                    .contains("DEBUG", "Mangled")
                    .doesNotContain(device.secret(), first, second, refreshToken, PASSWORD, "hush");
        } finally {
            root.setLevel(level);
        }
    }

    @Test
    void theJsonRecordsHaveRuntimeHints() {
        RuntimeHints hints = new RuntimeHints();
        new AsobiRuntimeHints().registerHints(hints, null);
        assertThat(AuthApi.class.getDeclaredClasses())
                .isNotEmpty()
                .allSatisfy(
                        (type) -> assertThat(RuntimeHintsPredicates.reflection().onType(type))
                                .accepts(hints));
    }

    private static AsobiException assertFinal(Runnable call, String code) {
        AsobiException failure = failureOf(call);
        assertThat(failure.code()).isEqualTo(code);
        assertThat(AuthFailures.isFinal(new CompletionException(failure))).isTrue();
        return failure;
    }
}
