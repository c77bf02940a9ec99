package dev.asobi.spring.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;

/** Runs the guard, the locomotion and the test of docs/routines.md. */
@SpringBootTest(
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {
            "asobi.fleets.guards.size=1",
            "asobi.fleets.guards.secret=guards-secret",
            "asobi.fleets.guards.join.world=keep"
        })
@EmbeddedAsobi(game = "file:src/test/resources/guard-game", virtualTime = true)
@DirtiesContext
class GuardExampleTests {

    @Test
    void attacksAHero(@Autowired EmbeddedAsobiServer server) {
        Puppet hero = server.puppet("hero").enterWorld("keep");
        hero.input(Map.of("x", 100, "y", 180));
        server.advanceUntil(() -> hero.self().path("hp").asInt(20) < 10, Duration.ofMinutes(1));
        assertThat(hero.self().path("hp").asInt()).isBetween(1, 9);
    }

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration(AsobiAutoConfiguration.class)
    @Import(Guard.class)
    static class Application {

        @Bean
        Locomotion locomotion() {
            return (self, x, y) -> {
                double share = Math.min(1, 5 / Math.hypot(x - self.x(), y - self.y()));
                return Map.of("dx", (x - self.x()) * share, "dy", (y - self.y()) * share);
            };
        }
    }
}
