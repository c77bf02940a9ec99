package dev.asobi.spring.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.asobi.spring.http.RecordedRoutes.Route;
import dev.asobi.spring.http.internal.AccessRefusal;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.test.HttpStub;
import dev.asobi.spring.test.ReceivedRequest;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.http.HttpStatusCode;
import tools.jackson.databind.JsonNode;

/** Makes each recorded request through the typed API, answers it as the real server did, and checks both ends. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HttpReplayTests {

    /** Recorded requests that the typed API cannot make, by file and line. */
    private static final Map<String, Set<Integer>> INEXPRESSIBLE = Map.ofEntries(
            Map.entry("chat-dm", Set.of(3, 15)), // an escaped colon; no fields
            Map.entry("economy", Set.of(6, 10)), // an ignored quantity; no listing
            Map.entry("friends", Set.of(6, 14)), // an unknown status; no friend
            Map.entry("groups", Set.of(4, 9)), // no name; a JSON type with no body
            Map.entry("iap", Set.of(2, 4, 5, 6, 7)), // no fields
            Map.entry("inventory", Set.of(7)), // no item
            Map.entry("matchmaker", Set.of(10, 11)), // no mode
            Map.entry(
                    "ops",
                    Set.of(
                            4, 5, 11, 14, 43, 48,
                            50)), // an escaped colon; no secret; an offset; a bad order; no confirmation
            Map.entry("players", Set.of(5, 11)), // an ignored username; no body
            Map.entry("rpc", Set.of(6, 7, 8)), // params that are no object
            Map.entry("saves", Set.of(5, 10, 14)), // a null version; no data
            Map.entry(
                    "storage",
                    Set.of(
                            2, 14, 15, 27, 32, 34, 38, 40, 41,
                            42)), // an ignored version; a bad permission; no value; keys spelt otherwise or too long
            Map.entry("worlds", Set.of(8))); // no mode

    /** Paths and methods that the recordings show the server not to have. */
    private static final Set<String> NO_ROUTE =
            Set.of("GET /nope", "PATCH /wallets", "OPTIONS /wallets", "DELETE /saves/main", "PUT /storage/keys_k1/a/b");

    /** What sign-in, {@code account()}, health and the socket call. */
    private static final String ELSEWHERE = "\\w+ /(auth/.*|players/me/erase|health|ready|live|ws)";

    private final HttpFixture fixture = new HttpFixture();

    private final RecordedRoutes routes = new RecordedRoutes(this.fixture.api(), this.fixture.ops());

    @AfterAll
    void stop() {
        this.fixture.close();
    }

    @Test
    void everyRecordedRouteHasAMethod() throws IOException {
        assertThat(ours().filter((exchange) -> this.routes.of(exchange).isEmpty())
                        .map(Exchange::route))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(NO_ROUTE.stream(), Stream.of("GET /nope")).toList());
    }

    @Test
    void everyRouteIsReplayed() throws IOException {
        Set<Route> replayed = expressible()
                .map((exchange) -> this.routes.of(exchange).orElseThrow())
                .collect(Collectors.toSet());
        assertThat(replayed).containsExactlyInAnyOrderElementsOf(this.routes.all());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("expressible")
    void replays(Exchange exchange) {
        this.fixture.server.reset();
        Route route = this.routes.of(exchange).orElseThrow();
        HttpStub stub = this.fixture.next().status(exchange.status());
        (exchange.reply().isNull()
                        ? stub
                        : stub.header("content-type", "application/json")
                                .body(exchange.reply().toString()))
                .always();
        if (exchange.status() >= 400) {
            assertThatExceptionOfType(AsobiException.class)
                    .isThrownBy(() -> route.call().apply(exchange))
                    .satisfies((ex) -> assertRefusal(ex, exchange));
        } else {
            Object value = route.call().apply(exchange);
            if (route.pointer() != null) {
                Mirrors.assertMirrors(value, exchange.reply().requiredAt(route.pointer()), "the reply");
            }
        }
        assertThat(this.fixture.requests()).singleElement().satisfies((request) -> assertRequest(request, exchange));
    }

    @Test
    void readsTheTotalsBesideTheMatchmakersQueues() throws IOException {
        this.fixture.server.reset();
        Exchange exchange = ours().filter((candidate) -> candidate.route().equals("GET /ops/matchmaker"))
                .findFirst()
                .orElseThrow();
        this.fixture.next().body(exchange.reply().toString()).once();
        Mirrors.assertMirrors(
                this.fixture.ops().matchmakerTotals(), exchange.reply().required("queue"), "queue");
    }

    private static void assertRequest(ReceivedRequest request, Exchange exchange) {
        assertThat(request.method()).isEqualTo(exchange.method());
        assertThat(request.path()).isEqualTo(exchange.path());
        Map<String, String> query = exchange.query();
        if (query.containsKey("sort")) {
            query.putIfAbsent("order", "asc");
        }
        assertThat(request.query()).isEqualTo(query);
        assertThat(request.headers())
                .containsEntry("accept", "application/json")
                .containsEntry(
                        "authorization", "Bearer " + (exchange.file().equals("ops") ? HttpFixture.SECRET : "token"));
        if (exchange.method().startsWith("P") || exchange.route().startsWith("DELETE /ops/ext/")) {
            assertThat(Exchange.JSON.readTree(request.body()))
                    .isEqualTo(exchange.body().isNull() ? Exchange.JSON.createObjectNode() : exchange.body());
            assertThat(request.headers()).containsEntry("content-type", "application/json");
        } else {
            assertThat(request.body()).isEmpty();
        }
    }

    private static void assertRefusal(AsobiException ex, Exchange exchange) {
        boolean rpc = exchange.reply().has("payload");
        JsonNode error = exchange.reply().at(rpc ? "/payload/error" : "/error");
        boolean opsCredential = exchange.path().startsWith("/api/v1/ops/") && exchange.status() == 403;
        Class<?> refusal = opsCredential ? AccessRefusal.class : AsobiException.class;
        assertThat(ex).isExactlyInstanceOf(rpc ? AsobiRpcException.class : refusal);
        assertThat(ex.status()).isEqualTo(HttpStatusCode.valueOf(exchange.status()));
        if (error.isMissingNode()) {
            assertThat(ex.code())
                    .isEqualTo(Map.of(401, "unauthenticated", 404, "http_404", 500, "internal")
                            .get(exchange.status()));
            assertThat(ex.details()).isEmpty();
        } else {
            assertThat(ex.code()).isEqualTo(error.required("code").stringValue());
            assertThat(ex.details()).isEqualTo(Exchange.JSON.treeToValue(error.required("details"), Map.class));
            String reason = error.at("/details/reason").stringValue("");
            boolean noSuchMode = reason.equals("not_found") || ex.code().endsWith("unknown_mode");
            String said = error.required("message").stringValue().replaceFirst("\\. See `details.*", ": ");
            assertThat(ex)
                    .hasMessageContainingAll(noSuchMode ? "no such mode" : said, reason)
                    .hasMessageNotContaining("See `");
        }
    }

    private Stream<Exchange> expressible() throws IOException {
        return ours().filter((exchange) -> !exchange.file().equals("probes") && !NO_ROUTE.contains(exchange.route()))
                .filter((exchange) ->
                        !INEXPRESSIBLE.getOrDefault(exchange.file(), Set.of()).contains(exchange.line()));
    }

    private static Stream<Exchange> ours() throws IOException {
        return Exchange.all().stream()
                .filter((exchange) -> !exchange.route().matches(ELSEWHERE)
                        && !Set.of("auth", "guest").contains(exchange.file()));
    }
}
