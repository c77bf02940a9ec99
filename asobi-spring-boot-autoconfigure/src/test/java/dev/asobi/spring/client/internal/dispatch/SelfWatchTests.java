package dev.asobi.spring.client.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.FrameDecoder;
import dev.asobi.spring.protocol.internal.WireSamples;
import dev.asobi.spring.world.internal.WorldModel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Replays what the real server sent, and looks at the view four times a second as the client does. */
class SelfWatchTests {

    @ParameterizedTest
    @CsvSource({"mortal, self.spawned@180 self.gone@1500 self.spawned@20866", "jumps, self.spawned@209"})
    void deathIsAnEventAndATeleportIsNot(String game, String expected) throws IOException {
        AsobiJson json = new AsobiJson((builder) -> {});
        FrameDecoder decoder = new FrameDecoder(json);
        WorldModel world = new WorldModel(json, Long.MAX_VALUE);
        List<JsonNode> lines = WireSamples.recording("other-games/" + game);
        world.playerId(lines.get(1).at("/recv/payload/player_id").asString());
        SelfWatch watch = new SelfWatch(world.view());
        List<String> events = new ArrayList<>();
        LongConsumer look =
                (ms) -> watch.advance(world.view(), ms * 1_000_000, (topic, change) -> events.add(topic + "@" + ms));
        long looked = 0;
        for (JsonNode line : lines) {
            for (; looked < line.path("ms").asLong(); looked += 250) {
                look.accept(looked);
            }
            if (line.at("/recv/type").asString("").equals("world.tick")) {
                world.apply(decoder.decode(ByteBuffer.wrap(WireSamples.received(line)), false));
                look.accept(line.path("ms").asLong());
            }
        }
        assertThat(String.join(" ", events)).isEqualTo(expected);
    }
}
