package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import tools.jackson.databind.JsonNode;

@SpringBootTest(properties = {"asobi.fleets.wolves.size=1", "asobi.fleets.sheep.size=0"})
@EmbeddedAsobi(virtualTime = true, seed = 7)
class HuntTests {

    @Test
    void aWolfCatchesASheep(@Autowired EmbeddedAsobiServer server, @Autowired AsobiFleets fleets) {
        fleets.get("wolves").awaitReady(Duration.ofMinutes(1));
        String wolf = fleets.get("wolves").bots().get(0).playerId();

        Puppet dolly = server.puppet("dolly").enterWorld("meadow");
        dolly.input(Map.of("x", 450, "y", 180, "set", Map.of("role", "sheep")));
        server.advance(Duration.ofSeconds(1));
        assertThat(distance(dolly.self(), dolly.entity(wolf))).isGreaterThan(100);

        server.advanceUntil(() -> distance(dolly.self(), dolly.entity(wolf)) < 12, Duration.ofSeconds(10));
    }

    private static double distance(JsonNode one, JsonNode other) {
        return Math.hypot(
                one.path("x").asDouble() - other.path("x").asDouble(),
                one.path("y").asDouble() - other.path("y").asDouble());
    }
}
