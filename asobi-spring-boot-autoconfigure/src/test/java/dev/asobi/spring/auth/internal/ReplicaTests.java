package dev.asobi.spring.auth.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.AsobiTokenStore.Key;
import dev.asobi.spring.auth.AsobiTokenStore.Tokens;
import dev.asobi.spring.test.ReceivedRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Two processes with one identity and one store. {@link PostgresReplicaTests} runs the same on PostgreSQL. */
class ReplicaTests {

    @AutoClose
    private final AuthRig rig = new AuthRig();

    private final DataSource database = database();

    private final AsobiTokenStore store = AsobiTokenStore.jdbc(this.database);

    private final Key key = new Key(this.rig.server.url(), "password:ada");

    DataSource database() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }

    @Test
    void aRowHoldsItsTokensAndIsClaimedOnce() {
        Tokens tokens =
                new Tokens("p1", "ada", "A1", "R1", Instant.parse("2026-01-02T03:04:05.123456789Z"), "05adc9f8");
        this.store.save(this.key, tokens);
        this.store.delete(this.key, "R0");
        assertThat(this.store.load(this.key)).contains(tokens);
        assertThat(this.store.load(new Key(this.key.server(), "password:Ada"))).isEmpty();
        assertThat(Stream.of("R0", "R1", "R1").map((token) -> this.store.claim(this.key, token)))
                .containsExactly(false, true, false);
        JdbcClient.create(this.database)
                .sql("UPDATE asobi_tokens SET format_version = 2 WHERE server_url = ?")
                .param(this.key.server())
                .update();
        assertThatIllegalStateException()
                .isThrownBy(() -> this.store.load(this.key))
                .withMessageContaining("newer release");
        this.store.delete(this.key, "R1");
        assertThat(this.store.load(this.key)).isEmpty();
    }

    @Test
    void anyStoreIsReadAgainAndNoNewerTokenIsDeleted(@TempDir Path directory) {
        for (AsobiTokenStore shared : List.of(this.store, AsobiTokenStore.directory(directory))) {
            this.rig.store = shared;
            TokenSession one = this.rig.session("ada");
            TokenSession two = this.rig.session("ada");
            String first = one.token();
            assertThat(two.token()).isEqualTo(first);
            this.rig.server.reset();
            String second = one.renew(first);
            assertThat(two.renew(first)).isEqualTo(second);
            String third = two.renew(second);
            assertThat(this.rig.calls()).containsExactly("refresh", "refresh");
            one.account().logOut();
            assertThat(shared.load(this.key)).map(Tokens::accessToken).contains(third);
        }
    }

    @Test
    void replicasThatRefreshAtOnceSendEachRefreshTokenOnce() {
        List<TokenSession> replicas = Stream.generate(this::replica).limit(4).toList();
        replicas.forEach(TokenSession::token);
        for (int round = 0; round < 8; round++) {
            List<String> held = replicas.stream().map(TokenSession::token).toList();
            List<CompletableFuture<String>> renewed = IntStream.range(0, 4)
                    .mapToObj((i) -> replicas.get(i).renewAsync(held.get(i)))
                    .toList();
            assertThat(renewed.stream().map(CompletableFuture::join)).allMatch(this.rig::accepts);
        }
        assertThat(this.rig.server.traffic().requests())
                .filteredOn((request) -> request.path().endsWith("/refresh"))
                .extracting(ReceivedRequest::body)
                .isNotEmpty()
                .doesNotHaveDuplicates();
    }

    @Test
    void aReplicaThatDiedWhileRefreshingCostsOneSignIn() {
        TokenSession survivor = replica();
        String token = survivor.token();
        assertThat(this.store.claim(
                        this.key, this.store.load(this.key).orElseThrow().refreshToken()))
                .isTrue();
        this.rig.server.reset();
        CompletableFuture<String> renewed = survivor.renewAsync(token);
        await().pollInterval(Duration.ofMillis(10)).until(() -> {
            this.rig.clock.advance(Duration.ofMillis(500));
            return renewed.isDone();
        });
        assertThat(renewed.join()).isNotEqualTo(token);
        assertThat(this.rig.calls()).containsExactly("login");
    }

    @Test
    void theReplicaThatClaimedATokenMaySendItAgain() {
        TokenSession session = replica();
        String token = session.token();
        this.rig.server.reset();
        this.rig.refuse(AuthRig.AUTH + "refresh", 502, "bad_gateway", 1);
        AuthRig.failureOf(() -> session.renew(token));
        assertThat(session.renew(token)).isNotEqualTo(token);
        assertThat(this.rig.calls()).containsExactly("refresh", "refresh");
    }

    private TokenSession replica() {
        this.rig.store = AsobiTokenStore.jdbc(this.database);
        return this.rig.session("ada");
    }
}
