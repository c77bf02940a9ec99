package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ActiveProfiles;
import tools.jackson.databind.JsonNode;

@SpringBootTest
@ActiveProfiles("demo")
@EmbeddedAsobi(virtualTime = true)
@DirtiesContext
class PartyTests {

    @Test
    void threeCompanionsJoinAPersonWhoWaitsAndComeToHer(
            @Autowired EmbeddedAsobiServer server, @Autowired AsobiFleets fleets) {
        fleets.get("companions").awaitReady(Duration.ofMinutes(1));
        Puppet ada = server.puppet("ada").queue("party");
        server.advanceUntil(() -> ada.matchId().isPresent(), Duration.ofSeconds(10));
        server.advance(Duration.ofSeconds(40));

        JsonNode players = ada.matchState().path("players");
        assertThat(players.propertyNames()).filteredOn(fleets::isBot).hasSize(3);
        assertThat(players)
                .allSatisfy((player) -> assertThat(player.path("x").asDouble())
                        .isCloseTo(players.path(ada.id()).path("x").asDouble(), within(10.0)));
    }
}
