package dev.asobi.spring.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.Clients;
import dev.asobi.spring.support.TestDefaults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Up to three processes start, stop, crash and lose their links in virtual time. {@code -Ddeploys.seeds} runs more seeds. */
class SeededDeployTests {

    private static final Duration STEP = Duration.ofMillis(100);

    private static final Duration MAX_OVERLAP = Duration.ofSeconds(1);

    private static final Duration MAX_GAP = Duration.ofSeconds(20);

    private static final int PLAYERS = 4;

    private final List<Replica> replicas = new ArrayList<>();

    private final int[] overlaps = new int[PLAYERS];

    private final int[] gaps = new int[PLAYERS];

    static LongStream seeds() {
        return TestDefaults.seeds("deploys", 3);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void eachPlayerHasOneActiveProcess(long seed) {
        Random random = new Random(seed * 7919);
        List<String> story = new ArrayList<>();
        try (Clients clients =
                Clients.inVirtualTime((server) -> server.seed(seed).historySize(0))) {
            clients.server().faults().delayNetwork(Duration.ofMillis(random.nextInt(30)));
            for (int event = 0; event < 14; event++) {
                story.add(disturb(clients, random));
                int steps = (event == 13) ? 300 : random.nextInt(random.nextBoolean() ? 5 : 250);
                story.add(steps + " steps");
                for (int step = 0; step < steps; step++) {
                    clients.server().advance(STEP);
                    check(story);
                }
            }
        }
    }

    private String disturb(Clients clients, Random random) {
        int choice = random.nextInt(4);
        if (this.replicas.size() < 3 && (this.replicas.size() < 2 || random.nextBoolean())) {
            this.replicas.add(new Replica(clients));
            return "start";
        }
        int index = random.nextInt(this.replicas.size());
        Replica replica = this.replicas.get(index);
        if (replica.isCut()) {
            replica.mend();
            return "mend " + index;
        }
        if (choice != 0) {
            replica.cut();
        }
        if (choice < 2) {
            this.replicas.remove(replica);
            replica.context.close();
        }
        // The time that a takeover may take starts again with each loss.
        Arrays.fill(this.gaps, 0);
        return List.of("stop ", "crash ", "cut ", "cut ").get(choice) + index;
    }

    private void check(List<String> story) {
        List<Replica> reachable =
                this.replicas.stream().filter((replica) -> !replica.isCut()).toList();
        for (int player = 0; player < PLAYERS; player++) {
            int at = player;
            long active = reachable.stream()
                    .filter((replica) -> replica.clients().get(at).status().ready())
                    .count();
            this.overlaps[at] = (active > 1) ? this.overlaps[at] + 1 : 0;
            this.gaps[at] = (active == 0 && !reachable.isEmpty()) ? this.gaps[at] + 1 : 0;
            assertThat(STEP.multipliedBy(this.overlaps[at]))
                    .as("player %d in two processes after %s", at, story)
                    .isLessThanOrEqualTo(MAX_OVERLAP);
            assertThat(STEP.multipliedBy(this.gaps[at]))
                    .as("player %d in no process after %s", at, story)
                    .isLessThanOrEqualTo(MAX_GAP);
        }
    }
}
