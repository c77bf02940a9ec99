package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.support.TestDefaults;
import dev.asobi.spring.test.Puppet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * People come and go at random while sockets are cut and the server restarts. {@code -Dbackfill.seeds} sets how many
 * runs there are of each kind.
 */
@ParameterizedClass(name = "seed {0}")
@MethodSource("seeds")
class BackfillRunTests {

    private static final int AFTER = 3;

    private static final int PEOPLE = 4;

    private static final int STEPS_A_SECOND = 4;

    private static final int SECONDS = 120;

    /** Few enough that the server refuses no person for joining too often. */
    private static final int MAX_JOINS = 5;

    @RegisterExtension
    final Town town;

    private final SplittableRandom random;

    /** The steps for which each person has waited while the fleet could have helped. */
    private final Map<Puppet, Integer> waits = new HashMap<>();

    /** The steps for which each match has held only bots. */
    private final Map<String, Integer> deserted = new HashMap<>();

    private final Map<Puppet, Integer> joins = new HashMap<>();

    private final Set<String> served = new HashSet<>();

    BackfillRunTests(long seed) {
        this.town = new Town(seed);
        this.random = new SplittableRandom(seed);
    }

    static LongStream seeds() {
        return TestDefaults.seeds("backfill", 6);
    }

    @ParameterizedTest
    @CsvSource({"queue, party, 4", "match, trio, 3"})
    void nobodyWaitsLongNoMatchIsLeftToBotsAndNoLeaseIsLost(String kind, String mode, int matchSize) {
        AsobiFleet fleet = this.town.start("size=9", "backfill." + kind + "=" + mode, "backfill.after=" + AFTER + "s");
        List<Puppet> people = IntStream.range(0, PEOPLE)
                .mapToObj((i) -> this.town.person("person" + i))
                .toList();
        for (int step = 0; step < SECONDS * STEPS_A_SECOND; step++) {
            disturb(fleet);
            people.forEach((person) -> act(person, kind, mode));
            this.town.pass(1.0 / STEPS_A_SECOND);
            boolean botsAreFree = fleet.readyCount() - this.town.leased() >= matchSize - 1;
            people.forEach((person) -> checkWait(person, botsAreFree));
            checkMatches(fleet, people);
        }
        assertThat(this.served).isNotEmpty();

        people.forEach((person) -> person.connect().leave());
        this.town.pass(12);
        assertThat(this.town.busyBots()).isZero();
        assertThat(fleet.lease(9).bots()).hasSize(9);
    }

    private void disturb(AsobiFleet fleet) {
        if (aboutEvery(60)) {
            this.town.server().stop();
            this.town.pass(this.random.nextDouble(3));
            this.town.server().start();
        } else if (aboutEvery(15)) {
            AsobiClient bot = fleet.bots().get(this.random.nextInt(fleet.size()));
            if (this.town.server().state().connectedPlayers().contains(bot.playerId())) {
                this.town.server().faults().cut(bot.playerId());
            }
        }
    }

    private void act(Puppet person, String kind, String mode) {
        person.connect();
        if (!isQueued(person) && this.town.placeOf(person.id()).isEmpty()) {
            this.waits.remove(person);
            if (aboutEvery(20) && this.joins.merge(person, 1, Integer::sum) <= MAX_JOINS) {
                if (kind.equals("queue")) {
                    person.queue(mode);
                } else {
                    person.enterMatch(mode);
                }
            }
        } else if (aboutEvery(15)) {
            // A ticket outlives its socket, and nobody can tell that its holder has gone.
            if (isQueued(person) || this.random.nextBoolean()) {
                person.leave();
            } else {
                person.disconnect();
            }
        }
    }

    private void checkWait(Puppet person, boolean botsAreFree) {
        boolean waiting = isQueued(person) || (this.town.placeOf(person.id()).isPresent() && !hasStarted(person));
        this.waits.put(person, (waiting && botsAreFree) ? this.waits.getOrDefault(person, 0) + 1 : 0);
        assertThat(this.waits.get(person))
                .as("the steps that %s has waited", person)
                .isLessThanOrEqualTo((AFTER + 5) * STEPS_A_SECOND);
    }

    private static boolean hasStarted(Puppet person) {
        return person.matchState().has("players");
    }

    private void checkMatches(AsobiFleet fleet, List<Puppet> people) {
        Set<String> ofBots = fleet.bots().stream()
                .flatMap((bot) -> this.town.placeOf(bot.playerId()).stream())
                .collect(Collectors.toSet());
        this.served.addAll(ofBots);
        people.forEach((person) -> this.town.placeOf(person.id()).ifPresent(ofBots::remove));
        this.deserted.keySet().retainAll(ofBots);
        ofBots.forEach((match) -> assertThat(this.deserted.merge(match, 1, Integer::sum))
                .as("the steps for which %s has held only bots", match)
                .isLessThanOrEqualTo(10 * STEPS_A_SECOND));
    }

    private boolean isQueued(Puppet person) {
        return this.town.server().state().queuedPlayers().contains(person.id());
    }

    private boolean aboutEvery(int seconds) {
        return this.random.nextInt(seconds * STEPS_A_SECOND) == 0;
    }
}
