package dev.asobi.spring.fleet.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.asobi.spring.protocol.GameEntity;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ActivityDetectorTests {

    private static final int NEVER = -1;

    static Stream<Arguments> games() {
        return Stream.of(
                game("nothing changes", (s) -> Map.of("x", 1), (s) -> Map.of(), 30),
                game("one step, and back", (s) -> Map.of("x", (s == 5) ? 2 : 1), (s) -> Map.of(), NEVER),
                game("only clocks run", (s) -> Map.of("play_time", s), (s) -> Map.of("tick", s, "timeLeft", -s), 30),
                game("shots fly past a position", (s) -> Map.of("x", 1), (s) -> Map.of("shots", s), 30),
                game("a board fills", (s) -> Map.of("mark", "X"), (s) -> Map.of("board", s / 20), NEVER),
                game("a bot opens, then waits", (s) -> Map.of("mark", "X"), (s) -> Map.of("board", s >= 3), 33),
                game("the game hides the person", (s) -> Map.of(), (s) -> Map.of(), NEVER));
    }

    private static Arguments game(
            String name, IntFunction<Map<String, ?>> person, IntFunction<Map<String, ?>> rest, int silentAt) {
        return argumentSet(name, person, rest, silentAt);
    }

    @ParameterizedTest
    @MethodSource("games")
    void theSecondAtWhichAPersonCountsAsSilent(
            IntFunction<Map<String, ?>> person, IntFunction<Map<String, ?>> rest, int silentAt) {
        ActivityDetector activity = new ActivityDetector(0);
        int first = NEVER;
        for (int second = 1; second <= 120 && first == NEVER; second++) {
            long now = TimeUnit.SECONDS.toNanos(second);
            Map<String, ?> fields = person.apply(second);
            activity.observe(
                    fields.isEmpty() ? Map.of() : Map.of("ada", GameEntity.of("ada", fields)),
                    true,
                    rest.apply(second),
                    now);
            first = activity.silent(Set.of("ada"), now).isEmpty() ? NEVER : second;
        }
        assertThat(first).isEqualTo(silentAt);
    }
}
