package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The recipes of docs/testing.md. */
class RecipeTests {

    @Test
    void bankingAtFiveBeatsBankingAtTwenty() {
        assertThat(LongStream.range(0, 200).filter(this::timidWins).count()).isGreaterThan(100);
    }

    boolean timidWins(long seed) {
        try (EmbeddedAsobiServer server = start(seed)) {
            Puppet bold = server.puppet("bold").enterMatch("default");
            Puppet timid = server.puppet("timid").enterMatch("default");
            for (int turn = 0; turn < 40; turn++) {
                bold.input(Map.of("dice", points(bold, "pot") < 20 ? 1 : 0));
                timid.input(Map.of("dice", points(timid, "pot") < 5 ? 1 : 0));
                server.advance(Duration.ofMillis(100));
            }
            return points(timid, "bank") > points(bold, "bank");
        }
    }

    int points(Puppet player, String field) {
        return player.matchState().path(field).asInt(0);
    }

    EmbeddedAsobiServer start(long seed) {
        Path game = Path.of("src/test/resources/dice");
        return EmbeddedAsobiServer.builder()
                .game(game)
                .virtualTime(true)
                .seed(seed)
                .start();
    }

    @Test
    void someInputBreaksTheScript() {
        List<Object> values = List.of(0, -1, 0.5, 1e300, "", "Zoë", true, List.of(), Map.of("x", 1));
        try (EmbeddedAsobiServer server = start(1)) {
            Puppet player = server.puppet("ada").enterMatch("default");
            for (int i = 0; i < 500; i++) {
                player.input(Map.of("dice", values.get(server.random().nextInt(values.size()))));
                server.advance(Duration.ofMillis(100));
            }
            server.expectScriptError("match.lua:16");
            assertThat(server.state().scriptErrors()).isNotEmpty();
        }
    }
}
