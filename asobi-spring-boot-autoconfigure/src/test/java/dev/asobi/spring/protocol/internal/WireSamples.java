package dev.asobi.spring.protocol.internal;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Frames for tests of the codecs and the world: written here, recorded, or published by Asobi. */
public final class WireSamples {

    private static final JsonMapper MAPPER = new JsonMapper();

    private WireSamples() {}

    /** Decodes JSON that is written with single quotes. */
    public static Frame text(FrameDecoder decoder, String json) {
        return decoder.decode(ByteBuffer.wrap(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8)), false);
    }

    public static Frame binary(FrameDecoder decoder, byte[] bytes) {
        return decoder.decode(ByteBuffer.wrap(bytes), true);
    }

    public static List<JsonNode> recording(String name) throws IOException {
        return Files.readAllLines(
                        Path.of("../fixtures/recordings", (name.contains("/") ? name : "socket/" + name) + ".jsonl"))
                .stream()
                .map(MAPPER::readTree)
                .toList();
    }

    /** Returns the bytes received on a line of a recording, or {@code null} if it is about something else. */
    public static byte[] received(JsonNode line) {
        if (line.has("binary")) {
            return Base64.getDecoder().decode(line.path("binary").asString());
        }
        return line.has("recv") ? MAPPER.writeValueAsBytes(line.path("recv")) : null;
    }

    /** Returns a file of Asobi's own fixtures, or skips the test. */
    public static Path fixture(String name) {
        String directory = System.getProperty("asobi.fixtures");
        assumeTrue(directory != null, "-Dasobi.fixtures is not set");
        return Path.of(directory, name);
    }

    /** Returns the types that have a record, but for a world's votes, of which Asobi publishes no sample. */
    public static List<String> typesWithFixtures() {
        return FrameTypes.RECORDS.keySet().stream()
                .filter((type) -> !type.startsWith("world.vote_"))
                .toList();
    }

    /** A binary frame whose entities have the one field {@code x}. */
    public static final class BinaryTick {

        private static final int COUNT_OFFSET = 29;

        private final ByteBuffer out = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);

        /** Starts a frame of the zone [x, 0], or its farewell if there is no sequence. */
        public BinaryTick(int zoneX, Long sequence, boolean keyframe) {
            this.out.put((byte) ((sequence == null) ? 2 : 1)).putInt(zoneX).putInt(0);
            this.out
                    .putLong((sequence == null) ? 0 : sequence)
                    .put((byte) (keyframe ? 1 : 0))
                    .putLong(0);
            this.out.put(new byte[] {1, 1, 'x'}).putShort((short) 0);
        }

        public BinaryTick add(int slot, int generation, String id, int x) {
            start(0, slot, generation).put((byte) id.length()).put(id.getBytes(StandardCharsets.US_ASCII));
            return x(x);
        }

        public BinaryTick update(int slot, int generation, int x) {
            start(1, slot, generation);
            return x(x);
        }

        public BinaryTick remove(int slot, int generation) {
            start(2, slot, generation).put((byte) 0);
            return this;
        }

        private ByteBuffer start(int op, int slot, int generation) {
            this.out.putShort(COUNT_OFFSET, (short) (this.out.getShort(COUNT_OFFSET) + 1));
            return this.out.put((byte) op).putShort((short) slot).put((byte) generation);
        }

        private BinaryTick x(int x) {
            this.out.put((byte) 1).put((byte) (1 << 5)).putInt(x);
            return this;
        }

        public byte[] bytes() {
            return Arrays.copyOf(this.out.array(), this.out.position());
        }
    }
}
