package dev.asobi.spring.test;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.BiFunction;
import java.util.zip.DeflaterOutputStream;

/**
 * One tile of a zone's terrain, in Asobi's own format.
 *
 * @param id the kind of tile, from 0 to 65535, where 0 means that there is none
 * @param flags the game's flags, from 0 to 255
 * @param elevation the height, from 0 to 255
 */
public record TerrainTile(int id, int flags, int elevation) {

    private static final int TILES_PER_SIDE = 64;

    /** Checks the ranges. */
    public TerrainTile {
        Arguments.require(id >= 0 && id <= 65_535, "A tile's id must be from 0 to 65535, but is " + id);
        Arguments.require(flags >= 0 && flags <= 255, "A tile's flags must be from 0 to 255, but are " + flags);
        Arguments.require(
                elevation >= 0 && elevation <= 255, "A tile's elevation must be from 0 to 255, but is " + elevation);
    }

    /** Returns a tile with no flags and no elevation. */
    public static TerrainTile of(int id) {
        return new TerrainTile(id, 0, 0);
    }

    /** Packs a zone's tiles row by row, and compresses them with zlib. */
    static byte[] encode(BiFunction<Integer, Integer, TerrainTile> tiles) {
        ByteArrayOutputStream chunk = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new DeflaterOutputStream(chunk))) {
            for (int row = 0; row < TILES_PER_SIDE; row++) {
                for (int column = 0; column < TILES_PER_SIDE; column++) {
                    TerrainTile tile = tiles.apply(column, row);
                    out.writeInt(tile.id << 16 | tile.flags << 8 | tile.elevation);
                }
            }
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
        return chunk.toByteArray();
    }
}
