package dev.asobi.spring.protocol;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** {@code world.terrain}: one zone's terrain, in the game's own encoding. */
public record WorldTerrain(@JsonAlias("coords") Zone zone, byte[] data) {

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
}
