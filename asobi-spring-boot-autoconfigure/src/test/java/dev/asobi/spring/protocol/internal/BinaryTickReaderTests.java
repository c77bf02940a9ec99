package dev.asobi.spring.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.WireSamples.BinaryTick;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class BinaryTickReaderTests {

    private final byte[] frame =
            new BinaryTick(4, 9L, false).add(1, 0, "a", 5).update(2, 0, 6).bytes();

    @Test
    void decodesEveryUpstreamFixtureAsItsManifestSays() throws IOException {
        JsonNode manifest = new JsonMapper().readTree(WireSamples.fixture("binary/manifest.json"));

        assertThat(manifest).isNotEmpty().allSatisfy((entry) -> {
            ZoneFrame decoded = BinaryTickReader.read(Files.readAllBytes(
                    WireSamples.fixture("binary/" + entry.path("name").asString() + ".bin")));
            JsonNode expected = entry.path("frame");
            WorldTick tick = decoded.tick();
            assertThat(tick.zone())
                    .isEqualTo(new Zone(
                            expected.at("/zone/0").asInt(),
                            expected.at("/zone/1").asInt()));
            assertThat(tick.frameSeq())
                    .isEqualTo(
                            expected.path("kind").asString().equals("sequenced")
                                    ? expected.path("frame_seq").asLong()
                                    : null);
            assertThat(tick.keyframe()).isEqualTo(expected.path("kf").asBoolean());
            assertThat(tick.tick()).isEqualTo(expected.path("tick").asLong());
            assertThat(tick.updates()).hasSize(expected.path("records").size());
            for (int index = 0; index < tick.updates().size(); index++) {
                JsonNode record = expected.path("records").path(index);
                assertThat(decoded.slot(index))
                        .isEqualTo(record.path("slot").asInt() * 256
                                + record.path("gen").asInt());
                assertMatches(tick.updates().get(index), record);
            }
        });
    }

    private static void assertMatches(WorldTick.Update update, JsonNode record) {
        JsonMapper mapper = JsonMapper.builder()
                .enable(DeserializationFeature.USE_LONG_FOR_INTS)
                .build();
        assertThat(update.op().name()).isEqualToIgnoringCase(record.path("op").asString());
        assertThat(update.id()).isEqualTo(record.path("id").asString(""));
        assertThat(update.fields())
                .isEqualTo(
                        record.has("fields")
                                ? mapper.readValue(record.path("fields").toString(), Map.class)
                                : Map.of());
    }

    @Test
    void everyTruncationIsRefusedAndNamesTheZoneOnceItIsKnown() {
        for (int length = 0; length < this.frame.length; length++) {
            byte[] cut = Arrays.copyOf(this.frame, length);
            assertThatExceptionOfType(MalformedFrameException.class)
                    .isThrownBy(() -> BinaryTickReader.read(cut))
                    .extracting(MalformedFrameException::zone)
                    .isEqualTo((length < 9) ? null : new Zone(4, 0));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0, 3, unknown kind",
        "16, 128, out of range",
        "27, 255, cut short",
        "29, 1, left over",
        "30, 255, fewer records",
        "31, 3, unknown op",
        "35, 255, cut short",
        "38, 33, does not list",
        "38, 192, unknown type",
        "38, 128, left over"
    })
    void aLieIsRefusedByName(int offset, int value, String problem) {
        this.frame[offset] = (byte) value;

        assertThatExceptionOfType(MalformedFrameException.class)
                .isThrownBy(() -> BinaryTickReader.read(this.frame))
                .withMessageContaining(problem);
    }
}
