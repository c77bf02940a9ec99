package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import tools.jackson.databind.JsonNode;

@SpringJUnitConfig
@EmbeddedAsobi(virtualTime = true, seed = 7, networkDelay = "20ms", blockingLimit = "1m")
class EmbeddedAsobiVirtualTimeTests {

    @Autowired
    EmbeddedAsobiServer server;

    @Test
    void itsClockReplacesTheApplicationsAndItsSeedGivesTheIds(@Autowired Clock clock) {
        this.server.advance(Duration.ofHours(2));
        assertThat(clock.instant()).isEqualTo("2030-01-01T02:00:00Z");
        try (EmbeddedAsobiServer twin =
                EmbeddedAsobiServer.builder().virtualTime(true).seed(7).build()) {
            twin.advance(Duration.ofHours(2));
            assertThat(twin.newPlayer()).isEqualTo(this.server.newPlayer());
        }
    }

    @Test
    void whatNeedsTheOtherKindOfTimeSaysSo() {
        assertThatIllegalStateException().isThrownBy(this.server::port).withMessageContaining("no port");
        assertThatIllegalArgumentException()
                .isThrownBy(EmbeddedAsobiServer.builder().virtualTime(true).port(8084)::build)
                .withMessageContaining("no port");
        assertThatIllegalArgumentException()
                .isThrownBy(EmbeddedAsobiServer.builder().networkDelay(Duration.ofMillis(1))::build)
                .withMessageContaining("virtualTime");
        try (EmbeddedAsobiServer real = EmbeddedAsobiServer.builder().build()) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> real.advance(Duration.ofSeconds(1)))
                    .withMessageContaining("virtualTime");
        }
    }

    @Test
    void aConditionThatNeverHoldsFailsAtItsLimit() {
        try (EmbeddedAsobiServer idle =
                EmbeddedAsobiServer.builder().virtualTime(true).start()) {
            assertThatThrownBy(() -> idle.advanceUntil(() -> false, Duration.ofMillis(1234)))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("1234 ms of virtual time");
            assertThat(idle.clock().instant()).isEqualTo("2030-01-01T00:00:01.234Z");
        }
    }

    @Test
    void aScriptsClockAndDiceFollowTheServers(@TempDir Path game) throws IOException {
        Files.writeString(game.resolve("match.lua"), """
                match_size = 1
                function init(config) return {} end
                function join(id, state) return { time = os.time(), roll = math.random(1000000000) } end
                function leave(id, state) return state end
                function handle_input(id, input, state) return state end
                function tick(state) return state end
                function get_state(id, state) return state end
                """);
        JsonNode state = stateAfterAnHour(game, 1);
        assertThat(Instant.ofEpochSecond(state.path("time").asLong()))
                .isBetween("2030-01-01T01:00:00Z", "2030-01-01T01:00:02Z");
        assertThat(state).isEqualTo(stateAfterAnHour(game, 1)).isNotEqualTo(stateAfterAnHour(game, 2));
    }

    private static JsonNode stateAfterAnHour(Path game, long seed) {
        try (EmbeddedAsobiServer server = EmbeddedAsobiServer.builder()
                .game(game)
                .virtualTime(true)
                .seed(seed)
                .start()) {
            server.advance(Duration.ofHours(1));
            Puppet player = server.puppet("player").queue("default");
            server.advanceUntil(() -> player.matchState().has("roll"), Duration.ofSeconds(5));
            return player.matchState();
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Application {

        @Bean
        Clock clock() {
            return Clock.systemUTC();
        }
    }
}
