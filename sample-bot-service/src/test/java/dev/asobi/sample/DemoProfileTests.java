package dev.asobi.sample;

import static dev.asobi.sample.RunningSample.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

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
@EmbeddedAsobi(addressLimits = false, matchDuration = "1s")
@DirtiesContext
class DemoProfileTests {

    @Test
    void startsNoServerBesideTheAnnotations(@Autowired ApplicationContext context) {
        assertThat(context.getBeansOfType(EmbeddedAsobiServer.class)).hasSize(1);
    }

    @Test
    void bothPlayersMoveMatchAfterMatch(@Autowired AsobiClient client, @Autowired MeterRegistry meters) {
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
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(matches).hasSizeGreaterThanOrEqualTo(2);
            assertThat(meters.counter("sample.matches").count()).isGreaterThanOrEqualTo(2);
        });
    }

    private static boolean isMoving(JsonNode player) {
        return player.path("move_x").asDouble(0) != 0 || player.path("move_y").asDouble(0) != 0;
    }
}
