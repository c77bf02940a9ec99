package dev.asobi.spring.contract;

import static dev.asobi.spring.client.Clients.heard;
import static dev.asobi.spring.support.TestDefaults.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.SessionConnected;
import dev.asobi.spring.support.TestProxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.springframework.web.util.UriComponentsBuilder;

/** Gives each test of the contract an application of its own, throwaway players and a faulty network. A subclass names its wires. */
@ParameterizedClass(name = "{0} wire")
abstract class ContractFixture {

    @Parameter
    String wire;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    private Application application;

    /** Returns the server, or aborts the test: Surefire would not list the tests of a parameterized class that is disabled. */
    abstract Server server();

    @AfterEach
    void closeAll() throws Exception {
        while (!this.opened.isEmpty()) {
            this.opened.pop().close();
        }
    }

    /** Starts an application that reaches the server directly, or through the proxy named in the properties. */
    Application start(String... properties) {
        Map<String, String> all = new LinkedHashMap<>();
        Stream.of(
                        List.of("asobi.url=" + server().url(), "asobi.wire=" + this.wire),
                        server().properties(),
                        List.of(properties))
                .flatMap(List::stream)
                .forEach((property) -> all.put(property.substring(0, property.indexOf('=')), property));
        Application started = new Application(List.copyOf(all.values()));
        this.opened.push(started);
        return started;
    }

    Application application() {
        if (this.application == null) {
            this.application = start();
        }
        return this.application;
    }

    TestProxy proxy() {
        URI url = URI.create(server().url());
        assumeTrue(Set.of("http", "ws").contains(url.getScheme()), "Faults cannot be injected into TLS");
        TestProxy proxy = new TestProxy(server().url());
        this.opened.push(proxy);
        return proxy;
    }

    AsobiClient player() {
        return connected(application().newPlayer());
    }

    AsobiClient playerBehind(TestProxy proxy) {
        return connected(start("asobi.url=" + proxy.url()).newPlayer());
    }

    /** Connects, and checks that the wire under test is the one in use. */
    AsobiClient connected(AsobiClient client) {
        CompletableFuture<SessionConnected> session = new CompletableFuture<>();
        client.on("*", AsobiFrame.class, (frame) -> {
            if (frame.type().equals("session.connected")) {
                session.complete(frame.payload().as(SessionConnected.class));
            }
        });
        result(client.connect());
        String granted = Objects.requireNonNullElse(result(session).wire(), "json");
        skipIfLacking(Feature.BINARY_WIRE, !granted.equals(this.wire));
        assertThat(granted).isEqualTo(this.wire);
        return client;
    }

    /** Creates a world of the test's own, and waits for the player to appear in it. */
    String enterNewWorld(AsobiClient player, Feature kind) {
        String mode = (kind == Feature.RESUMABLE_WORLD) ? "meadow_ttl" : "meadow";
        String id = using(kind, () -> result(player.world().create(mode))).worldId();
        awaitX(player, player, 300);
        return id;
    }

    <T> T using(Feature feature, Supplier<T> call) {
        try {
            return call.get();
        } catch (AsobiException ex) {
            skipIfLacking(feature, ex.reason().equals(feature.refusal));
            throw ex;
        }
    }

    void skipIfLacking(Feature feature, boolean lacking) {
        Assumptions.assumeFalse(lacking && server().mayLack().contains(feature), feature.absence);
    }

    /** Logging out with no refresh token revokes the access token alone, just as its expiry would. */
    void revokeAccessToken(String token) {
        UriComponentsBuilder url = UriComponentsBuilder.fromUriString(
                server().url().replaceFirst("^ws", "http").replaceFirst("/(ws)?$", ""));
        HttpRequest logOut = HttpRequest.newBuilder(
                        url.path("/api/v1/auth/logout").build().toUri())
                .version(HttpClient.Version.HTTP_1_1)
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{}"))
                .build();
        HttpClient http = HttpClient.newHttpClient();
        eventually(() -> assertThat(http.send(logOut, HttpResponse.BodyHandlers.discarding())
                        .statusCode())
                .isEqualTo(200));
    }

    static void awaitX(AsobiClient watcher, AsobiClient watched, double x) {
        eventually(
                () -> assertThat(watcher.world().view().get(watched.playerId()).map(GameEntity::x))
                        .contains(x));
    }

    /** Causes a fault, and waits until the client has a new socket and is back where it was. */
    static void survive(AsobiClient client, Runnable fault) {
        List<AsobiStateEvent> events = heard(client, "client.state", AsobiStateEvent.class);
        fault.run();
        eventually(() -> {
            assertThat(events)
                    .extracting(AsobiStateEvent::state)
                    .containsSubsequence(AsobiState.RECONNECTING, AsobiState.CONNECTED);
            assertThat(client.status().problem()).isNull();
        });
    }

    static void eventually(ThrowingRunnable assertion) {
        await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20)).untilAsserted(assertion);
    }

    static <T> T result(CompletableFuture<T> future) {
        try {
            return future.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        } catch (CompletionException ex) {
            throw (ex.getCause() instanceof AsobiException refusal) ? refusal : ex;
        }
    }

    static AsobiException refusal(Runnable call) {
        return assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(call::run)
                .actual();
    }
}
