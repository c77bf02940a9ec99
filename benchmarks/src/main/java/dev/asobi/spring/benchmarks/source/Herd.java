package dev.asobi.spring.benchmarks.source;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Entities that wander in the zone [1, 1], written as a real server writes them. */
public final class Herd {

    private static final String[] QUARTERS = {".0", ".25", ".5", ".75"};

    private final SplittableRandom random;

    private final String[] ids;

    /** Each entity's x then y, in quarters. */
    private final int[] positions;

    private long sequence;

    public Herd(long seed, int entities) {
        this.random = new SplittableRandom(seed);
        this.ids = new String[entities];
        Arrays.setAll(this.ids, (entity) -> new UUID(this.random.nextLong(), this.random.nextLong()).toString());
        this.positions = this.random.ints(2L * entities, 800, 1600).toArray();
    }

    public long sequence() {
        return this.sequence;
    }

    /** Moves every entity. */
    public Herd step() {
        this.sequence++;
        Arrays.setAll(this.positions, (index) -> 800 + (this.positions[index] + this.random.nextInt(1, 9)) % 800);
        return this;
    }

    public String text(boolean keyframe) {
        StringBuilder updates = new StringBuilder(100 * this.ids.length);
        for (int entity = 0; entity < this.ids.length; entity++) {
            updates.append((entity == 0) ? "{" : ",{").append(keyframe ? "\"type\":\"sheep\"," : "");
            coordinate(updates.append("\"x\":"), 2 * entity);
            coordinate(updates.append(",\"y\":"), 2 * entity + 1);
            updates.append(",\"id\":\"")
                    .append(this.ids[entity])
                    .append(keyframe ? "\",\"op\":\"a\"}" : "\",\"op\":\"u\"}");
        }
        return tick(1, 1, this.sequence, keyframe, updates);
    }

    /** Returns the entities as the players of a match whose state is the same for all. */
    public String matchState() {
        StringBuilder state = new StringBuilder("{\"payload\":{\"players\":{");
        for (int entity = 0; entity < this.ids.length; entity++) {
            state.append((entity == 0) ? "\"" : ",\"")
                    .append(this.ids[entity])
                    .append("\":{\"hp\":100,\"score\":")
                    .append(entity);
            coordinate(state.append(",\"x\":"), 2 * entity);
            coordinate(state.append(",\"y\":"), 2 * entity + 1);
            state.append('}');
        }
        return state + "},\"tick\":" + this.sequence + "},\"type\":\"match.state\"}";
    }

    private void coordinate(StringBuilder out, int index) {
        out.append(this.positions[index] / 4).append(QUARTERS[this.positions[index] % 4]);
    }

    /** Returns the herd as a world, or as a match. */
    Place as(boolean match) {
        return new Place() {

            @Override
            public List<String> join(Broadcaster.Member member) {
                return match
                        ? List.of()
                        : Stream.concat(ring(Session.playerId(member.bot)).stream(), Stream.of(text(true)))
                                .toList();
            }

            @Override
            public String next() {
                return match ? step().matchState() : step().text(false);
            }

            @Override
            public long sequence() {
                return Herd.this.sequence;
            }
        };
    }

    public byte[] binary(boolean keyframe) {
        ByteBuffer out = ByteBuffer.allocate(64 + 64 * this.ids.length).order(ByteOrder.LITTLE_ENDIAN);
        out.put((byte) 1)
                .putInt(1)
                .putInt(1)
                .putLong(this.sequence)
                .put((byte) (keyframe ? 1 : 0))
                .putLong(3 * this.sequence);
        out.put(new byte[] {2, 1, 'x', 1, 'y'}).putShort((short) this.ids.length);
        for (int entity = 0; entity < this.ids.length; entity++) {
            out.put((byte) (keyframe ? 0 : 1)).putShort((short) entity).put((byte) 0);
            if (keyframe) {
                out.put((byte) this.ids[entity].length()).put(this.ids[entity].getBytes(StandardCharsets.US_ASCII));
            }
            out.put((byte) 2)
                    .put((byte) 0)
                    .putFloat(this.positions[2 * entity] / 4f)
                    .put((byte) 1)
                    .putFloat(this.positions[2 * entity + 1] / 4f);
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** Returns the keyframes of the eight quiet zones around the herd's. The player stands in the first. */
    public static List<String> ring(String playerId) {
        String player = "{\"type\":\"player\",\"x\":100,\"y\":100,\"id\":\"" + playerId + "\",\"op\":\"a\"}";
        return ringWith(player);
    }

    static List<String> ringWith(String player) {
        return IntStream.of(0, 1, 2, 3, 5, 6, 7, 8)
                .mapToObj((zone) -> tick(zone % 3, zone / 3, 0, true, (zone == 0) ? player : ""))
                .toList();
    }

    static String tick(int x, int y, long sequence, boolean keyframe, CharSequence updates) {
        return "{\"payload\":{\"frame_seq\":" + sequence + ",\"kf\":" + keyframe + ",\"tick\":"
                + (keyframe ? 0 : 3 * sequence) + ",\"updates\":[" + updates + "],\"zone\":[" + x + "," + y
                + "]},\"type\":\"world.tick\"}";
    }
}
