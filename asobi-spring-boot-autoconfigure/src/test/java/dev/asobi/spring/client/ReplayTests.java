package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.heard;
import static dev.asobi.spring.client.Clients.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.internal.FrameTypes;
import dev.asobi.spring.protocol.internal.WireSamples;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.world.WorldView;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Sends what a real server once sent, and what its authors publish as fixtures, through a real socket. */
class ReplayTests {

    @RegisterExtension
    final Clients clients = new Clients();

    private final EmbeddedAsobiServer server = this.clients.server();

    private final AsobiClient client = this.clients.ready();

    @ParameterizedTest
    @ValueSource(strings = {"world-crowd", "world-crowd-binary"})
    void aCrowdEndsWhereItsPlayersAre(String name) throws IOException {
        List<JsonNode> lines = WireSamples.recording(name);
        JsonNode truth = lines.get(lines.size() - 1);
        lines.forEach(this::send);
        WorldView view = caughtUp();
        assertThat(view.entities()).hasSize(truth.path("visible").asInt()).allSatisfy((entity) -> {
            JsonNode position = truth.path("positions").path(entity.id());
            assertThat(entity.text("type")).isEqualTo("player");
            assertThat(List.of(entity.x(), entity.y()))
                    .containsExactly(
                            position.path(0).asDouble(), position.path(1).asDouble());
        });
        assertThat(this.clients.count(this.client, "asobi.world.gaps")).isZero();
        assertThat(this.clients.count(this.client, "asobi.frames.dropped")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"world-walk", "world-walk-binary"})
    void aWalkShowsEachStep(String name) throws IOException {
        List<JsonNode> lines = WireSamples.recording(name);
        String walker = lines.get(1).at("/recv/payload/player_id").asString();
        Map<String, WorldView> before = new HashMap<>();
        for (JsonNode line : lines) {
            if (line.has("note")) {
                before.put(line.path("note").asString(), caughtUp());
            }
            send(line);
        }
        assertThat(Stream.of("a step", "new fields", "cross east again", "back west", "a nested field")
                        .map(before::get))
                .extracting(
                        (view) -> view.get(walker).orElseThrow().x(),
                        (view) -> view.entities().size())
                .containsExactly(tuple(300.0, 2), tuple(305.5, 2), tuple(500.0, 2), tuple(700.0, 1), tuple(500.0, 2));
        assertThat(before.get("cross east").get(walker).orElseThrow().text("name"))
                .isEqualTo("Åsa");
        assertThat(caughtUp().entities()).isEmpty();
    }

    @Test
    void joiningTheSameWorldAgainKeepsTheZonesThatGetNoNewKeyframe() throws IOException {
        List<JsonNode> lines = WireSamples.recording("world-walk");

        lines.stream()
                .takeWhile((line) -> !line.at("/send/type").asString("").equals("world.leave"))
                .forEach(this::send);

        assertThat(caughtUp().entities()).extracting(GameEntity::x).containsExactly(300.0);
        assertThat(this.clients.count(this.client, "asobi.world.gaps")).isZero();
    }

    @Test
    void everyUpstreamFixtureReachesAListenerAsItsRecord() throws IOException {
        Map<String, List<?>> heard = new TreeMap<>();
        try (Stream<Path> files = Files.list(WireSamples.fixture("frames"))) {
            for (Path file : files.sorted().toList()) {
                String type = file.getFileName().toString().replace(".json", "");
                assertThat(FrameTypes.RECORDS).containsKey(type);
                List<Object> payloads = new CopyOnWriteArrayList<>();
                Subscription subscription = this.client.on(type, FrameTypes.RECORDS.get(type), payloads::add);
                this.server.pushText(this.client.playerId(), Files.readString(file));
                caughtUp();
                subscription.close();
                heard.put(type, payloads);
            }
        }
        assertThat(heard)
                .hasSameSizeAs(WireSamples.typesWithFixtures())
                .allSatisfy((type, payloads) ->
                        assertThat(payloads).as(type).singleElement().isInstanceOf(FrameTypes.RECORDS.get(type)));
    }

    private void send(JsonNode line) {
        byte[] bytes = WireSamples.received(line);
        if (line.has("binary")) {
            this.server.pushBytes(this.client.playerId(), bytes);
        } else if (bytes != null) {
            this.server.pushText(this.client.playerId(), new String(bytes, StandardCharsets.UTF_8));
        }
    }

    /** Returns the view that a listener has once all that was sent has been heard. */
    private WorldView caughtUp() {
        CompletableFuture<WorldView> view = new CompletableFuture<>();
        try (Subscription subscription = this.client.on("test.mark", WorldView.class, view::complete)) {
            this.server.push(this.client.playerId(), "test.mark", Map.of());
            return result(view);
        }
    }
}
