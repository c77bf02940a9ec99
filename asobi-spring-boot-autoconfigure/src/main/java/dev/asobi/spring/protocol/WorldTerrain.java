package dev.asobi.spring.protocol;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** {@code world.terrain}: one zone's terrain, in the game's own encoding. */
public record WorldTerrain(@JsonAlias("coords") Zone zone, byte[] data) {

    private static final int SIDE = 64;

    private static final int BYTES = SIDE * SIDE * Integer.BYTES;

    /**
     * Decodes the server's own format, which is zlib over 64 by 64 tiles of four bytes. No more than that is inflated.
     *
     * @return all 4,096 tiles, row by row, with the id 0 where the game put no tile
     * @throws IllegalStateException if the game's terrain provider uses another encoding
     */
    public List<Tile> tiles() {
        ByteBuffer bytes = ByteBuffer.wrap(inflate());
        return IntStream.range(0, SIDE * SIDE)
                .mapToObj((index) -> {
                    int tile = bytes.getInt(index * Integer.BYTES);
                    return new Tile(index % SIDE, index / SIDE, tile >>> 16, (tile >>> 8) & 0xFF, tile & 0xFF);
                })
                .toList();
    }

    private byte[] inflate() {
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(this.data))) {
            byte[] bytes = in.readNBytes(BYTES + 1);
            if (bytes.length != BYTES) {
                throw otherFormat("it holds " + ((bytes.length > BYTES) ? "more" : bytes.length + " bytes"), null);
            }
            return bytes;
        } catch (IOException ex) {
            throw otherFormat("it does not inflate", ex);
        }
    }

    private IllegalStateException otherFormat(String reason, @Nullable IOException cause) {
        return new IllegalStateException(
                "The terrain of " + this.zone + " is not zlib over 64 by 64 tiles of 4 bytes: " + reason, cause);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WorldTerrain terrain
                && this.zone.equals(terrain.zone)
                && Arrays.equals(this.data, terrain.data);
    }

    @Override
    public int hashCode() {
        return 31 * this.zone.hashCode() + Arrays.hashCode(this.data);
    }

    /** A tile, at a column and row of its zone. The game decides what its id, flags and elevation mean. */
    public record Tile(int column, int row, int id, int flags, int elevation) {}
}
