package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.failure;
import static dev.asobi.spring.client.Clients.heard;
import static dev.asobi.spring.client.Clients.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ReceivedFrame;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class ConnectionTests {

    @RegisterExtension
    final Clients clients = new Clients();

    private final EmbeddedAsobiServer server = this.clients.server();

    @ParameterizedTest
    @ValueSource(strings = {"http://%s/", "http://%s/ws", "ws://%s/ws/", "WS://%s"})
    void connectsToAUrlHoweverItIsTyped(String url) {
        assertThat(this.clients
                        .ready("asobi.url=" + url.formatted("127.0.0.1:" + this.server.port()))
                        .state())
                .isEqualTo(AsobiState.CONNECTED);
    }

    @Test
    void aSocketDoesNotWaitBehindOtherClientsSignIns() {
        AsobiClient client = this.clients.ready();
        AsobiClientFactory factory = this.clients.contextOf(client).getBean(AsobiClientFactory.class);
        CompletableFuture<AsobiCredentials> slowVault = new CompletableFuture<>();
        try {
            for (int other = 0; other < 20; other++) {
                factory.create("other" + other, slowVault::join).connect();
            }

            this.clients.cutAndAwaitReturn(client);

            assertThat(client.state()).isEqualTo(AsobiState.CONNECTED);
        } finally {
            slowVault.cancel(false);
        }
    }

    @Test
    void keepsAPathPrefix() {
        this.clients.start(List.of(), "asobi.url=" + this.server.url() + "/game/", "asobi.auth.token=abc");
        assertThat(this.server.traffic().awaitRequest("GET", "/game/ws")).isNotNull();
    }

    @Test
    void callsMadeWhileConnectingFollowTheHandshake() {
        this.server.faults().goSilent();
        AsobiClient client = this.clients.client(List.of());
        CompletableFuture<List<WorldInfo>> worlds = client.world().list();
        assertThat(client.send("match.input", Map.of())).isFalse();
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(client::playerId)
                .withMessageContaining("not known");
        this.server.faults().resume();
        assertThat(result(worlds)).isEmpty();
        assertThat(this.server.traffic().frames(client.playerId()))
                .extracting(ReceivedFrame::type)
                .contains("world.list")
                .doesNotContain("match.input");
        assertThat(this.server.state().refusals("unknown_type")).isZero();
    }

    @Test
    @Tag("slow")
    void framesHeldBehindASlowCallAreNotRefusedWhenItEnds() {
        CountDownLatch release = new CountDownLatch(1);
        this.server.rpc("slow.call", (call) -> Map.of("released", release.await(30, TimeUnit.SECONDS)));
        AsobiClient client = this.clients.ready();
        CompletableFuture<Void> slow = client.rpc("slow.call", Map.of(), Void.class);
        List<CompletableFuture<List<WorldInfo>>> behind =
                Stream.generate(() -> client.world().list()).limit(90).toList();
        await().until(() ->
                this.clients.count(client, "asobi.frames", "direction", "out", "type", "session.heartbeat") == 1);
        release.countDown();
        result(slow);
        behind.forEach(Clients::result);
        assertThat(this.server.state().refusals("rate_limited")).isZero();
    }

    @Test
    void givesUpAfterItsAttemptsAndCanBeToldToTryAgain(CapturedOutput output) {
        this.server.stub("GET", "/ws").status(503).times(3);
        AsobiClient client = this.clients.client(List.of(), "asobi.reconnect.max-attempts=3");
        await().until(() -> client.state() == AsobiState.FAILED);
        assertThat(client.status().problem()).contains("HTTP 503");
        assertThat(output.getOut()).containsOnlyOnce("will try again").containsOnlyOnce("has given up");
        result(client.connect());
        assertThat(client.state()).isEqualTo(AsobiState.CONNECTED);
    }

    @Test
    void aRefusedTokenIsFinalAndStaysOutOfTheLog(CapturedOutput output) {
        AsobiClient client = this.clients
                .start(
                        List.of(),
                        "asobi.auth.token=very-secret-token",
                        "logging.level.dev.asobi.spring.transport=trace")
                .getBean(AsobiClient.class);
        await().until(() -> client.state() == AsobiState.FAILED);
        assertThat(output.getAll() + client.status() + client).doesNotContain("very-secret-token");
        assertThat(this.server.traffic().requests("GET", "/ws")).hasSize(1);
    }

    @Test
    void disconnectCanBeUndoneAndCloseCannot() {
        AsobiClient client = this.clients.ready();
        List<AsobiStateEvent> events = heard(client, "client.state", AsobiStateEvent.class);
        client.disconnect();
        assertThat(failure(client.world().list())).hasMessageContaining("is not connected");
        result(client.connect());
        client.close();
        assertThat(failure(client.connect()).code()).isEqualTo("closed");
        await().untilAsserted(() -> assertThat(events)
                .extracting(AsobiStateEvent::state)
                .containsExactly(AsobiState.CLOSED, AsobiState.CONNECTING, AsobiState.CONNECTED, AsobiState.CLOSED));
        await().until(() -> this.server.state().openSockets() == 0);
    }

    @Test
    void continuationsRunOffTheSocketThreadAndAListenerMayBlockOnAReply() {
        AsobiClient client = this.clients.ready();
        this.server.faults().goSilent(client.playerId());
        CompletableFuture<String> thread = client.world()
                .list()
                .thenApply((worlds) -> Thread.currentThread().getName());
        this.server.faults().resume();
        await().until(thread::isDone);
        assertThat(thread.join()).startsWith("asobi-future-");
        assertThat(result(CompletableFuture.supplyAsync(
                        () -> result(client.presence("busy")).status() + MDC.get("asobi.client"), client.lane())))
                .isEqualTo("busydefault");
    }

    @Test
    void noObservationHandlerRunsUnderTheClientsLock() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow");
        List<Boolean> lockWasFree = new CopyOnWriteArrayList<>();
        this.clients
                .contextOf(client)
                .getBean(ObservationRegistry.class)
                .observationConfig()
                .observationHandler(new ObservationHandler<>() {
                    @Override
                    public void onStart(Observation.Context context) {
                        lockWasFree.add(CompletableFuture.supplyAsync(() -> client.status() != null)
                                .completeOnTimeout(false, 5, TimeUnit.SECONDS)
                                .join());
                    }

                    @Override
                    public boolean supportsContext(Observation.Context context) {
                        return context.getName().equals("asobi.request");
                    }
                });
        result(client.world().list());
        this.clients.cutAndAwaitReturn(client);
        await().untilAsserted(
                        () -> assertThat(lockWasFree).hasSizeGreaterThan(1).containsOnly(true));
    }

    @Test
    void skipsFramesThatCannotBeRead(CapturedOutput output) {
        AsobiClient client = this.clients.ready();
        List<AsobiFrame> frames = heard(client, "*", AsobiFrame.class);
        List<String> bad = List.of(
                "not json\nFORGED LINE",
                "{\"payload\":{}}",
                "[]",
                "{\"type\":7}",
                "{\"type\":\"deep\",\"payload\":" + "[".repeat(5000) + "]".repeat(5000) + "}",
                "{\"type\":\"world.tick\",\"payload\":{\"updates\":\"none\",\"zone\":7}}",
                "{\"type\":\"world.ack\",\"payload\":{\"seq\":\"many\"}}",
                "{\"type\":\"world.joined\",\"payload\":{\"world_id\":[1]}}");
        bad.forEach((text) -> this.server.pushText(client.playerId(), text));
        this.server.pushBytes(client.playerId(), new byte[] {1, 2, 3});
        this.server.push(client.playerId(), "world.fine", Map.of());
        await().untilAsserted(
                        () -> assertThat(frames).extracting(AsobiFrame::type).containsExactly("world.fine"));
        assertThat(this.clients.count(client, "asobi.frames.dropped", "reason", "malformed"))
                .isEqualTo(bad.size() + 1);
        assertThat(this.server.state().connects()).isEqualTo(1);
        assertThat(output.getOut()).containsOnlyOnce("skipped a frame").doesNotContain("\nFORGED");
    }

    @Test
    void takesAMegabyteSnapshotInFragments() {
        AsobiClient client = this.clients.ready();
        String snapshot = snapshot(20_000);
        assertThat(snapshot.length()).isGreaterThan(1 << 20);
        this.server.pushFragments(client.playerId(), snapshot, 4096);
        await().until(() -> client.world().view().entities().size() == 20_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {4096, 1 << 20})
    void closesOnAFramePastTheLimitAndNamesTheProperty(int fragmentBytes, CapturedOutput output) {
        AsobiClient client = this.clients.ready("asobi.max-frame-size=64KB");
        Clients.awaitReturn(client, () -> this.server.pushFragments(client.playerId(), snapshot(2000), fragmentBytes));
        assertThat(output.getOut()).contains("asobi.max-frame-size");
        assertThat(this.clients.count(client, "asobi.reconnects", "cause", "frame_too_large"))
                .isEqualTo(1);
    }

    private static String snapshot(int entities) {
        return IntStream.range(0, entities)
                .mapToObj(
                        (i) -> "{\"op\":\"a\",\"id\":\"tree-%d\",\"x\":%d,\"y\":1,\"kind\":\"épicéa\"}".formatted(i, i))
                .collect(Collectors.joining(
                        ",",
                        "{\"payload\":{\"zone\":[0,0],\"frame_seq\":1,\"kf\":true,\"tick\":0,\"updates\":[",
                        "]},\"type\":\"world.tick\"}"));
    }
}
