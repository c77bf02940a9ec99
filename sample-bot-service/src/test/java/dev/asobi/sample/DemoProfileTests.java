package dev.asobi.sample;

import static dev.asobi.sample.RunningSample.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.MatchFinished;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ActiveProfiles;
import tools.jackson.databind.JsonNode;

@SpringBootTest
@ActiveProfiles("demo")
@EmbeddedAsobi(addressLimits = false, matchDuration = "1s", virtualTime = true)
@DirtiesContext
class DemoProfileTests {

    @Test
    void startsNoServerBesideTheAnnotations(@Autowired ApplicationContext context) {
        assertThat(context.getBeansOfType(EmbeddedAsobiServer.class)).hasSize(1);
    }

    @Test
    void bothPlayersMoveMatchAfterMatch(
            @Autowired AsobiClient client, @Autowired MeterRegistry meters, @Autowired EmbeddedAsobiServer server) {
        Set<String> matches = ConcurrentHashMap.newKeySet();
        client.on("match.finished", MatchFinished.class, (finished) -> {
            if (finished.result()
                            .json()
                            .path("players")
                            .valueStream()
                            .filter(DemoProfileTests::isMoving)
                            .count()
                    == 2) {
                matches.add(finished.matchId());
            }
        });
        server.advanceUntil(
                () -> matches.size() >= 2 && meters.counter("sample.matches").count() >= 2, PATIENCE);
    }

    private static boolean isMoving(JsonNode player) {
        return player.path("move_x").asDouble(0) != 0 || player.path("move_y").asDouble(0) != 0;
    }
}
