package dev.asobi.spring.routine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.Clients;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.routine.Town.Errand;
import dev.asobi.spring.support.TestDefaults;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.StringUtils;

/**
 * Fleets that find their way, in virtual time. {@code -Dwalking.seeds} sets the number of seeds, each of which has its
 * own starts, goals and network delay. {@code -Dwalking.url} names a real server that plays {@link Town#GAME}.
 */
class TownTests {

    static LongStream seeds() {
        return TestDefaults.seeds("walking", 2);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void thirtyBotsCrossTheTownWithoutTouchingAWall(long seed) {
        try (Clients clients = inVirtualTime(seed)) {
            crossTheTown(clients, seed);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aBotThatKnowsNoWallsGetsOutOfADeadEnd(long seed) {
        try (Clients clients = inVirtualTime(seed)) {
            leaveTheDeadEnd(clients, seed);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "walking.url", matches = ".+")
    void realTown() {
        try (Clients clients = new Clients()) {
            crossTheTown(clients, 1, realServer());
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "walking.url", matches = ".+")
    void realDeadEnd() {
        try (Clients clients = new Clients()) {
            leaveTheDeadEnd(clients, 1, realServer());
        }
    }

    private static String[] realServer() {
        return new String[] {
            "asobi.url=" + System.getProperty("walking.url"), "asobi.limits.logins=2", "asobi.limits.registrations=1"
        };
    }

    private static Clients inVirtualTime(long seed) {
        Duration delay = Duration.ofMillis(1 + new Random(seed * 7919).nextInt(120));
        return Clients.inVirtualTime(
                (server) -> server.game(Town.GAME).seed(seed).networkDelay(delay));
    }

    /** Half go east and half west, so they meet in the doors. Odd seeds give them personal space. */
    private static void crossTheTown(Clients clients, long seed, String... properties) {
        Function<Integer, Point> side = (index) -> {
            Random random = new Random(seed * 7919 + index * 104_729L);
            return new Point(random.nextInt(10, 50) + index % 2 * 480, random.nextInt(10, 590));
        };
        Errand errand = new Errand(side, (index) -> side.apply(index + 31));
        run(clients, "town", 30, List.of(errand, Town.map(), new Town.Steps(seed % 2 * 8)), properties);
        assertThat(errand.arrived).hasSize(30).allMatch((bot) -> bot.integer("bumps", 0) == 0);
    }

    private static void leaveTheDeadEnd(Clients clients, long seed, String... properties) {
        Random random = new Random(seed * 7919);
        Point start = new Point(random.nextInt(270, 315), random.nextInt(265, 335));
        Point goal = new Point(420, random.nextInt(280, 320));
        Errand errand = new Errand((index) -> start, (index) -> goal);
        run(clients, "field", 1, List.of(errand, NavigationMap.learned(10), new Town.Steps(0)), properties);
        assertThat(Town.at(errand.arrived.element()).distanceTo(goal)).isLessThanOrEqualTo(1);
        assertThat(errand.arrived.element().integer("bumps", 0)).isPositive();
    }

    private static void run(Clients clients, String mode, int size, List<Object> beans, String... properties) {
        String[] fleet = {
            "asobi.fleets.folk.size=" + size,
            "asobi.fleets.folk.secret=a-secret-that-is-only-for-tests-here",
            "asobi.fleets.folk.join.world=" + mode
        };
        Errand errand = (Errand) beans.get(0);
        clients.startWith(beans, StringUtils.concatenateStringArrays(fleet, properties));
        clients.within(180, () -> errand.ended() >= size);
        assertThat(errand.failed).isEmpty();
    }
}
