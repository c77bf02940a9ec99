package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;
import tools.jackson.databind.JsonNode;

class SeededRunTests {

    @Test
    void oneSeedPutsEveryAnimalInTheSameSpotAgain() {
        Map<String, ? extends JsonNode> first = meadowAfterTenSeconds();
        assertThat(first).hasSize(9).isEqualTo(meadowAfterTenSeconds());
    }

    private static Map<String, ? extends JsonNode> meadowAfterTenSeconds() {
        TestContext test = new TestContextManager(SeededMeadow.class).getTestContext();
        try {
            ApplicationContext context = test.getApplicationContext();
            context.getBean(AsobiFleets.class).all().forEach((fleet) -> fleet.awaitReady(Duration.ofMinutes(1)));
            EmbeddedAsobiServer server = context.getBean(EmbeddedAsobiServer.class);
            server.advance(Duration.ofSeconds(10));
            return server.state()
                    .visibleEntities(context.getBean(AsobiClient.class).playerId());
        } finally {
            test.markApplicationContextDirty(null);
        }
    }

    @SpringBootTest(properties = {"asobi.fleets.wolves.size=2", "asobi.fleets.sheep.size=6"})
    @EmbeddedAsobi(virtualTime = true, seed = 7)
    static class SeededMeadow {}
}
