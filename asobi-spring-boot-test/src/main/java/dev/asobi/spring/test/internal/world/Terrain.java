package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.game.Coords;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stands in for every terrain provider, which are Erlang modules: it has the chunks that a test supplied, by mode and zone. */
public final class Terrain {

    private final Map<String, Map<Coords, byte[]>> chunks = new HashMap<>();

    public void put(String mode, Coords zone, byte[] chunk) {
        this.chunks.computeIfAbsent(mode, (key) -> new HashMap<>()).put(zone, chunk);
    }

    public byte @Nullable [] get(String mode, Coords zone) {
        return this.chunks.getOrDefault(mode, Map.of()).get(zone);
    }

    public void clear() {
        this.chunks.clear();
    }

    boolean has(String mode) {
        return this.chunks.containsKey(mode);
    }
}
