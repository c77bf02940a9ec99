package dev.asobi.spring.auth.internal;

import static dev.asobi.spring.auth.internal.AuthRig.PASSWORD;
import static dev.asobi.spring.auth.internal.AuthRig.failureOf;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.AsobiTokenStore.Key;
import dev.asobi.spring.auth.AsobiTokenStore.Tokens;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.support.internal.concurrent.Workers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class StoredTokensTests {

    @AutoClose
    private final AuthRig rig = new AuthRig();

    @TempDir
    Path directory;

    private AsobiTokenStore files;

    private Key key;

    @BeforeEach
    void useAStore() {
        this.files = AsobiTokenStore.directory(this.directory);
        this.rig.store = this.files;
        this.key = new Key(this.rig.server.url(), "password:ada");
    }

    @Test
    void aRestartNeedsNoCall() {
        for (AsobiCredentials credentials :
                List.of(AuthRig.account("ada"), AsobiCredentials.guest(GuestDevice.generate()))) {
            TokenSession before = this.rig.session(credentials);
            String token = before.token();
            SignIn who = requireNonNull(before.signIn());
            before.close();
            this.rig.server.reset();
            TokenSession after = this.rig.session(credentials);
            assertThat(after.token()).isEqualTo(token);
            assertThat(after.signIn()).isEqualTo(new SignIn(who.playerId(), who.username(), who.guest(), false));
            assertThat(this.rig.calls()).isEmpty();
        }
    }

    @Test
    void theCheckIsAStoredFormat() {
        this.files.save(this.key, new Tokens("p1", "ada", "ACCESS_1", "REFRESH_1", Instant.now(), "05adc9f8"));
        assertThat(this.rig.session("ada").token()).isEqualTo("ACCESS_1");
    }

    @Test
    void aWrongPasswordDoesNotGetTheStoredTokens() {
        String token = this.rig.session("ada").token();
        assertThat(failureOf(this.rig.session(AsobiCredentials.password("ada", "a-guess!"))::token)
                        .code())
                .isEqualTo("auth.invalid_credentials");
        assertThat(stored().accessToken()).isEqualTo(token);
    }

    @Test
    void tokensAreNeverSentToAnotherServer() {
        this.rig.session("ada").token();
        try (AuthRig other = new AuthRig()) {
            other.store = this.files;
            other.session("ada").token();
            assertThat(other.calls()).containsExactly("login", "register");
        }
    }

    @Test
    void oauthAndGivenTokensAreNotStored() {
        TokenSession oauth = this.rig.session(AsobiCredentials.oauth("google", "ada"));
        oauth.renew(oauth.token());
        this.rig.session(AsobiCredentials.token("given")).token();
        assertThat(this.directory).isEmptyDirectory();
    }

    @Test
    void oldTokensAreRefreshedInTheBackgroundByTheirAge() {
        String token = storeAged(Duration.ofMinutes(50));
        assertThat(this.rig.session("ada").token()).isEqualTo(token);
        this.rig.clock.advance(Duration.ofMinutes(5));
        this.rig.settle();
        assertThat(this.rig.calls()).containsExactly("refresh");
    }

    @Test
    void expiredTokensAreRefreshedAndKeptThroughAnOutage() {
        String token = storeAged(Duration.ofDays(200_000));
        this.rig.refuse(AuthRig.AUTH + "refresh", 502, "bad_gateway", 1);
        TokenSession session = this.rig.session("ada");
        failureOf(session::token);
        assertThat(stored().accessToken()).isEqualTo(token);
        assertThat(session.token()).isNotEqualTo(token).isEqualTo(stored().accessToken());
        assertThat(this.rig.calls()).containsExactly("refresh", "refresh");
    }

    @Test
    void revokedTokensCostOneSignIn() {
        storeAged(Duration.ofHours(2));
        this.rig.server.faults().expireAllTokens();
        assertThat(this.rig.session("ada").token()).isEqualTo(stored().accessToken());
        assertThat(this.rig.calls()).containsExactly("refresh", "health", "login");
    }

    @Test
    void rotatedTokensAreStoredBeforeAnyoneGetsThem() {
        Semaphore saves = new Semaphore(1);
        this.rig.store = new Relay((tokens) -> saves.acquireUninterruptibly());
        TokenSession session = this.rig.session("ada");
        CompletableFuture<String> renewed = session.renewAsync(session.token());
        await().until(saves::hasQueuedThreads);
        assertThat(renewed).isNotDone();
        assertThat(session.tokenAsync()).isNotDone();
        saves.release();
        assertThat(renewed.join()).isEqualTo(stored().accessToken());
    }

    @Test
    void aDamagedFileCostsOneSignInAndAWarning(CapturedOutput output) throws IOException {
        storeAged(Duration.ZERO);
        Path file = requireNonNull(this.directory.toFile().listFiles())[0].toPath();
        Files.writeString(file, Files.readString(file).substring(0, 200));
        assertThat(this.rig.session("ada").token())
                .isEqualTo(this.rig.session("ada").token());
        assertThat(this.rig.calls()).containsExactly("login");
        assertThat(output).containsOnlyOnce("WARN").contains(file.toString());
    }

    @Test
    void aStoreThatQuotesTokensInItsErrorLeaksNone(CapturedOutput output) {
        this.rig.store = new Relay((tokens) -> {
            throw new IllegalStateException("Cannot insert " + tokens.accessToken() + ", " + tokens.refreshToken());
        });
        assertThat(this.rig.accepts(this.rig.session("ada").token())).isTrue();
        assertThat(output).contains("Cannot insert ***, ***");
    }

    @Test
    void aBrokenStoreStopsNoSignInAndFloodsNoLog(CapturedOutput output) throws IOException {
        this.rig.store = AsobiTokenStore.directory(Files.createFile(this.directory.resolve("not-a-directory")));
        AuthContext context = this.rig.context();
        for (int i = 0; i < 20; i++) {
            AsobiCredentials bot =
                    AsobiCredentials.password("bot" + i, PASSWORD).orRegister();
            new TokenSession("bot", () -> bot, false, context).token();
        }
        assertThat(this.rig.server.state().registrations()).isEqualTo(20);
        assertThat(output.getAll().lines().filter((line) -> line.contains("WARN")))
                .satisfiesExactly(
                        (line) -> assertThat(line).contains("could not load"),
                        (line) -> assertThat(line).contains("could not save"));
    }

    @Test
    void aStoreThatHangsStopsNoSignInAndIsUsedAgainOnceItAnswers(CapturedOutput output) {
        CompletableFuture<Void> answering = new CompletableFuture<>();
        AtomicInteger calls = new AtomicInteger();
        this.rig.store = new Relay((tokens) -> {
            calls.incrementAndGet();
            answering.join();
        });
        this.rig.timeout = Duration.ofSeconds(2);
        AuthContext context = this.rig.context();
        try {
            List<CompletableFuture<String>> tokens = IntStream.range(0, 60)
                    .mapToObj((i) -> new TokenSession("bot", () -> AuthRig.account("bot" + i), false, context))
                    .map(TokenSession::tokenAsync)
                    .toList();
            assertThat(CompletableFuture.allOf(tokens.toArray(CompletableFuture[]::new)))
                    .succeedsWithin(Duration.ofSeconds(30));
            assertThat(calls).hasValueLessThanOrEqualTo(Workers.SIGN_IN_THREADS);
            assertThat(output).contains("could not save", "has not answered within 1000 ms");
        } finally {
            answering.complete(null);
        }
        this.rig.settle();
        String token = new TokenSession("ada", () -> AuthRig.account("ada"), false, context).token();
        assertThat(stored().accessToken()).isEqualTo(token);
    }

    @Test
    void aSaveThatLandsLateIsNotTakenForAnotherReplicasNewerTokens() {
        CompletableFuture<Void> answering = new CompletableFuture<>();
        this.rig.store = new Relay((tokens) -> answering.join());
        this.rig.timeout = Duration.ofSeconds(2);
        TokenSession session = this.rig.session("ada");
        String first;
        String second;
        try {
            first = session.tokenAsync().orTimeout(30, TimeUnit.SECONDS).join();
            second = session.renewAsync(first).orTimeout(30, TimeUnit.SECONDS).join();
        } finally {
            answering.complete(null);
        }
        this.rig.settle();
        assertThat(stored().accessToken()).isEqualTo(first);
        assertThat(session.renew(second)).isNotIn(first, second);
    }

    private String storeAged(Duration age) {
        TokenSession session = this.rig.session("ada");
        session.token();
        session.close();
        Tokens now = stored();
        this.files.save(
                this.key,
                new Tokens(
                        now.playerId(),
                        now.username(),
                        now.accessToken(),
                        now.refreshToken(),
                        now.issuedAt().minus(age),
                        now.check()));
        this.rig.server.reset();
        return now.accessToken();
    }

    private Tokens stored() {
        return this.files.load(this.key).orElseThrow();
    }

    /** The file store, with a step before each save. */
    private final class Relay implements AsobiTokenStore {

        private final Consumer<Tokens> beforeSave;

        Relay(Consumer<Tokens> beforeSave) {
            this.beforeSave = beforeSave;
        }

        @Override
        public Optional<Tokens> load(Key whose) {
            return StoredTokensTests.this.files.load(whose);
        }

        @Override
        public void save(Key whose, Tokens tokens) {
            this.beforeSave.accept(tokens);
            StoredTokensTests.this.files.save(whose, tokens);
        }

        @Override
        public void delete(Key whose) {
            StoredTokensTests.this.files.delete(whose);
        }
    }
}
