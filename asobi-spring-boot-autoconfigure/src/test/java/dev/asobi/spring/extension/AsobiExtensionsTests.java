package dev.asobi.spring.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.extension.AsobiExtension.Transport;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ExtensionRefusal;
import dev.asobi.spring.test.RpcCall;
import dev.asobi.spring.test.TestPlayer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.Mono;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AsobiExtensionsTests {

    private final EmbeddedAsobiServer server = EmbeddedAsobiServer.builder().start();

    private final ConfigurableApplicationContext context = new SpringApplication(AsobiAutoConfiguration.class)
            .run(
                    "--asobi.url=" + this.server.url(),
                    "--spring.main.web-application-type=none",
                    "--spring.main.banner-mode=off");

    private final AsobiClientFactory clients = this.context.getBean(AsobiClientFactory.class);

    private final AsobiClient client = this.clients.create(
            AsobiCredentials.password("ada", "correct-horse").orRegister());

    private final AtomicInteger claims = new AtomicInteger();

    @BeforeAll
    void start() {
        this.server.rpc("quests.echo", RpcCall::params);
        this.server.rpc("quests.who_am_i", (call) -> Map.of("player_id", call.playerId()));
        this.server.rpc("quests.claim", (call) -> {
            this.claims.incrementAndGet();
            throw new ExtensionRefusal(
                    409,
                    "quests.already_claimed",
                    "Claimed before.",
                    Map.of("quest_key", call.params().path("quest_key").asString()));
        });
        this.client.connect().join();
    }

    @AfterAll
    void stop() {
        this.context.close();
        this.server.close();
    }

    @ParameterizedTest
    @ValueSource(classes = {OverHttp.class, OverSocket.class})
    void sendsOneObjectOrNamedParameters(Class<? extends Quests> type) {
        Quests quests = AsobiExtensions.bind(type, this.client);
        assertThat(quests.echo(new Claim("undefined"))).isEqualTo(new Claim("undefined"));
        assertThat(quests.named("daily", List.of(1), null)).isEqualTo(Map.of("quest_key", "daily", "n", List.of(1)));
        assertThat(quests.single("daily").as(Claim.class)).isEqualTo(new Claim("daily"));
        assertThat(quests.nested(new Claim("daily"))).isEqualTo(Map.of("claim", new Claim("daily")));
        assertThat(quests.first("a", "b")).isEqualTo(new Claim("a"));
        assertThat(quests.whoAmI().playerId()).isEqualTo(this.client.playerId());
    }

    @ParameterizedTest
    @ValueSource(classes = {OverHttp.class, OverSocket.class})
    void aFutureHoldsTheResultOfTheParametersAsTheyWere(Class<? extends Quests> type) {
        Quests quests = AsobiExtensions.bind(type, this.client);
        Map<String, Object> params = new HashMap<>(Map.of("quest_key", "daily"));
        CompletableFuture<Claim> reply = quests.later(params);
        params.clear();
        assertThat(reply.join()).isEqualTo(new Claim("daily"));
        assertThat(quests.ping().toCompletableFuture().join()).isNull();
    }

    @ParameterizedTest
    @ValueSource(classes = {OverHttp.class, OverSocket.class})
    void aRefusalHasTheExtensionsCodeAndDetailsAndRunsOnce(Class<? extends Quests> type) {
        Quests quests = AsobiExtensions.bind(type, this.client);
        this.claims.set(0);
        Throwable blocking = catchThrowable(() -> quests.claim("daily"));
        Throwable later =
                quests.claimLater("daily").handle((result, failure) -> failure).join();
        assertThat(List.of(blocking, later))
                .allSatisfy((failure) -> assertThat(failure).isInstanceOfSatisfying(AsobiRpcException.class, (ex) -> {
                    assertThat(ex.code()).isEqualTo("quests.already_claimed");
                    assertThat(ex.details()).isEqualTo(Map.of("quest_key", "daily"));
                    assertThat(ex.status()).isEqualTo((type == OverHttp.class) ? HttpStatus.CONFLICT : null);
                }));
        assertThat(this.claims).hasValue(2);
    }

    @Test
    void callsAsThePlayerWhoseTokenTheClientHolds() {
        TestPlayer bo = this.server.newPlayer();
        try (AsobiClient other = this.clients.createHttpOnly(AsobiCredentials.token(bo.accessToken()))) {
            assertThat(AsobiExtensions.bind(OverHttp.class, other).whoAmI().playerId())
                    .isEqualTo(bo.id());
        }
    }

    @Test
    void aCallWithAnExpiredTokenIsRepeatedWithAFreshOne() {
        this.server.faults().expireAccessTokens(this.client.playerId());
        assertThat(AsobiExtensions.bind(OverHttp.class, this.client).whoAmI().playerId())
                .isEqualTo(this.client.playerId());
    }

    @Test
    void unansweredCallsAreBoundedAndTheirPlacesComeBack() {
        @AsobiExtension("quests")
        interface Flooded {
            CompletableFuture<Void> echo();
        }
        CompletableFuture<AsobiCredentials> credentials = new CompletableFuture<>();
        try (AsobiClient stuck = this.clients.create("stuck", credentials::join)) {
            Flooded quests = AsobiExtensions.bind(Flooded.class, stuck);
            List<CompletableFuture<Void>> waiting =
                    Stream.generate(quests::echo).limit(100_000).toList();
            Throwable refusal =
                    quests.echo().handle((result, failure) -> failure).getNow(null);
            boolean anyDone = waiting.stream().anyMatch(Future::isDone);
            // Cancelling would fill in 100,000 stack traces.
            waiting.forEach((call) -> call.complete(null));
            credentials.complete(AsobiCredentials.token(this.server.newPlayer().accessToken()));
            assertThat(anyDone).isFalse();
            assertThat(refusal)
                    .isInstanceOfSatisfying(
                            AsobiException.class, (ex) -> assertThat(ex.code()).isEqualTo("too_many_requests"));
            await().ignoreExceptions().until(() -> quests.echo().join() == null);
        }
    }

    @Test
    void objectsMethodsMakeNoCall() {
        OverHttp quests = AsobiExtensions.bind(OverHttp.class, this.client);
        assertThat(new HashSet<>(List.of(quests, quests, AsobiExtensions.bind(OverHttp.class, this.client))))
                .hasSize(2);
        assertThat(quests.toString()).contains("OverHttp");
    }

    @Test
    void aMethodThatCannotWorkIsNamedWithTheReason() {
        @AsobiExtension("quests")
        interface Scalar {
            int count();
        }
        @AsobiExtension("quests")
        interface Listing {
            CompletableFuture<List<Claim>> all();
        }
        @AsobiExtension("quests")
        interface Generic {
            <T> Map<String, T> any();
        }
        @AsobiExtension("quests")
        interface Twice {
            void set(String questKey, @AsobiParam("quest_key") String other);
        }
        @AsobiExtension("quests")
        interface Prefixed {
            @AsobiMethod("quests.claim")
            void claim();
        }
        @AsobiExtension("quests")
        interface Reactive {
            Mono<Claim> claim();
        }
        @AsobiExtension("")
        interface Nameless {
            void claim();
        }
        Map.of(
                        Scalar.class,
                        "Scalar.count cannot call an extension: an extension's result is always a JSON object",
                        Listing.class,
                        "cannot be a List",
                        Generic.class,
                        "type parameter",
                        Twice.class,
                        "two parameters are named 'quest_key'",
                        Prefixed.class,
                        "without 'quests.'",
                        Reactive.class,
                        "cannot return a Mono",
                        Nameless.class,
                        "the name ''",
                        Quests.class,
                        "must be an interface with @AsobiExtension")
                .forEach((type, reason) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> AsobiExtensions.bind(type, this.client))
                        .withMessageContaining(reason));
    }

    record Claim(String questKey) {}

    record Caller(String playerId) {}

    interface Echo<T> {

        T echo(T value);
    }

    interface Quests extends Echo<Claim> {

        @AsobiMethod("echo")
        Map<String, Object> named(String questKey, @AsobiParam("n") List<Integer> counts, @Nullable String note);

        @AsobiMethod("echo")
        GameData single(String questKey);

        @AsobiMethod("echo")
        Map<String, Claim> nested(@AsobiParam("claim") Claim claim);

        @AsobiMethod("echo")
        CompletableFuture<Claim> later(Map<String, Object> params);

        @AsobiMethod("echo")
        CompletionStage<Void> ping();

        Caller whoAmI();

        void claim(String questKey);

        @AsobiMethod("claim")
        CompletableFuture<Void> claimLater(String questKey);

        default Claim first(String... keys) {
            return echo(new Claim(keys[0]));
        }
    }

    @AsobiExtension("quests")
    interface OverHttp extends Quests {}

    @AsobiExtension(value = "quests", transport = Transport.SOCKET)
    interface OverSocket extends Quests {}
}
