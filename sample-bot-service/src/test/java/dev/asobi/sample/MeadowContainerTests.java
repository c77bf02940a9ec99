package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.test.AsobiContainer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.testcontainers.service.connection.ServiceConnection;
import org.springframework.test.annotation.DirtiesContext;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;

@SpringBootTest(properties = {"asobi.fleets.wolves.size=1", "asobi.fleets.sheep.size=2"})
@Testcontainers
@EnabledIf(value = "imagesArePulled", disabledReason = "Needs Docker and the images of Asobi and PostgreSQL")
@DirtiesContext
class MeadowContainerTests {

    @Container
    @ServiceConnection
    static AsobiContainer asobi = AsobiContainer.demo();

    static boolean imagesArePulled() {
        return asobi.isAvailable();
    }

    @Test
    void theShepherdSeesEveryBot(@Autowired AsobiClient shepherd, @Autowired AsobiOps ops) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(shepherd.world().view().entities())
                        .map((entity) -> entity.text("role"))
                        .containsExactlyInAnyOrder("shepherd", "wolf", "sheep", "sheep"));
        assertThat(ops.player(shepherd.playerId()).username()).isEqualTo("shepherd-0");
    }
}
