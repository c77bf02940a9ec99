package dev.asobi.spring.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.extension.AsobiExtension;
import dev.asobi.spring.extension.AsobiExtensions;
import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.ops.AsobiOperatorProvider;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.ops.WithOps;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ReceivedRequest;
import dev.asobi.spring.test.TestPlayer;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.server.resource.introspection.BadOpaqueTokenException;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.PostExchange;
import reactor.core.publisher.Mono;

@ExtendWith(OutputCaptureExtension.class)
class ActingForAPlayerTests {

    @RegisterExtension
    private final Clients clients =
            new Clients((builder) -> builder.addressLimits(false).opsSecret("sesame"));

    @Test
    void aTokenIsIdentifiedOverHttpOnce() {
        TestPlayer ada = server().newPlayer();
        AsobiClientFactory factory = factory();
        assertThat(factory.identify(ada.accessToken())).isEqualTo(ada.id());
        assertThat(factory.as(ada.accessToken()).playerId()).isEqualTo(ada.id());
        assertThat(new AsobiTokenIntrospector(factory)
                        .introspect(ada.accessToken())
                        .getName())
                .isEqualTo(ada.id());
        assertThat(server().traffic().requests())
                .singleElement()
                .extracting(ReceivedRequest::path)
                .asString()
                .endsWith("/history");
    }

    @Test
    void aBadTokenIsAQuietRefusal(CapturedOutput output) {
        AsobiClientFactory factory = factory();
        for (String token : List.of("nonsense", "", "Bearer abc", "a\nb", "é", "x".repeat(10_000))) {
            assertThat(codeOf(() -> factory.identify(token))).isEqualTo("auth.invalid_token");
            assertThat(codeOf(() -> factory.as(token)
                            .api()
                            .players()
                            .get(UUID.randomUUID().toString())))
                    .isEqualTo("auth.invalid_token");
            assertThatExceptionOfType(BadOpaqueTokenException.class)
                    .isThrownBy(() -> new AsobiTokenIntrospector(factory).introspect(token));
        }
        assertThat(output).doesNotContain("WARN", "ERROR");
    }

    @Test
    void aTokenThatACallFindsRevokedIsForgotten() {
        TestPlayer ada = server().newPlayer();
        AsobiClientFactory factory = factory();
        factory.identify(ada.accessToken());
        server().faults().expireAllTokens();
        assertThat(codeOf(() -> factory.as(ada.accessToken()).api().players().get(ada.id())))
                .isEqualTo("auth.invalid_token");
        assertThat(codeOf(() -> factory.identify(ada.accessToken()))).isEqualTo("auth.invalid_token");
    }

    @Test
    void neitherAGatewayNorAnOutageMakesATokenBad() {
        String token = server().newPlayer().accessToken();
        AsobiTokenIntrospector introspector = new AsobiTokenIntrospector(factory());
        server().stub((request) -> true)
                .status(401)
                .json(Map.of("message", "No API key"))
                .once();
        assertThatThrownBy(() -> introspector.introspect(token))
                .hasFieldOrPropertyWithValue("error.httpStatus", HttpStatus.SERVICE_UNAVAILABLE);
        server().stop();
        assertThatThrownBy(() -> introspector.introspect(token))
                .hasFieldOrPropertyWithValue("error.httpStatus", HttpStatus.SERVICE_UNAVAILABLE);
    }

    @Test
    void aFutureOutlivesTheCallThatMadeIt() {
        TestPlayer ada = server().newPlayer();
        server().rpc("quests.whoami", (call) -> Map.of("id", call.playerId()));
        assertThat(AsobiExtensions.bind(Quests.class, factory().as(ada.accessToken()))
                        .whoami()
                        .join())
                .containsEntry("id", ada.id());
    }

    @Test
    void anExtensionsOwnRoutesAreSignedInAndBoundAsTheGames() {
        TestPlayer ada = server().newPlayer();
        AsobiApi api = factory().as(ada.accessToken()).api();
        server().stub("POST", "/api/v1/quests/board/a%2Fb")
                .json(Map.of("quest_key", "undefined"))
                .always();
        server().stub((request) -> true)
                .status(429)
                .json(Map.of("error", Map.of("code", "rate_limited")))
                .once();
        Board board = api.routes(Board.class);
        assertThat(board + " " + api.saves()).contains("Board", "SavesApi");
        assertThat(board.pin("a/b", "x&y", new Pin("first"))).isEqualTo(new Pin("undefined"));
        assertThat(server().traffic().requests()).hasSize(2).allSatisfy((request) -> {
            assertThat(request.headers().get("authorization")).isEqualTo("Bearer " + ada.accessToken());
            assertThat(request.query()).containsOnly(Map.entry("note", "x&y"));
            assertThat(request.body()).isEqualTo("{\"quest_key\":\"first\"}");
        });
        assertThatIllegalArgumentException()
                .isThrownBy(() -> board.at(URI.create("http://localhost:" + server().port() + "/")))
                .withMessageContaining("must begin with");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> api.routes(Quests.class))
                .withMessageContaining("whoami needs @GetExchange");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> api.routes(ReactiveBoard.class))
                .withMessageContaining("not a Mono");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ada@example.com | ada@example.com
            Lovelace, Ada   | Lovelace%2C Ada
            Zoë 100%        | Zo%C3%AB 100%25
            éééééééééééé    | %C3%A9%C3%A9%C3%A9%C3%A9%C3%A9%C3%A9%C3%A9%C3%A9%C3%A9%C3%A9
            """)
    void thePrincipalIsTheOperatorInAFormThatTheServerKeeps(String name, String sent) {
        AsobiOps ops = this.clients
                .start(List.of(WithOps.class), "asobi.ops.secret=sesame")
                .getBean(AsobiOps.class);
        ops.stats();
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(name, "", "ADMIN"));
        try {
            ops.stats();
        } finally {
            SecurityContextHolder.clearContext();
        }
        assertThat(header("x-asobi-operator")).containsExactly(null, sent);
    }

    @Test
    void beansSupplyTheOperatorAndMintedTokens() {
        Iterator<String> minted = List.of("sesame", "expired").iterator();
        AsobiOps ops = this.clients
                .start(
                        (context) -> {
                            context.registerBean(AsobiOpsTokenProvider.class, () -> minted::next);
                            context.registerBean(AsobiOperatorProvider.class, () -> () -> "night-job");
                        },
                        List.of(WithOps.class))
                .getBean(AsobiOps.class);
        ops.stats();
        assertThatThrownBy(ops::stats).hasMessageContaining("AsobiOpsTokenProvider's token has expired");
        assertThat(codeOf(ops::stats)).isEqualTo("credentials_unavailable");
        assertThat(header("x-asobi-operator")).containsExactly("night-job", "night-job");
    }

    @Test
    void theGateTokenGoesWithEachCallThatCanCreateAnAccount() {
        AsobiClientFactory factory = this.clients
                .start(List.of(WithOps.class), "asobi.client-gate-token=pass")
                .getBean(AsobiClientFactory.class);
        factory.createHttpOnly(
                        AsobiCredentials.password("ada", Clients.PASSWORD).orRegister())
                .playerId();
        factory.createHttpOnly(AsobiCredentials.guest(GuestDevice.generate())).playerId();
        factory.createHttpOnly(AsobiCredentials.oauth("google", "ada")).playerId();
        assertThat(server().traffic().requests())
                .extracting((request) -> request.path().substring("/api/v1/auth/".length()) + " "
                        + request.json().path("client_gate_token").asString(""))
                .containsExactly("login ", "register pass", "guest pass", "oauth pass");
    }

    private List<@Nullable String> header(String name) {
        List<@Nullable String> values = new ArrayList<>();
        server().traffic()
                .requests()
                .forEach((request) -> values.add(request.headers().get(name)));
        return values;
    }

    private static String codeOf(Runnable call) {
        return assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(call::run)
                .actual()
                .code();
    }

    private AsobiClientFactory factory() {
        return this.clients.start(List.of()).getBean(AsobiClientFactory.class);
    }

    private EmbeddedAsobiServer server() {
        return this.clients.server();
    }

    @AsobiExtension("quests")
    interface Quests {

        CompletableFuture<Map<String, String>> whoami();
    }

    interface Board {

        @PostExchange("api/v1/quests/board/{name}")
        Pin pin(@PathVariable String name, @RequestParam String note, @RequestBody Pin pin);

        @GetExchange
        void at(URI url);
    }

    interface ReactiveBoard {

        @GetExchange("/api/v1/quests/board")
        Mono<Pin> first();
    }

    record Pin(String questKey) {}
}
