package dev.asobi.spring.world.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.SessionConnected;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.FrameDecoder;
import dev.asobi.spring.protocol.internal.WireSamples;
import dev.asobi.spring.world.WorldView;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Replays what a real server sent. */
class RecordedWorldTests {

    private final AsobiJson json = new AsobiJson();

    private final FrameDecoder decoder = new FrameDecoder(this.json);

    private final WorldModel model = new WorldModel(this.json, Long.MAX_VALUE);

    private final List<TickResult.Outcome> outcomes = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"world-crowd", "world-crowd-binary"})
    void aCrowdEndsWhereItsPlayersAre(String name) throws IOException {
        List<JsonNode> lines = WireSamples.recording(name);
        JsonNode truth = lines.get(lines.size() - 1);

        lines.forEach(this::hear);

        assertThat(this.outcomes).containsOnly(TickResult.Outcome.KEYFRAME, TickResult.Outcome.APPLIED);
        assertThat(this.model.view().self())
                .map(GameEntity::id)
                .contains(truth.path("self").asString());
        assertThat(this.model.view().entities())
                .hasSize(truth.path("visible").asInt())
                .allSatisfy((entity) -> {
                    JsonNode position = truth.path("positions").path(entity.id());
                    assertThat(entity.text("type")).isEqualTo("player");
                    assertThat(List.of(entity.x(), entity.y()))
                            .containsExactly(
                                    position.path(0).asDouble(),
                                    position.path(1).asDouble());
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"world-walk", "world-walk-binary"})
    void aWalkShowsEachStep(String name) throws IOException {
        Map<String, WorldView> before = new HashMap<>();
        EntityTracker tracker = new EntityTracker();
        List<String> comings = new ArrayList<>();
        for (JsonNode line : WireSamples.recording(name)) {
            if (line.has("note")) {
                before.put(line.path("note").asString(), this.model.view());
            }
            hear(line);
            if (!before.containsKey("the other player leaves")) {
                tracker.advance(
                        this.model.view(),
                        TimeUnit.MILLISECONDS.toNanos(line.path("ms").asLong()),
                        (topic, change) -> comings.add(topic));
            }
        }

        assertThat(Stream.of("a step", "new fields", "cross east again", "back west", "a nested field", "game.send")
                        .map(before::get))
                .extracting(
                        (view) -> view.self().orElseThrow().x(),
                        (view) -> view.entities().size())
                .containsExactly(
                        tuple(300.0, 2),
                        tuple(305.5, 2),
                        tuple(500.0, 2),
                        tuple(700.0, 1),
                        tuple(500.0, 2),
                        tuple(501.0, 2));
        assertThat(before.get("cross east").self().orElseThrow().fields())
                .containsEntry("name", "Åsa")
                .containsEntry("hp", 100L)
                .containsEntry("alive", true);
        assertThat(before.get("game.send").self().orElseThrow().fields())
                .containsEntry("bag", List.of("sword"))
                .doesNotContainKey("name");
        assertThat(comings)
                .filteredOn((topic) -> !topic.equals(EntityTracker.CHANGED))
                .containsExactly(EntityTracker.APPEARED, EntityTracker.APPEARED);
        assertThat(this.model.view().entities()).isEmpty();
    }

    private void hear(JsonNode line) {
        byte[] bytes = WireSamples.received(line);
        if (bytes == null) {
            return;
        }
        Frame frame = this.decoder.decode(ByteBuffer.wrap(bytes), line.has("binary"));
        switch (frame.type()) {
            case "session.connected" ->
                this.model.playerId(frame.payload().as(SessionConnected.class).playerId());
            case "world.joined", "world.left" -> this.model.clear();
            case "world.tick" -> {
                TickResult result = this.model.apply(frame);
                this.outcomes.add(result.outcome());
                assertThat(result.forListeners(frame)
                                .payload()
                                .as(WorldTick.class)
                                .updates())
                        .noneMatch((update) -> update.id().isEmpty());
            }
            default -> {}
        }
    }
}
