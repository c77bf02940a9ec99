package dev.asobi.spring.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.world.internal.WorldModel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import tools.jackson.databind.JsonNode;

/** Whatever arrives, decoding gives a frame that the world can apply or the one exception that the client expects. */
class DecoderPropertyTests {

    private static final AsobiJson JSON = new AsobiJson();

    private final FrameDecoder decoder = new FrameDecoder(JSON);

    private final WorldModel world = new WorldModel(JSON, Long.MAX_VALUE);

    @Property(seed = "1", tries = 2000)
    void survivesArbitraryBytes(@ForAll @Size(max = 200) byte[] bytes, @ForAll boolean binary) {
        assertSurvives(bytes, binary);
    }

    @Property(seed = "2", tries = 5000)
    void survivesDamageToRecordedFrames(
            @ForAll("recorded") JsonNode line, @ForAll @IntRange(min = 1, max = 4) int changes, @ForAll Random random) {
        byte[] bytes = WireSamples.received(line);
        byte[] likely = "{}[]\",:0-.e\\tn".getBytes(StandardCharsets.US_ASCII);
        for (int change = 0; change < changes; change++) {
            bytes[random.nextInt(bytes.length)] =
                    random.nextBoolean() ? (byte) random.nextInt() : likely[random.nextInt(likely.length)];
        }
        assertSurvives(
                (random.nextInt(8) == 0) ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes,
                line.has("binary"));
    }

    @Property(seed = "3", tries = 3000)
    void survivesWellFormedTicksOfTheWrongShape(@ForAll("values") String payload) {
        assertSurvives(
                ("{\"payload\":" + payload + ",\"type\":\"world.tick\"}").getBytes(StandardCharsets.UTF_8), false);
    }

    @Provide
    Arbitrary<JsonNode> recorded() throws IOException {
        List<JsonNode> lines = new ArrayList<>(WireSamples.recording("world-walk"));
        lines.addAll(WireSamples.recording("world-walk-binary"));
        lines.addAll(WireSamples.recording("world-crowd-binary"));
        return Arbitraries.of(lines.stream()
                .filter((line) -> WireSamples.received(line) != null)
                .toList());
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.randomValue((random) -> object(random, 3));
    }

    private static String object(Random random, int depth) {
        List<String> names = List.of("zone", "frame_seq", "kf", "tick", "updates", "updates", "id", "op", "x");
        return random.ints(random.nextInt(4), 0, names.size())
                .mapToObj((name) -> "\"" + names.get(name) + "\":" + value(random, depth - 1))
                .collect(Collectors.joining(",", "{", "}"));
    }

    private static String value(Random random, int depth) {
        List<String> leaves = List.of(
                "null", "true", "1", "-1.5", "1e999", "99999999999999999999", "\"a\"", "\"u\"", "\"\"", "[0,0]");
        return switch ((depth <= 0) ? 0 : random.nextInt(3)) {
            case 0 -> leaves.get(random.nextInt(leaves.size()));
            case 1 -> object(random, depth);
            default -> "[" + value(random, depth) + "]";
        };
    }

    private void assertSurvives(byte[] bytes, boolean binary) {
        Throwable failure = catchThrowable(() -> {
            Frame frame = this.decoder.decode(ByteBuffer.wrap(bytes), binary);
            if (frame.zoneFrame() != null) {
                Frame heard = this.world.apply(frame).forListeners(frame);
                assertThat(heard.payload().json().has("updates")).isTrue();
                assertThat(this.world.view().entities())
                        .extracting(GameEntity::id)
                        .doesNotHaveDuplicates();
            }
        });
        if (failure != null) {
            assertThat(failure).isInstanceOf(MalformedFrameException.class);
        }
    }
}
