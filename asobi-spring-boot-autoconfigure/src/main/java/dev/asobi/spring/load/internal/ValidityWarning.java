package dev.asobi.spring.load.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A reason not to believe that a stage passed.
 *
 * <p>Its components are keys of {@code report.json}.
 *
 * @param explainsBreach whether it could have caused a breach too. Less load than was planned cannot.
 */
public record ValidityWarning(String text, boolean explainsBreach) {

    private static final double MAX_CPU = 85;

    private static final double MAX_PAUSED = 2;

    private static final double MAX_LANE_DELAY = 250;

    private static final double MAX_SKIPPED = 5;

    private static final double MAX_AWAITING_PERMIT = 1;

    private static final double MIN_READY = 95;

    private static final int MAX_NAMED_FAILURES = 3;

    /** The server's group of {@code rate_limits} for each of {@code asobi.limits}. */
    private static final Map<String, String> SERVER_LIMITS =
            Map.of("logins", "auth", "registrations", "register", "connects", "ws_connect");

    private static final String GENERATOR = "The generator was the limit: ";

    private static final String LESS_LOAD = "The bots sent less load than planned: ";

    /** Judges one shard's stage by itself, since the sum of all would hide one that struggled. */
    static List<ValidityWarning> forStage(Measurements stage, LoadPlan plan) {
        List<ValidityWarning> warnings = new ArrayList<>();
        double cpu = new Statistic(Figure.GENERATOR_CPU, "mean").in(stage).orElse(0);
        if (cpu > MAX_CPU) {
            warnings.add(generator("it used %s of its CPU".formatted(percent(cpu))));
        }
        double paused = share(stage.count(Measurements.PAUSED), stage.seconds() * 1000);
        if (paused > MAX_PAUSED) {
            warnings.add(generator("it stood still for %s of the hold".formatted(percent(paused))));
        }
        double laneDelay = new Statistic(Figure.LANE_DELAY, "p95").in(stage).orElse(0);
        if (laneDelay > MAX_LANE_DELAY) {
            warnings.add(lessLoad(
                    "their code waited %s to run (lane-delay.p95)".formatted(Unit.MILLISECONDS.format(laneDelay))));
        }
        double skipped = share(stage.count(Figure.SKIPPED_BEATS.name()), stage.count(Measurements.SCHEDULED_RUNS));
        if (skipped > MAX_SKIPPED) {
            warnings.add(lessLoad("they skipped %s of their schedules' beats".formatted(percent(skipped))));
        }
        double awaitingPermit = share(stage.count(Measurements.AWAITING_PERMIT), stage.count(Measurements.PLANNED));
        double ready = new Statistic(Figure.READY, "mean").in(stage).orElse(100);
        if (awaitingPermit > MAX_AWAITING_PERMIT && admitsBots(stage)) {
            warnings.add(addressLimits(awaitingPermit, stage));
        } else if (ready < MIN_READY && !plan.hasThresholdOn(Figure.READY)) {
            warnings.add(new ValidityWarning(
                    "The stage did not keep its size: on average %s of its bots were ready.".formatted(percent(ready)),
                    false));
        }
        if (stage.count(Figure.BOT_FAILURES.name()) > 0 && !plan.hasThresholdOn(Figure.BOT_FAILURES)) {
            warnings.add(botFailures(stage));
        }
        return warnings;
    }

    /** Says whether the generator may not have kept up. It goes by the text, which is all that a report stores. */
    public boolean concernsGenerator() {
        return this.text.contains(GENERATOR) || this.text.contains(LESS_LOAD);
    }

    /** A slow server makes bot code fail too, so this does not explain a breach. */
    private static ValidityWarning botFailures(Measurements stage) {
        Map<String, Long> failures = stage.details(Figure.BOT_FAILURES.name());
        String named = failures.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MAX_NAMED_FAILURES)
                .map((failure) -> "%s (%s)".formatted(failure.getKey(), Unit.NUMBER.format(failure.getValue())))
                .collect(Collectors.joining(", ", "", (failures.size() > MAX_NAMED_FAILURES) ? ", and others" : ""));
        return new ValidityWarning("The bots' code failed, so they did not play as planned: " + named + ".", false);
    }

    /** Bots also wait for permits when the server is down, which is not the fault of the limits. */
    private static boolean admitsBots(Measurements stage) {
        return stage.count(Figure.FAILED_CONNECTS.name())
                < new Statistic(Figure.CONNECT, "count").in(stage).orElse(0);
    }

    private static ValidityWarning addressLimits(double awaitingPermit, Measurements stage) {
        String settings = stage.details(Measurements.AWAITING_PERMIT).keySet().stream()
                .map((limiter) -> "the server's rate_limits.%s with asobi.limits.%s"
                        .formatted(SERVER_LIMITS.get(limiter), limiter))
                .collect(Collectors.joining(", and "));
        return new ValidityWarning(
                ("The per-address limits kept the stage from its size: on average %s of its bots were still waiting to get in."
                                + " Raise %s. A longer ramp, a token store or more addresses help too.")
                        .formatted(percent(awaitingPermit), settings),
                true);
    }

    private static ValidityWarning generator(String how) {
        return new ValidityWarning(GENERATOR + how + ". Give it more cores or memory, or add shards.", true);
    }

    private static ValidityWarning lessLoad(String how) {
        return new ValidityWarning(
                LESS_LOAD + how + ". Either their code blocks, or the generator was the limit.", false);
    }

    private static double share(long part, long whole) {
        return (whole > 0) ? 100d * part / whole : 0;
    }

    private static String percent(double share) {
        return Unit.PERCENT.format(Math.round(share * 10) / 10d);
    }
}
