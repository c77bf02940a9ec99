package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.await;
import static dev.asobi.spring.client.Clients.failure;
import static dev.asobi.spring.client.Clients.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ReceivedFrame;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** The timeouts and limits of one socket. */
@ExtendWith(OutputCaptureExtension.class)
class PacingTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final EmbeddedAsobiServer server = this.clients.server();

    @Test
    void everyPendingFutureFailsWithItsSocket() {
        AsobiClient client = this.clients.ready("asobi.limits.frames=3");
        CompletableFuture<ChatMessage> next = client.next("chat.message", ChatMessage.class);
        this.server.faults().goSilent(client.playerId());
        List<CompletableFuture<List<WorldInfo>>> calls =
                Stream.generate(() -> client.world().list()).limit(20).toList();
        this.server.faults().cutAll();
        assertThat(calls).extracting(Clients::failure).hasOnlyElementsOfType(AsobiConnectionException.class);
        assertThat(((AsobiConnectionException) failure(calls.get(0))).mayHaveRun())
                .isTrue();
        assertThat(((AsobiConnectionException) failure(calls.get(19))).mayHaveRun())
                .isFalse();
        assertThat(failure(next)).isInstanceOf(AsobiConnectionException.class);
    }

    @Test
    void aTimeoutSaysWhetherTheCallWasSent() {
        AsobiClient client = this.clients.ready("asobi.request-timeout=1s");
        assertThat(failure(client.request("world.input", Map.of(), Void.class)))
                .isInstanceOfSatisfying(
                        AsobiTimeoutException.class,
                        (ex) -> assertThat(ex.mayHaveRun()).isTrue());
        this.server.stop();
        await().until(() -> client.state() == AsobiState.RECONNECTING);
        assertThat(failure(client.world().list()))
                .isInstanceOfSatisfying(
                        AsobiTimeoutException.class,
                        (ex) -> assertThat(ex.mayHaveRun()).isFalse());
    }

    @Test
    void aFloodOfInputIsPacedCountedAndWarnedAboutOnce(CapturedOutput output) {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow");
        for (int i = 1; i <= 500; i++) {
            client.world().input(Map.of("set", Map.of("n", i)));
        }
        result(client.world().list());
        await().until(() ->
                client.world().view().self().map((self) -> self.integer("n", 0)).orElse(0L) == 500
                        || this.clients.count(client, "asobi.frames.dropped", "reason", "over_limit")
                                        + sentInputs(client)
                                == 500);
        List<String> types = this.server.traffic().frames(client.playerId()).stream()
                .map(ReceivedFrame::type)
                .toList();
        assertThat(types.indexOf("world.list"))
                .as("a request overtakes queued input")
                .isLessThan(types.lastIndexOf("world.input"));
        assertThat(this.server.state().refusals("rate_limited")).isZero();
        assertThat(this.clients.count(client, "asobi.frames.dropped", "reason", "over_limit"))
                .isEqualTo(500 - sentInputs(client));
        assertThat(output.getOut()).containsOnlyOnce("dropped input");
    }

    private int sentInputs(AsobiClient client) {
        return this.server.traffic().frames(client.playerId(), "world.input").size();
    }

    @Test
    void aCallThatIsNeverAnsweredDoesNotBlockTheRest() {
        AsobiClient client = this.clients.ready("asobi.limits.frames=4", "asobi.request-timeout=1m");
        CompletableFuture<Void> never = client.request("world.input", Map.of(), Void.class);
        IntStream.range(0, 5).forEach((i) -> client.send("world.input", Map.of()));
        await().until(() ->
                this.clients.count(client, "asobi.frames", "direction", "in", "type", "session.heartbeat") > 0);
        assertThat(result(client.world().list())).isEmpty();
        assertThat(never).isNotDone();
    }

    @Test
    void requestsAreBounded() {
        AsobiClient client = this.clients.ready("asobi.request-timeout=1m");
        this.server.faults().goSilent();
        IntStream.range(0, 1024).forEach((i) -> client.world().list());
        assertThat(failure(client.world().list())).hasMessageContaining("1024");
        client.close();
    }

    @Test
    void heartbeatsAreSentAndTimed() {
        AsobiClient client = this.clients.ready("asobi.heartbeat.interval=50ms");
        await().until(() ->
                this.clients.meters(client).get("asobi.heartbeat.rtt").timer().count() >= 3);
        assertThat(this.server.state().connects()).isEqualTo(1);
    }

    @Test
    void aRefusalForRateIsNoFailure(CapturedOutput output) {
        this.server.stub("GET", "/ws").status(429).times(5);
        this.server.stub("POST", "/api/v1/auth/login").status(429).times(5);
        assertThat(this.clients.ready("asobi.reconnect.max-attempts=1").state()).isEqualTo(AsobiState.CONNECTED);
        assertThat(this.server.traffic().requests("GET", "/ws")).hasSize(6);
        assertThat(output.getOut()).doesNotContain("WARN");
    }
}
