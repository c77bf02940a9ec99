package dev.asobi.spring.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.Clients;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.TerrainTile;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TerrainHandoverTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime((server) -> server.game(Path.of("src/test/resources/games/hills")));

    @Test
    void aProcessKeepsTheTerrainThatCameBeforeItTookOver() {
        EmbeddedAsobiServer server = this.clients.server();
        server.data().terrain("hills", 0, 0, (column, row) -> TerrainTile.of((column >= 32) ? 1 : 0));
        Replica old = start();
        server.advanceUntil(old::isReady, Duration.ofMinutes(1));

        Replica next = start();
        server.advanceUntil(() -> next.isReady() && old.isStandby(), Duration.ofMinutes(1));
        server.advance(Duration.ofSeconds(1));

        NavigationMap map = next.context.getBean(NavigationMap.class);
        assertThat(map.isWalkable(50, 50)).isTrue();
        assertThat(map.isWalkable(150, 50)).isFalse();
    }

    private Replica start() {
        return new Replica(
                this.clients,
                (context) -> {
                    context.registerBean(
                            NavigationMap.class, () -> NavigationMap.terrain(200, (tile) -> tile.id() == 0));
                    context.registerBean(Idler.class);
                },
                "asobi.join.world=hills");
    }

    static class Idler {

        @AsobiRoutine
        void idle(Routine r) {
            r.sleep(Duration.ofHours(1));
        }
    }
}
