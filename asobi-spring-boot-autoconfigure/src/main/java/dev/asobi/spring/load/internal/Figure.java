package dev.asobi.spring.load.internal;

import java.util.List;

/**
 * Something that a run measures. The names are part of {@code report.json}.
 *
 * @param inRamp whether a stage's ramp counts as well as its hold, as it must for what bots do on arriving
 */
public record Figure(String name, String title, Kind kind, Unit unit, boolean inRamp) {

    static final Figure ACK_LAG = time("ack-lag", "Ack lag");

    static final Figure HEARTBEAT = time("heartbeat", "Heartbeat round trip");

    static final Figure RPC = time("rpc", "RPC round trip");

    static final Figure SIGN_IN = time("sign-in", "Time to sign in").withRamp();

    static final Figure CONNECT = time("connect", "Time to connect").withRamp();

    static final Figure JOIN = time("join", "Time to join").withRamp();

    static final Figure TIME_TO_MATCH = time("time-to-match", "Time to a match").withRamp();

    static final Figure STATE_INTERVAL = time("state-interval", "Interval between match states");

    public static final Figure TICK_RATE = level("tick-rate", "World tick rate", Unit.PER_SECOND);

    public static final Figure READY = new Figure("ready", "Bots ready", Kind.SHARE, Unit.PERCENT, false);

    static final Figure RECONNECTS = count("reconnects", "Reconnects");

    static final Figure FAILED_CONNECTS =
            count("failed-connects", "Failed sign-ins and connects").withRamp();

    static final Figure REFUSALS = count("refusals", "Refusals").withRamp();

    static final Figure BOT_FAILURES = count("bot-failures", "Bot failures").withRamp();

    static final Figure UNANSWERED = count("unanswered", "Inputs and calls never answered");

    static final Figure DROPPED_INPUTS = count("dropped-inputs", "Inputs that could not be sent");

    static final Figure SKIPPED_BEATS = count("skipped-beats", "Skipped beats");

    static final Figure FRAMES_IN = count("frames-in", "Frames received");

    static final Figure FRAMES_OUT = count("frames-out", "Frames sent");

    static final Figure BYTES_IN = new Figure("bytes-in", "Bytes received", Kind.COUNT, Unit.BYTES, false);

    static final Figure BYTES_OUT = new Figure("bytes-out", "Bytes sent", Kind.COUNT, Unit.BYTES, false);

    static final Figure SERVER_MEMORY = level("server-memory", "Server memory", Unit.BYTES);

    static final Figure SERVER_RUN_QUEUE = level("server-run-queue", "Server run queue", Unit.NUMBER);

    static final Figure GENERATOR_CPU = level("generator-cpu", "Generator CPU", Unit.PERCENT);

    static final Figure GENERATOR_PAUSE = time("generator-pause", "Generator pauses");

    static final Figure LANE_DELAY = time("lane-delay", "Generator lane delay");

    static final List<Figure> BUILT_IN = List.of(
            READY,
            ACK_LAG,
            HEARTBEAT,
            RPC,
            TICK_RATE,
            STATE_INTERVAL,
            TIME_TO_MATCH,
            SIGN_IN,
            CONNECT,
            JOIN,
            RECONNECTS,
            FAILED_CONNECTS,
            REFUSALS,
            BOT_FAILURES,
            UNANSWERED,
            DROPPED_INPUTS,
            SKIPPED_BEATS,
            FRAMES_IN,
            FRAMES_OUT,
            BYTES_IN,
            BYTES_OUT,
            SERVER_MEMORY,
            SERVER_RUN_QUEUE,
            GENERATOR_CPU,
            GENERATOR_PAUSE,
            LANE_DELAY);

    static Figure time(String name, String title) {
        return new Figure(name, title, Kind.TIMES, Unit.MILLISECONDS, false);
    }

    private static Figure level(String name, String title, Unit unit) {
        return new Figure(name, title, Kind.LEVELS, unit, false);
    }

    private static Figure count(String name, String title) {
        return new Figure(name, title, Kind.COUNT, Unit.NUMBER, false);
    }

    private Figure withRamp() {
        return new Figure(this.name, this.title, this.kind, this.unit, true);
    }

    /** Returns the statistics that a report lists. */
    public List<Statistic> statistics() {
        return this.kind.listed.stream()
                .map((name) -> new Statistic(this, name))
                .toList();
    }

    /** How a figure is sampled, which decides its statistics. */
    public enum Kind {

        /** A histogram of waits. */
        TIMES(List.of("count", "p50", "p95", "p99", "max")),

        /** A histogram of readings, one for each second. */
        LEVELS(List.of("min", "mean", "max")),

        COUNT(List.of("count", "rate")),

        /** A count of bot-seconds, against those that were planned. */
        SHARE(List.of("mean"));

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> listed;

        Kind(List<String> listed) {
            this.listed = listed;
        }
    }
}
