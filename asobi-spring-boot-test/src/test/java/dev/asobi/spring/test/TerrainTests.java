package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Test;

/** Asobi 0.97.0 sent the same chunks, at the same steps, for a provider with the same tiles. */
class TerrainTests extends TestGame {

    private static final String PROVIDER = "function terrain_provider() return { module = 'asobi_terrain_flat' } end";

    private static final String REAL_CHUNK = "eJztzkcNACAAALFjJPh3jAwetApaNWb/Omu/LgAAAAAAAAAAAAAAAAAAAMAFchUAEg==";

    @Test
    void tilesArePackedAsAsobiPacksThem() throws IOException {
        Map<List<Integer>, TerrainTile> tiles =
                Map.of(List.of(1, 0), TerrainTile.of(258), List.of(0, 1), new TerrainTile(7, 3, 4));
        start(WORLD, PROVIDER)
                .data()
                .terrain("default", 0, 0, (column, row) -> tiles.getOrDefault(List.of(column, row), TerrainTile.of(0)));
        this.server.restart();

        Puppet ada = this.server.puppet("ada").enterWorld("default");
        advance(150);

        assertThat(texts(ada, "world.terrain", "/coords")).containsExactly("[0,0]");
        assertThat(inflate(texts(ada, "world.terrain", "/data").get(0))).isEqualTo(inflate(REAL_CHUNK));
    }

    @Test
    void aChunkComesEachTimeItsZoneComesIntoView() {
        ServerData data = start(WORLD, "grid_size = 4 " + PROVIDER).data();
        data.terrain("default", 0, 0, new byte[] {1});
        data.terrain("default", 3, 0, new byte[] {3});
        Puppet ada = this.server.puppet("ada").enterWorld("default");
        data.terrain("default", 0, 0, new byte[] {2});
        assertThat(data.terrain("default", 0, 0)).contains(new byte[] {2});

        play(ada, "x", 150);
        assertThat(texts(ada, "world.terrain", "/coords")).containsExactly("[0,0]");
        play(ada, "x", 250);
        play(ada, "x", 50);

        assertThat(texts(ada, "world.terrain", "/coords")).containsExactly("[0,0]", "[3,0]", "[0,0]");
        assertThat(texts(ada, "world.terrain", "/data")).containsExactly("AQ==", "Aw==", "AQ==");
    }

    @Test
    void aGameWithAProviderPlaysWithNoTiles() {
        Puppet ada = inWorld(PROVIDER);

        assertThat(ada.self().path("x").asInt()).isEqualTo(50);
        assertThat(ada.received("world.terrain")).isEmpty();
    }

    @Test
    void tilesThatCannotBeSentAreNamed() {
        ServerData data = start(WORLD, "").data();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> data.terrain("other", 0, 0, new byte[1]))
                .withMessage("The game has no world of the mode other");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> data.terrain("default", 3, 0, new byte[1]))
                .withMessageContaining("from 0 to 2");
        data.terrain("default", 0, 0, new byte[1]);

        assertThat(this.server.puppet("ada").enterWorld("default").received("world.terrain"))
                .isEmpty();
        assertThat(errors()).singleElement().asString().contains("in terrain_provider: it names no module");
    }

    private static byte[] inflate(String data) throws IOException {
        return new InflaterInputStream(
                        new ByteArrayInputStream(Base64.getDecoder().decode(data)))
                .readAllBytes();
    }
}
