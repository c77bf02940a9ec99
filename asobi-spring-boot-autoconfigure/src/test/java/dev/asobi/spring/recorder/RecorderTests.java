package dev.asobi.spring.recorder;

import static dev.asobi.spring.client.Clients.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.recorder.internal.RecordedFrame;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.actuate.logging.LoggersEndpoint;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggerGroups;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class RecorderTests {

    private static final String MEADOW = "asobi.join.world=meadow";

    @AutoClose
    private final Clients clients = Clients.inVirtualTime();

    private final EmbeddedAsobiServer server = this.clients.server();

    private DefaultAsobiClient ready(String... properties) {
        return (DefaultAsobiClient) this.clients.ready(properties);
    }

    private void walk(DefaultAsobiClient client, int steps) {
        for (int step = 0; step < steps; step++) {
            client.world().input(Map.of("dx", 1));
            this.server.advance(Duration.ofMillis(150));
        }
    }

    private static List<RecordedFrame> frames(DefaultAsobiClient client) {
        return client.recorder().framesAfter(0);
    }

    private static String text(DefaultAsobiClient client) {
        return new String(client.recorder().tape().toJsonLines(), StandardCharsets.UTF_8);
    }

    private static List<JsonNode> tape(DefaultAsobiClient client) {
        return text(client).lines().map(JsonMapper.shared()::readTree).toList();
    }

    @Test
    void isOffUntilSwitchedOnAndLeavesTheApplicationsTapAlone() {
        DefaultAsobiClient client = (DefaultAsobiClient) this.clients.ready(List.of(Inputs.class), MEADOW);
        walk(client, 1);
        assertThat(frames(client)).isEmpty();
        assertThat(client.recorder().tape()).isNull();

        client.recorder().keep(100);
        walk(client, 1);
        assertThat(frames(client)).extracting(RecordedFrame::type).contains("world.input", "world.tick", "world.ack");

        client.recorder().keep(0);
        walk(client, 1);
        assertThat(frames(client)).isEmpty();
        assertThat(this.clients.contextOf(client).getBean(Inputs.class).sent).hasSize(3);
    }

    @Test
    void keepsTheLastFramesAndBeginsTheTapeWithWhatTheyRelyOn() {
        DefaultAsobiClient client = ready(MEADOW, "asobi.recorder.frames=60");
        walk(client, 100);
        assertThat(frames(client)).hasSize(60);
        List<JsonNode> tape = tape(client);
        assertThat(tape)
                .filteredOn((line) -> line.has("restored"))
                .extracting((line) -> line.at("/recv/type").asString() + line.at("/recv/payload/kf"))
                .hasSize(11)
                .startsWith("session.connected", "world.joined", "world.ticktrue");
        assertThat(tape)
                .filteredOn((line) -> line.has("conn") && !line.has("restored"))
                .hasSizeBetween(45, 60);
    }

    @Test
    void staysWithinItsSizeEvenWhenOneFrameIsLarger() {
        DefaultAsobiClient client = ready(MEADOW, "asobi.recorder.frames=1000", "asobi.recorder.max-size=64KB");
        for (int size : new int[] {10_000, 10_000, 10_000, 10_000, 100_000, 10_000}) {
            this.server.push(client.playerId(), "world.noise", Map.of("text", "x".repeat(size)));
            this.server.advance(Duration.ZERO);
            assertThat(frames(client).stream()
                            .mapToInt((frame) -> frame.text().length())
                            .sum())
                    .isLessThan(32 * 1024);
            assertThat(text(client)).contains("session.connected");
        }
        assertThat(frames(client)).extracting(RecordedFrame::type).containsExactly("world.noise");
    }

    @Test
    void aTapeHasAVersionOneFrameALineAndNoToken() {
        String token = this.server.newPlayer().accessToken();
        DefaultAsobiClient client = this.clients
                .start(List.of(), "asobi.auth.token=" + token, "asobi.recorder.frames=100")
                .getBean(DefaultAsobiClient.class);
        result(client.connect());
        this.server.pushText(client.playerId(), "{\"type\":\"note\",\r\n\"payload\":{\"text\":\"遊\\n\"}}");
        this.server.pushText(client.playerId(), "not\nJSON");
        this.server.pushBytes(client.playerId(), new byte[] {9});
        this.clients.cutAndAwaitReturn(client);

        assertThat(text(client)).doesNotContain(token);
        assertThat(text(client)
                        .replaceAll("\"ms\":\\d+,", "")
                        .replace(client.playerId(), "ID")
                        .lines())
                .startsWith(
                        "{\"asobi_tape\":1,\"client\":\"default\",\"started\":\"2030-01-01T00:00:00Z\"}",
                        "{\"conn\":\"1\",\"send\":{\"type\":\"session.connect\",\"payload\":{\"token\":\"***\"},\"cid\":\"0\"}}",
                        "{\"conn\":\"1\",\"recv\":{\"cid\":\"0\",\"payload\":{\"player_id\":\"ID\",\"wire\":\"json\"},\"type\":\"session.connected\"}}",
                        "{\"conn\":\"1\",\"recv\":{\"type\":\"note\",  \"payload\":{\"text\":\"遊\\n\"}}}",
                        "{\"conn\":\"1\",\"text\":\"not\\nJSON\"}",
                        "{\"conn\":\"1\",\"binary\":\"CQ==\"}",
                        "{\"conn\":\"1\",\"cut\":true,\"reason\":\"the socket was closed (1006)\"}",
                        "{\"conn\":\"2\",\"send\":{\"type\":\"session.connect\",\"payload\":{\"token\":\"***\"},\"cid\":\"0\"}}")
                .endsWith("{\"note\":\"end of tape\"}");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void oneLoggerPrintsOneBotsFramesAndNoOtherIsCreated(CapturedOutput output) {
        var context = this.clients.start(
                List.of(Loggers.class), "asobi.fleets.owls.size=2", "asobi.fleets.owls.secret=night-secret");
        LoggersEndpoint loggers = context.getBean(LoggersEndpoint.class);
        List<DefaultAsobiClient> owls = context.getBean(AsobiFleet.class).bots().stream()
                .map(DefaultAsobiClient.class::cast)
                .toList();
        for (LogLevel level : new LogLevel[] {LogLevel.TRACE, null}) {
            loggers.configureLogLevel("dev.asobi.spring.frames.owls.1", level);
            this.server.advance(Duration.ofSeconds(1));
            owls.forEach((owl) -> result(owl.presence(owl.name() + " at " + level)));
        }
        assertThat(output)
                .contains("{\"send\":{\"type\":\"presence.update\",\"payload\":{\"status\":\"owls-1 at TRACE\"}")
                .doesNotContain("owls-0 at", "owls-1 at null");
        assertThat(loggers.loggerLevels("dev.asobi.spring.frames.owls.0")).isNull();
        assertThat(frames(owls.get(1))).isEmpty();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aLoggerThatIsOnFromTheStartPrintsTheFirstFrame(CapturedOutput output) {
        var context = this.clients.start(
                List.of(),
                "asobi.fleets.bats.size=2",
                "asobi.fleets.bats.secret=night-secret",
                "logging.level.dev.asobi.spring.frames.bats.1=trace");
        this.server.advance(Duration.ofSeconds(1));
        context.getBean(LoggingSystem.class).setLogLevel("dev.asobi.spring.frames.bats.1", null);
        assertThat(output).containsOnlyOnce("\"token\":\"***\"").contains("frames.bats.1");
    }

    @Test
    void aCountOutOfRangeFailsAtStartUp() {
        assertThatThrownBy(() -> ready("asobi.recorder.frames=-1")).hasStackTraceContaining("asobi.recorder.frames");
    }

    static class Inputs implements AsobiFrameTap {

        final List<Event> sent = new ArrayList<>();

        @Override
        public void tap(Event event) {
            if ("world.input".equals(event.type())) {
                this.sent.add(event);
            }
        }
    }

    static class Loggers {

        @Bean
        LoggersEndpoint loggersEndpoint(LoggingSystem logging) {
            return new LoggersEndpoint(logging, new LoggerGroups());
        }
    }
}
