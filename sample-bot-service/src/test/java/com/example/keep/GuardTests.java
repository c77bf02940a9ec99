package com.example.keep;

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

@SpringBootTest
@EmbeddedAsobi(game = "classpath:game", virtualTime = true)
class GuardTests {

    @Test
    void anIntruderIsArrested(@Autowired EmbeddedAsobiServer server, @Autowired AsobiFleets fleets) {
        fleets.get("guards").awaitReady(Duration.ofMinutes(1));
        Puppet hero = server.puppet("hero").enterWorld("keep");

        server.advance(Duration.ofMinutes(1));
        assertThat(hero.self().has("arrests")).isFalse();

        hero.input(Map.of("dx", 120));
        server.advanceUntil(() -> hero.self().has("arrests"), Duration.ofSeconds(10));
        assertThat(hero.self().path("x").asInt()).isEqualTo(20);
    }
}
