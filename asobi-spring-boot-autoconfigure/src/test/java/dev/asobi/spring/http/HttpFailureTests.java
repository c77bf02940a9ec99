package dev.asobi.spring.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter.Priority;
import dev.asobi.spring.test.ReceivedRequest;
import dev.asobi.spring.test.RpcCall;
import dev.asobi.spring.test.TestPlayer;
import io.micrometer.observation.ObservationRegistry;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatusCode;

class HttpFailureTests {

    private static final String NO_WALLETS = "{\"wallets\":[]}";

    private static final Duration BRIEF = Duration.ofMillis(400);

    @AutoClose
    private final HttpFixture fixture = new HttpFixture();

    private final AsobiApi api = this.fixture.api();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            401 |                                          | unauthenticated
            405 |                                          | http_405
            500 |                                          | internal
            500 | {"message":"undefined","stacktrace":[]}  | internal
            404 | {"message":[82,101]}                     | http_404
            400 | {"error":"invalid_token"}                | invalid_token
            502 | {"error":"Bad Gateway"}                  | http_502
            502 | <html><h1>502 Bad Gateway</h1></html>    | http_502
            503 | upstream connect error                   | http_503
            400 | {"error":{"code":7,"details":[1]}}       | http_400
            400 | [1,2]                                    | http_400
            302 |                                          | http_302
            """)
    void anyRefusalHasACodeAndAStatusAndIsSentOnce(int status, @Nullable String body, String code) {
        this.fixture
                .next()
                .status(status)
                .header("location", this.fixture.server.url() + "/ready")
                .body((body != null) ? body : "")
                .always();
        AsobiException ex = failureOf(() -> this.api.economy().wallets());
        assertThat(ex.code()).isEqualTo(code);
        assertThat(ex.status()).isEqualTo(HttpStatusCode.valueOf(status));
        assertThat(ex).hasMessageContaining("GET /api/v1/wallets");
        assertThat(this.fixture.requests()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "<html>Sign in to the network</html>"})
    void aSuccessThatIsNotTheServersIsAMismatch(String body) {
        this.fixture.next().header("content-type", "text/html").body(body).always();
        assertThat(failureOf(() -> this.api.economy().wallets()).code()).isEqualTo("payload_mismatch");
        assertThat(failureOf(() -> this.api.groups().join("g")).code()).isEqualTo("payload_mismatch");
        assertThat(failureOf(() -> this.api.rpc("quests.claim", Map.of())).code())
                .isEqualTo("payload_mismatch");
        assertThat(failureOf(() -> this.fixture.ops().stats()).code()).isEqualTo("payload_mismatch");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            world.create_failed     | The world could not be created. See `details.reason`. | {"reason":"not_found"}       | (not_found): The server has no such mode
            world.create_failed     | The world could not be created. See `details.reason`. | {"reason":"wrong_mode_type"} | : The world could not be created: wrong_mode_type
            matchmaker.unknown_mode | No game mode is configured under this name.           | {}                           | : The server has no such mode
            auth.provider_rejected  | The provider rejected the token.                      | {"reason":"expired"}         | (expired): The provider rejected the token.
            validation_failed       | One or more fields are invalid. See `details`.        | {"name":["short"]}           | : One or more fields are invalid: {name=[short]}
            """)
    void aRefusalsMessageGivesItsReason(String code, String said, String details, String ending) {
        this.fixture
                .next()
                .status(400)
                .body("{\"error\":{\"code\":\"%s\",\"message\":\"%s\",\"details\":%s}}".formatted(code, said, details))
                .once();

        assertThat(failureOf(() -> this.api.economy().wallets()))
                .hasMessageContaining("400 " + code)
                .hasMessageEndingWith(ending);
    }

    @Test
    void aNumberThatJsonLacksIsRefusedBeforeAnythingIsSent() {
        Map<String, Object> broken = Map.of("speed", Double.NaN);
        List<Runnable> calls = List.of(
                () -> this.api.rpc("quests.claim", broken),
                () -> this.api.saves().put("slot", broken),
                () -> this.api.storage().put("c", "k", List.of(broken)),
                () -> this.fixture.ops().action(HttpMethod.POST, "quests", "grant", broken),
                () -> this.fixture.ops().action(HttpMethod.GET, "quests", "list", broken));

        assertThat(calls)
                .allSatisfy((call) -> assertThat(failureOf(call))
                        .hasMessageContaining("speed' is NaN")
                        .hasFieldOrPropertyWithValue("code", "invalid_payload"));
        assertThat(this.fixture.requests()).isEmpty();
    }

    @Test
    void aRefusedTokenIsRenewedOnceAndTheBodySentAgain() {
        this.fixture.next().status(401).always();
        AsobiApi api = this.fixture.http.api(HttpFixture.tokens("first", "second", "third"));
        assertThat(failureOf(() -> api.friends().request("bo")).code()).isEqualTo("unauthenticated");
        assertThat(this.fixture.requests())
                .extracting((request) -> request.headers().get("authorization"), ReceivedRequest::body)
                .containsExactly(
                        tuple("Bearer first", "{\"friend_id\":\"bo\"}"),
                        tuple("Bearer second", "{\"friend_id\":\"bo\"}"));
    }

    @Test
    void aRenewedTokenGetsTheAnswer() {
        TestPlayer player = this.fixture.server.newPlayer();
        AsobiApi api = this.fixture.http.api(HttpFixture.tokens("stale", player.accessToken()));
        assertThat(api.players().get(player.id()).username()).isEqualTo(player.username());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            429 | {"error":{"code":"rate_limited","details":{"retry_after":0}}}
            429 | <html>Too Many Requests</html>
            503 | {"type":"rpc.error","payload":{"error":{"code":"not_ready"}}}
            """)
    void whatTheServerDidNotRunIsSentAgain(int status, String body) {
        this.fixture.next().status(status).body(body).times(2);
        this.fixture.server.rpc("quests.echo", RpcCall::params);
        AsobiApi api = this.fixture.http.api(
                HttpFixture.tokens(this.fixture.server.newPlayer().accessToken()));
        assertThat(api.rpc("quests.echo", Map.of("n", 1), new ParameterizedTypeReference<Map<String, Integer>>() {}))
                .isEqualTo(Map.of("n", 1));
        assertThat(this.fixture.requests()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            429 | {"type":"rpc.error","payload":{"error":{"code":"rate_limited"}}}    | rate_limited
            401 | {"type":"rpc.error","payload":{"error":{"code":"unauthenticated"}}} | unauthenticated
            401 | {"error":{"code":"auth.provider_rejected"}}                         | auth.provider_rejected
            429 | {"error":{"code":"world.player_limit_reached"}}                     | world.player_limit_reached
            """)
    void aHandlersOwnRefusalIsNeverSentAgain(int status, String body, String code) {
        this.fixture.next().status(status).body(body).always();
        AsobiApi api = this.fixture.http.api(HttpFixture.tokens("first", "second"));
        assertThat(failureOf(() -> api.rpc("quests.claim", Map.of())).code()).isEqualTo(code);
        assertThat(this.fixture.requests()).hasSize(1);
    }

    @Test
    void aRateLimitThatOutlastsTheTimeoutIsReported() {
        this.fixture.next().body(NO_WALLETS).once();
        this.api.economy().wallets();
        this.fixture.next().status(429).always();
        try (AsobiHttp http =
                this.fixture.client(this.fixture.server.url(), Duration.ofSeconds(1), ObservationRegistry.NOOP)) {
            assertThat(failureOf(() -> http.api(HttpFixture.tokens("token"))
                                    .economy()
                                    .wallets())
                            .code())
                    .isEqualTo("rate_limited");
        }
    }

    @Test
    void aDelayLongerThanTheTimeoutIsNotWaitedFor() {
        this.fixture.next().status(429).header("retry-after", "60").always();
        assertThat(AsobiHttp.retryAfter(failureOf(() -> this.api.economy().wallets())))
                .isEqualTo(Duration.ofMinutes(1));
        assertThat(this.fixture.requests()).hasSize(1);
        assertThat(AsobiHttp.retryAfter(new AsobiException("internal", "none named")))
                .isZero();
    }

    @Test
    void aCallThatGetsNoTurnWasNotSent() {
        RateLimiter pacer = this.fixture.pacer(0.01);
        pacer.acquire(Priority.NORMAL).join();
        try (AsobiHttp http = this.fixture.client(
                this.fixture.server.url(), this.fixture.json, BRIEF, ObservationRegistry.NOOP, pacer)) {
            assertThat(failureOf(() ->
                            http.api(HttpFixture.tokens("token")).economy().wallets()))
                    .isInstanceOfSatisfying(
                            AsobiTimeoutException.class,
                            (ex) -> assertThat(ex.mayHaveRun()).isFalse())
                    .hasMessageContaining("asobi.limits.requests");
        }
        assertThat(this.fixture.requests()).isEmpty();
    }

    @Test
    void aCallToAStoppedServerOrThroughAClosedClientDidNotRun() {
        this.fixture.server.stop();
        assertThat(failureOf(() -> this.api.economy().wallets()))
                .isInstanceOfSatisfying(
                        AsobiConnectionException.class,
                        (ex) -> assertThat(ex.mayHaveRun()).isFalse());
        this.fixture.http.close();
        assertThat(failureOf(() -> this.api.economy().wallets()))
                .isInstanceOfSatisfying(
                        AsobiConnectionException.class,
                        (ex) -> assertThat(ex.mayHaveRun()).isFalse())
                .hasMessageContaining("closed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\n{"})
    void aReplyThatStallsTimesOutAndMayHaveRun(String start) throws Exception {
        assertThat(againstServerThatSends(start, false))
                .isInstanceOfSatisfying(
                        AsobiTimeoutException.class,
                        (ex) -> assertThat(ex.mayHaveRun()).isTrue());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\n{"})
    void aReplyThatIsCutMayHaveRun(String start) throws Exception {
        assertThat(againstServerThatSends(start, true))
                .isInstanceOfSatisfying(
                        AsobiConnectionException.class,
                        (ex) -> assertThat(ex.mayHaveRun()).isTrue());
    }

    @Test
    void aTokenThatNoHeaderCanCarryIsNotQuoted() {
        AsobiException ex = failureOf(() ->
                this.fixture.http.api(HttpFixture.tokens("hunter2\n")).economy().wallets());
        assertThat(ex)
                .hasMessageContaining("line break")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    /** Accepts one connection only, so a second attempt would show as a timeout. */
    private AsobiException againstServerThatSends(String start, boolean cut) throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 5, InetAddress.getByName("127.0.0.1"));
                AsobiHttp http = this.fixture.client(
                        "http://127.0.0.1:" + listener.getLocalPort(),
                        Duration.ofSeconds(cut ? 10 : 1),
                        ObservationRegistry.NOOP)) {
            CompletableFuture<AsobiException> failure = CompletableFuture.supplyAsync(
                    () -> failureOf(() -> http.api(HttpFixture.tokens("token")).rpc("quests.claim", Map.of())));
            try (Socket socket = listener.accept()) {
                assertThat(socket.getInputStream().read()).isEqualTo('P');
                socket.getOutputStream().write(start.getBytes(StandardCharsets.US_ASCII));
                if (cut) {
                    socket.shutdownOutput();
                }
                return failure.get(20, TimeUnit.SECONDS);
            }
        }
    }

    private static AsobiException failureOf(Runnable call) {
        return assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(call::run)
                .actual();
    }
}
