package dev.asobi.spring.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.Locale;

/**
 * Finds how many guards one core carries. The client has that core to itself, and the source has another. The fleet grows
 * until a size fails three windows in a row, since the first after a growth can include the compiler's work on it.
 */
final class Capacity {

    private static final int GROWTH = 250;

    private static final int TRIES = 3;

    private static final Duration WINDOW = Duration.ofSeconds(3);

    private static final Duration PAUSE = Duration.ofSeconds(1);

    private static final long MAX_DELAY_MICROS = 20_000;

    /** A step is due 100 ms after the one before, and is on time until it is half that late. */
    private static final long MAX_GAP_MICROS = 150_000;

    private Capacity() {}

    /** Returns the greatest size that passed, or 0 if the first did not. */
    static int of(Contender contender) throws IOException, InterruptedException {
        int first = Integer.getInteger("guards", 500);
        try (Trial trial = new Trial(contender, Load.ofGuards(first), true)) {
            trial.awaitBots();
            trial.client().ask("time delays");
            Thread.sleep(Benchmarks.PATROL.toMillis());
            trial.awaitCompiler();
            int carried = 0;
            for (int guards = first; carries(trial, guards); guards += GROWTH) {
                carried = guards;
                trial.growTo(guards + GROWTH);
            }
            return carried;
        }
    }

    private static boolean carries(Trial trial, int guards) throws IOException, InterruptedException {
        for (int tries = 0; tries < TRIES; tries++) {
            // Lets the client catch up after its joins, or after working out the last window's delays.
            Thread.sleep(PAUSE.toMillis());
            trial.client().ask("time delays");
            trial.source().ask("longest gap");
            long inputsBefore = trial.source().ask("inputs");
            Duration clientBefore = trial.client().cpu();
            Duration sourceBefore = trial.source().cpu();
            Thread.sleep(WINDOW.toMillis());
            long gap = trial.source().ask("longest gap");
            double steps = (double) (trial.source().ask("inputs") - inputsBefore) / guards / WINDOW.toSeconds();
            long client = 100 * trial.client().cpu().minus(clientBefore).toMillis() / WINDOW.toMillis();
            long source = 100 * trial.source().cpu().minus(sourceBefore).toMillis() / WINDOW.toMillis();
            long delay = trial.client().ask("delay 0.99");
            System.err.printf(
                    Locale.ROOT,
                    "  %d guards: %.1f steps a second each, longest gap %d ms, p99 delay %.1f ms, client %d%% busy, source %d%%%n",
                    guards,
                    steps,
                    gap / 1000,
                    delay / 1e3,
                    client,
                    source);
            // A guard that has stopped leaves no gap to time, so the steps are counted too.
            if (gap < MAX_GAP_MICROS && delay < MAX_DELAY_MICROS && steps >= 0.9 * Load.Habit.GUARDS.inputsPerSecond) {
                return true;
            }
        }
        return false;
    }
}
