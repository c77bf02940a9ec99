package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;

@SpringBootTest(properties = {"asobi.fleets.wolves.size=1", "asobi.fleets.sheep.size=1"})
@EmbeddedAsobi(addressLimits = false)
@DirtiesContext
class WolfTests {

    @Autowired
    EmbeddedAsobiServer server;

    @Autowired
    AsobiFleets fleets;

    @Test
    void aWolfIsAWolfAgainAfterTheServerRestarts() {
        AsobiFleet wolves = this.fleets.get("wolves");
        wolves.awaitReady(Duration.ofSeconds(30));
        AsobiClient wolf = wolves.bots().get(0);
        assertThat(this.server
                        .traffic()
                        .awaitFrame(wolf.playerId(), "world.input")
                        .payload()
                        .at("/set/role")
                        .asString())
                .isEqualTo("wolf");

        this.server.restart();

        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(this.server.state().visibleEntities(wolf.playerId()))
                        .hasEntrySatisfying(
                                wolf.playerId(),
                                (entity) -> assertThat(entity.path("role").asString())
                                        .isEqualTo("wolf")));
    }
}
